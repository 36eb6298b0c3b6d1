#include "platform.h"

#include "check.h"
#include "level.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

static const GwArea FOUR_TILES = {-8, -8, 8, 8};

static GwHeight cached_height(const Level *level, double x, double z) {
    GwHeight height = {0};
    OK(gw_ground_y(level->ground, NULL, x, z, &height));
    return height;
}

static void many_points_get_all_three_answers(void) {
    Level level;
    level_open(&level, NULL);
    level_fill(&level, FOUR_TILES);
    const GwPoint points[] = {{1, 1}, {50, 50}, {500, 0}, {NAN, 0}};
    GwHeight heights[4];
    OK(gw_ground_y_many(level.ground, NULL, points, 4, heights));
    CHECK(heights[0].y == 1 && heights[1].answer == GW_ANSWER_UNKNOWN && isnan(heights[1].y));
    OK(gw_ground_y_many(level.ground, &level.rays, points, 4, heights));
    CHECK(heights[1].answer == GW_ANSWER_GROUND && heights[1].y == 1);
    CHECK(heights[2].answer == GW_ANSWER_NO_GROUND && heights[3].answer == GW_ANSWER_NO_GROUND);
    OK(gw_ground_y_many(level.ground, NULL, NULL, 0, NULL));
    OK(gw_ground_destroy(level.ground));
}

static void rays_skip_moving_and_ignored_colliders(void) {
    GwGroundSettings settings = default_settings();
    settings.ignore = (const char *[]){"roof"};
    settings.ignore_count = 1;
    Level level;
    level_open(&level, &settings);
    level_add(&level, (Slab){"deck", FOUR_TILES, 10, false, {0, 0}});
    level_add(&level, (Slab){"roof_tiles", FOUR_TILES, 20, false, {0, 0}});
    level_add(&level, (Slab){"cart", FOUR_TILES, 12, true, {0, 0}});

    GwGroundHit surface;
    OK(gw_ground_cast(level.ground, &level.rays, 1, 1, &surface));
    CHECK(surface.y == 10 && stats_of(&level).rays == 3 && stats_of(&level).moving == 1);
    level_fill(&level, FOUR_TILES);
    OK(gw_ground_at(level.ground, NULL, 1.5, 1.5, &surface));
    CHECK(surface.y == 10 && surface.normal.y == 1 && surface.collider == 2);
    GwHeight below;
    OK(gw_ground_y_below(level.ground, &level.rays, &(GwVec3){1, 5, 1}, &below));
    CHECK(below.y == 1);
    OK(gw_ground_destroy(level.ground));
}

static size_t answer_tickets(Level *level, const GwRay *rays, size_t count) {
    size_t total = 0;
    for (size_t i = count; i-- > 0;) {
        const GwHit hit = level_hit(level, &rays[i]);
        size_t accepted = 0;
        OK(gw_ground_submit_rays(level->ground, &rays[i].ticket, &hit, 1, &accepted));
        total += accepted;
    }
    return total;
}

static void tickets_fill_tiles_and_stale_ones_are_dropped(void) {
    static GwRay rays[1024];
    size_t count = 0;
    const GwGroundSettings settings = sampling_settings();
    Level level;
    level_open(&level, &settings);
    OK(gw_ground_set_focus(level.ground, &(GwPoint){8, 8}, 1));
    OK(gw_ground_tick(level.ground, NULL));
    OK(gw_ground_take_rays(level.ground, rays, 10, &count));
    CHECK(count == 10 && stats_of(&level).in_flight == 10);
    OK(gw_ground_invalidate(level.ground, NULL, NULL));
    CHECK(answer_tickets(&level, rays, count) == 0);

    OK(gw_ground_tick(level.ground, NULL));
    OK(gw_ground_take_rays(level.ground, rays, 1024, &count));
    CHECK(count == 1024 && answer_tickets(&level, rays, count) == count);
    CHECK(cached_height(&level, 8, 8).y == 1);
    OK(gw_ground_destroy(level.ground));
}

static bool next_event_is(const Level *level, GwGroundEventKind kind, const char *text,
                          uint64_t tiles) {
    GwGroundEvent event;
    OK(gw_ground_poll_event(level->ground, &event));
    return event.kind == kind && strstr(event.text, text) && event.tiles == tiles;
}

