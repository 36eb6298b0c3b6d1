#include "check.h"
#include "level.h"

#include <math.h>
#include <string.h>

static void the_versions_match(void) { CHECK(gw_abi_version() == GW_ABI_VERSION); }

static void dead_handles_are_refused(void) {
    Level first;
    Level second;
    level_open(&first, NULL);
    OK(gw_ground_destroy(first.ground));
    level_open(&second, NULL);
    const GwGround dead[] = {0, first.ground, second.ground - (1ULL << 32), UINT64_MAX};
    for (size_t i = 0; i < 4; i++) {
        GwHeight height;
        FAILS(gw_ground_y(dead[i], NULL, 0, 0, &height), GW_ERROR_INVALID_HANDLE, "GwGround");
        FAILS(gw_ground_destroy(dead[i]), GW_ERROR_INVALID_HANDLE, "GwGround");
    }
    OK(gw_ground_destroy(second.ground));
}

static void bad_settings_are_named(void) {
    GwGround ground = 0;
    GwGroundSettings settings = {0};
    FAILS(gw_ground_create(&settings, &ground), GW_ERROR_INVALID_ARGUMENT, "struct_size is 0");
    FAILS(gw_ground_settings_default(&settings, 8), GW_ERROR_INVALID_ARGUMENT, "struct_size");
    settings = default_settings();
    settings.tile_cells = 65;
    FAILS(gw_ground_create(&settings, &ground), GW_ERROR_INVALID_ARGUMENT, "tile_cells is 65");
    settings = default_settings();
    settings.ignore_count = 1;
    FAILS(gw_ground_create(&settings, &ground), GW_ERROR_INVALID_ARGUMENT, "ignore is null");
    settings.ignore = (const char *[]){"caf\xe9"};
    FAILS(gw_ground_create(&settings, &ground), GW_ERROR_INVALID_ARGUMENT, "UTF-8");
    CHECK(ground == 0);
}

static void a_size_from_no_release_is_refused(void) {
    Level level;
    level_open(&level, NULL);
    const GwStatus bad = GW_ERROR_INVALID_ARGUMENT;
    GwGroundStats stats[2] = {{.tiles = 77}};
    FAILS(gw_ground_stats(level.ground, stats, sizeof stats), bad, "newer than the library");
    FAILS(gw_ground_stats(level.ground, stats, sizeof *stats - 8), bad, "struct_size");
    FAILS(gw_ground_stats(level.ground, NULL, sizeof *stats), bad, "stats is null");
    CHECK(stats[0].tiles == 77);
    level.rays.struct_size = 0;
    FAILS(gw_ground_tick(level.ground, &level.rays), bad, "struct_size is 0");
    OK(gw_ground_destroy(level.ground));
}

static void bad_arguments_are_named(void) {
    Level level;
    level_open(&level, NULL);
    const GwGround ground = level.ground;
    const GwStatus bad = GW_ERROR_INVALID_ARGUMENT;
    GwHeight height;
    FAILS(gw_ground_y(ground, NULL, 0, 0, NULL), bad, "height is null");
    FAILS(gw_ground_y_many(ground, NULL, &(GwPoint){0, 0}, SIZE_MAX, &height), bad, "points");
    FAILS(gw_ground_prefetch(ground, &(GwArea){0, 0, NAN, 1}, NULL), bad, "area");
    FAILS(gw_ground_invalidate_circle(ground, 0, 0, -1, NULL), bad, "radius");
    FAILS(gw_ground_publish(ground, NULL, NULL), bad, "topic is null");
    FAILS(gw_ground_submit_rays(ground, &(uint64_t){1}, &(GwHit){.kind = 9}, 1, NULL), bad, "kind");
    OK(gw_ground_destroy(ground));
}

static int32_t meddle(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    Level *level = user;
    FAILS(gw_ground_destroy(level->ground), GW_ERROR_BUSY, "in use");
    FAILS(gw_ground_tick(level->ground, &level->rays), GW_ERROR_BUSY, "in use");
    FAILS(gw_ground_invalidate(level->ground, NULL, NULL), GW_ERROR_BUSY, "in use");
    GwHeight height;
    OK(gw_ground_y(level->ground, &level->rays, 1, 1, &height));
    CHECK(height.y == 1);
    OK(gw_ground_y(level->ground, &level->rays, -70, -70, &height));
    CHECK(height.answer == GW_ANSWER_UNKNOWN);
    return level->rays.cast(level, rays, hits, count);
}

static void a_callback_can_read_but_not_change_or_destroy(void) {
    Level level;
    level_open(&level, NULL);
    level_fill(&level, (GwArea){1, 1, 2, 2});
    GwHeight height;
    OK(gw_ground_y(level.ground, &(GwRays){sizeof(GwRays), &level, meddle}, 50, 50, &height));
    CHECK(height.y == 1);
    OK(gw_ground_destroy(level.ground));
}

static int32_t refuse(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    (void)user, (void)rays, (void)hits, (void)count;
    return 7;
}

static void a_failed_callback_fails_the_call_and_loses_nothing(void) {
    const GwGroundSettings settings = sampling_settings();
    Level level;
    level_open(&level, &settings);
    OK(gw_ground_prefetch(level.ground, &(GwArea){1, 1, 2, 2}, NULL));
    FAILS(gw_ground_tick(level.ground, &(GwRays){sizeof(GwRays), NULL, refuse}), GW_ERROR_CALLBACK,
          "returned 7");
    OK(gw_ground_tick(level.ground, &level.rays));
    CHECK(stats_of(&level).tiles == 1);
    OK(gw_ground_destroy(level.ground));
}

void misuse_tests(void) {
    RUN(the_versions_match);
    RUN(dead_handles_are_refused);
    RUN(bad_settings_are_named);
    RUN(a_size_from_no_release_is_refused);
    RUN(bad_arguments_are_named);
    RUN(a_callback_can_read_but_not_change_or_destroy);
    RUN(a_failed_callback_fails_the_call_and_loses_nothing);
}
