// cc ground.c -I dist/c/include -L dist/c/lib -lgroundwork
// The usual way: the host lends its shapes. sampled_ground.c shows a host that has only rays.
#include <groundwork.h>
#include <stdio.h>

// Your engine's colliders go here. These are a floor at y = 0, and a deck 3 m over it.
static const GwShape SHAPES[] = {
    {.kind = GW_SHAPE_PLANE, .axis_x = {1, 0, 0}, .axis_y = {0, 1, 0}, .axis_z = {0, 0, 1}},
    {.kind = GW_SHAPE_BOX,
     .origin = {0, 2.5, 0},
     .half_size = {10, 0.5, 10},
     .axis_x = {1, 0, 0},
     .axis_y = {0, 1, 0},
     .axis_z = {0, 0, 1},
     .collider = 1},
};

// Names the static bodies over an area. Change a body's revision when its shapes change.
static int32_t list_bodies(void *user, const GwArea *area, double seconds, const GwBody **bodies,
                           size_t *count) {
    (void)user, (void)area, (void)seconds;
    static const GwBody BODIES[] = {{.id = 0}, {.id = 1}};
    *bodies = BODIES;
    *count = 2;
    return 0;
}

static int32_t read_shapes(void *user, uint64_t body, const GwArea *area, const GwShape **shapes,
                           size_t *count) {
    (void)user, (void)area;
    *shapes = &SHAPES[body];
    *count = 1;
    return 0;
}

// Rays answer while a tile is cold.
static int32_t cast_rays(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++) {
        const GwRay ray = rays[i];
        const int on_deck = ray.top >= 3 && ray.x * ray.x <= 100 && ray.z * ray.z <= 100;
        hits[i] = (GwHit){.kind = ray.top >= 0 ? GW_HIT_GROUND : GW_HIT_MISS,
                          .y = on_deck ? 3 : 0,
                          .normal = {0, 1, 0},
                          .collider = on_deck ? 1 : 0};
    }
    return 0;
}

int main(void) {
    GwGroundSettings settings;
    GwGround ground = 0;
    if (gw_ground_settings_default(&settings, sizeof settings) != GW_OK ||
        gw_ground_create(&settings, &ground) != GW_OK) {
        fprintf(stderr, "%s\n", gw_last_error());
        return 1;
    }

    const GwShapes shapes = {
        .struct_size = sizeof shapes, .list = list_bodies, .read = read_shapes};
    const GwRays rays = {.struct_size = sizeof rays, .cast = cast_rays};
    GwHeight cold;
    GwHeight warm;
    GwGroundStats stats;
    gw_ground_y(ground, &rays, 4, 2, &cold); // casts a ray, and asks for the tile
    do {                                     // A game ticks once for each physics step.
        gw_ground_tick_with_shapes(ground, &shapes, &rays);
        gw_ground_stats(ground, &stats, sizeof stats);
    } while (stats.queued > 0);
    gw_ground_y_below(ground, NULL, &(GwVec3){4, 1, 9}, &warm); // from the cache, on any thread

    gw_ground_stats(ground, &stats, sizeof stats);
    printf("y = %.2f, and %.2f under the deck; %d of %d from the cache\n", cold.y, warm.y,
           (int)stats.cached, (int)stats.calls);
    return gw_ground_destroy(ground);
}
