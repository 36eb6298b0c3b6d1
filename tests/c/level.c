#include "level.h"
#include "check.h"

#include <math.h>

GwHit level_hit(const Level *level, const GwRay *ray) {
    GwHit hit = {.kind = GW_HIT_MISS, .y = ray->bottom};
    for (size_t i = 0; i < level->count; i++) {
        const Slab *slab = &level->slabs[i];
        const GwArea *area = &slab->area;
        const double y = slab->y + slab->slope.x * (ray->x - (area->min_x + area->max_x) / 2) +
                         slab->slope.z * (ray->z - (area->min_z + area->max_z) / 2);
        if (ray->x >= area->min_x && ray->x <= area->max_x && ray->z >= area->min_z &&
            ray->z <= area->max_z && y > hit.y && y <= ray->top) {
            uint32_t ignored = 0;
            OK(gw_ground_ignores(level->ground, slab->name, &ignored));
            hit.kind = slab->moves ? GW_HIT_MOVING : ignored ? GW_HIT_IGNORED : GW_HIT_GROUND;
            hit.y = y;
            hit.normal = (GwVec3){-slab->slope.x, 1, -slab->slope.z};
            hit.collider = i + 1;
        }
    }
    return hit;
}

static int32_t cast(void *level, const GwRay *rays, GwHit *hits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hits[i] = level_hit(level, &rays[i]);
    }
    return 0;
}

static int32_t list_slabs(void *user, const GwArea *area, double seconds, const GwBody **bodies,
                          size_t *count) {
    Level *level = user;
    CHECK(area->min_x < area->max_x && seconds >= 0);
    for (size_t i = 0; i < level->count; i++) {
        const Slab *slab = &level->slabs[i];
        uint32_t ignored = 0;
        OK(gw_ground_ignores(level->ground, slab->name, &ignored));
        if (!slab->moves && !ignored && isfinite(slab->y)) {
            level->bodies[(*count)++] = (GwBody){.id = i};
        }
    }
    *bodies = level->bodies;
    return 0;
}

static int32_t read_slab(void *user, uint64_t body, const GwArea *over, const GwShape **shapes,
                         size_t *count) {
    (void)over;
    Level *level = user;
    const Slab *slab = &level->slabs[body];
    const GwArea *area = &slab->area;
    level->shape = (GwShape){
        .kind = GW_SHAPE_BOX,
        .collider = body + 1,
        .origin = {(area->min_x + area->max_x) / 2, slab->y - 0.1, (area->min_z + area->max_z) / 2},
        .axis_x = {1, slab->slope.x, 0},
        .axis_y = {0, 1, 0},
        .axis_z = {0, slab->slope.z, 1},
        .half_size = {(area->max_x - area->min_x) / 2, 0.1, (area->max_z - area->min_z) / 2}};
    *shapes = &level->shape;
    *count = 1;
    return 0;
}

GwGroundSettings sampling_settings(void) {
    GwGroundSettings settings = default_settings();
    settings.sampling = 1;
    return settings;
}

GwGroundSettings default_settings(void) {
    GwGroundSettings settings;
    OK(gw_ground_settings_default(&settings, sizeof settings));
    return settings;
}

void level_open(Level *level, const GwGroundSettings *settings) {
    const GwGroundSettings defaults = default_settings();
    *level = (Level){.rays = {sizeof(GwRays), level, cast},
                     .shapes = {sizeof(GwShapes), level, list_slabs, read_slab}};
    OK(gw_ground_create(settings ? settings : &defaults, &level->ground));
    level_add(level, (Slab){"floor", {-100, -100, 100, 100}, 1, false, {0, 0}});
}

void level_add(Level *level, Slab slab) { level->slabs[level->count++] = slab; }

GwGroundStats stats_of(const Level *level) {
    GwGroundStats stats = {0};
    OK(gw_ground_stats(level->ground, &stats, sizeof stats));
    return stats;
}

void level_fill(Level *level, GwArea area) {
    OK(gw_ground_prefetch(level->ground, &area, NULL));
    for (int tick = 0; tick < 100000 && stats_of(level).queued > 0; tick++) {
        OK(gw_ground_tick_with_shapes(level->ground, &level->shapes, &level->rays));
    }
    CHECK(stats_of(level).queued == 0);
}
