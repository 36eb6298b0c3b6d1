// cc sampled_ground.c -I dist/c/include -L dist/c/lib -lgroundwork
// A host that has only rays. Samples can miss narrow things, so prefer the way of ground.c.
#include <groundwork.h>
#include <stdio.h>

// Your engine's physics goes here. This one is a ramp that rises a quarter of a metre for each.
static int32_t cast_rays(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++) {
        hits[i] = (GwHit){.kind = GW_HIT_GROUND, .y = rays[i].x / 4, .normal = {-1, 4, 0}};
    }
    return 0;
}

int main(void) {
    GwGroundSettings settings;
    GwGround ground = 0;
    gw_ground_settings_default(&settings, sizeof settings);
    settings.sampling = 1;
    if (gw_ground_create(&settings, &ground) != GW_OK) {
        fprintf(stderr, "%s\n", gw_last_error());
        return 1;
    }

    const GwRays rays = {.struct_size = sizeof rays, .cast = cast_rays};
    GwHeight cold;
    GwHeight warm;
    gw_ground_y(ground, &rays, 4, 2, &cold); // casts a ray, and asks for the tile
    gw_ground_tick(ground, &rays);           // once per physics step: fills tiles
    gw_ground_y(ground, NULL, 4, 9, &warm);  // from the cache, on any thread

    GwGroundStats stats;
    gw_ground_stats(ground, &stats, sizeof stats);
    printf("y = %.2f, then %.2f; %d of %d from the cache\n", cold.y, warm.y, (int)stats.cached,
           (int)stats.calls);
    return gw_ground_destroy(ground);
}