static void changes_are_reported_with_their_reasons(void) {
    GwGroundSettings settings = default_settings();
    settings.invalidate_on = (const char *[]){"dug"};
    settings.invalidate_on_count = 1;
    settings.ray_top = 1000;
    Level level;
    level_open(&level, &settings);
    level_fill(&level, FOUR_TILES);
    size_t tiles = 0;
    OK(gw_ground_invalidate(level.ground, &(GwArea){1, 1, 2, 2}, &tiles));
    CHECK(tiles == 1);
    OK(gw_ground_invalidate_circle(level.ground, -8, 8, 1, NULL));
    const GwShapeBox tower = {{8, 600, -8}, {1, 0, 0}, {0, 600, 0}, {0, 0, 1}, 0};
    OK(gw_ground_watch_collider(level.ground, 9, &tower, 1));
    OK(gw_ground_publish(level.ground, "dug", NULL));
    OK(gw_ground_enter_scene(level.ground, NULL));
    level_fill(&level, FOUR_TILES);
    settings.cell_size = 2;
    OK(gw_ground_configure(level.ground, &settings));

    CHECK(next_event_is(&level, GW_GROUND_EVENT_READY, "", 0));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_CHANGED, "invalidate", 1));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_CHANGED, "invalidate", 1));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_WARNING, "ray_top", 0));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_CHANGED, "colliders", 1));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_CHANGED, "dug", 1));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_CHANGED, "engine.scene.entered", 0));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_CHANGED, "settings", 4));
    CHECK(next_event_is(&level, GW_GROUND_EVENT_NONE, "", 0));
    OK(gw_ground_destroy(level.ground));
}

static int32_t turn_about(void *level, GwSpawn *spawn) {
    CHECK(spawn->position.y == 1 && stats_of(level).calls > 0);
    spawn->yaw += 3;
    return 0;
}

static void the_world_has_limits_and_a_hooked_spawn(void) {
    Level level;
    level_open(&level, NULL);
    GwBounds bounds;
    OK(gw_ground_world_bounds(level.ground, &bounds));
    CHECK(bounds.min.y == -12000 && bounds.max.z == 1024 && bounds.extent == 2048);
    uint32_t inside = 1;
    OK(gw_ground_inside(level.ground, &(GwVec3){0, 0, 1025}, &inside));
    CHECK(!inside);
    GwVec3 point = {50, 9, 4};
    OK(gw_ground_nearest_road_point(level.ground, &level.rays, &point, &point));
    CHECK(point.x == 50 && point.y == 1 && point.z == 4);

    GwSpawn spawn;
    OK(gw_ground_default_spawn(level.ground, NULL, turn_about, &level, &spawn));
    CHECK(!spawn.known && spawn.yaw == 0);
    for (int twice = 0; twice < 2; twice++) {
        OK(gw_ground_default_spawn(level.ground, &level.rays, turn_about, &level, &spawn));
        CHECK(spawn.known && spawn.position.y == 1 && spawn.yaw == 3);
    }
    OK(gw_ground_destroy(level.ground));
}

static void a_short_buffer_gets_what_fits_and_the_full_count(void) {
    Level level;
    level_open(&level, NULL);
    level_fill(&level, (GwArea){1, 1, 2, 2});
    GwDebugSquare squares[3];
    size_t count = 0;
    OK(gw_ground_debug_squares(level.ground, 8, 8, 1, squares, 3, &count));
    CHECK(count == 256 && squares[2].state == GW_SQUARE_CACHED && squares[2].y == 1);
    OK(gw_ground_destroy(level.ground));
}

static atomic_int answers_read;

static void read_until_destroyed(void *ground) {
    GwHeight height;
    while (gw_ground_y(*(const GwGround *)ground, NULL, 3, 3, &height) == GW_OK) {
        CHECK(height.answer == GW_ANSWER_UNKNOWN || height.y == 1);
        answers_read += height.answer == GW_ANSWER_GROUND;
    }
}

static void another_thread_reads_through_fills_and_destruction(void) {
    Level level;
    level_open(&level, NULL);
    Thread reader = {.work = read_until_destroyed, .argument = &level.ground};
    CHECK(start_thread(&reader));
    for (int fills = 0; fills < 20 || answers_read < 1000; fills++) {
        OK(gw_ground_invalidate(level.ground, NULL, NULL));
        level_fill(&level, FOUR_TILES);
    }
    OK(gw_ground_destroy(level.ground));
    CHECK(join_thread(&reader));
}

void ground_tests(void) {
    RUN(many_points_get_all_three_answers);
    RUN(rays_skip_moving_and_ignored_colliders);
    RUN(tickets_fill_tiles_and_stale_ones_are_dropped);
    RUN(changes_are_reported_with_their_reasons);
    RUN(the_world_has_limits_and_a_hooked_spawn);
    RUN(a_short_buffer_gets_what_fits_and_the_full_count);
    RUN(another_thread_reads_through_fills_and_destruction);
}
