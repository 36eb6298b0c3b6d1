#include "platform.h"

#include "level.h"
#include "lists.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#define SAME_TILE(a, b) ((a).column == (b).column && (a).row == (b).row)

// Round the middle of a tile, it is near and its four neighbours are far.
static const char recipe[] =
    "{\"version\": 1, \"land\": {\"towns\": 1}, \"streaming\": {\"near_radius\": 50, "
    "\"far_radius\": 150, \"hysteresis\": 0, \"threads\": 2}}";

typedef struct Host {
    GwWorld world;
    // Heights in the square round (128, 384) fail this way, if it is not 0.
    atomic_int fault;
    atomic_int calls;
    atomic_bool calls_back;
    atomic_int not_refused;
    int events[4];
    char cause[512];
} Host;

enum { BY_CODE = 1, WITH_CAUSE, BY_NAN };

static int32_t slope(void *user, const GwHeightRequest *request) {
    Host *host = user;
    if (host->calls_back) {
        GwWorldStats stats;
        host->not_refused += gw_world_destroy(host->world) != GW_ERROR_BUSY;
        host->not_refused += gw_world_stats(host->world, &stats, sizeof stats) != GW_ERROR_BUSY;
    }
    host->calls++;
    for (size_t row = 0; row < request->rows; row++) {
        for (size_t column = 0; column < request->columns; column++) {
            const double x = request->x + (double)column * request->cell_size;
            const double z = request->z + (double)row * request->cell_size;
            const int fault = fabs(x - 128) < 9 && fabs(z - 384) < 9 ? host->fault : 0;
            if (fault == WITH_CAUSE) {
                memset(request->message, '!', request->message_capacity);
            }
            if (fault == BY_CODE || fault == WITH_CAUSE) {
                return 42;
            }
            request->heights[row * request->columns + column] =
                fault == BY_NAN ? NAN : (float)(100 + x / 50 + z / 200);
        }
    }
    return 0;
}

static void start(Host *host) {
    OK(gw_world_create(recipe, strlen(recipe), "", slope, host, &host->world));
    OK(gw_world_set_focus(host->world, &(GwPoint){128, 128}, 1));
}

static void check_model(const GwTileEvent *event) {
    GwModelInstance chunk = {0};
    size_t count = 0;
    OK(gw_model_instances(event->model, &chunk, 1, &count));
    CHECK(chunk.is_terrain && chunk.solid == (event->tile.detail == GW_DETAIL_NEAR));
    OK(gw_model_destroy(event->model));
}

static GwWorldStats settle(Host *host) {
    GwWorldStats stats = {0};
    memset(host->events, 0, sizeof host->events);
    for (int frame = 0; frame < 60000; frame++) {
        GwTileEvent event = {0};
        OK(gw_world_poll_event(host->world, &event));
        OK(gw_world_stats(host->world, &stats, sizeof stats));
        host->events[event.kind]++;
        if (event.kind == GW_TILE_READY) {
            check_model(&event);
        } else if (event.kind == GW_TILE_FAILED) {
            CHECK(event.tile.column == 0 && event.tile.row == 1 && event.model == 0);
            snprintf(host->cause, sizeof host->cause, "%s", event.message);
        } else if (event.kind == GW_TILE_NONE && stats.waiting == 0) {
            break;
        }
        pause_briefly();
    }
    CHECK(stats.waiting == 0);
    return stats;
}

static void tiles_follow_the_focus_points(void) {
    Host host = {0};
    GwTile tile;
    start(&host);
    const GwWorldStats stats = settle(&host);
    CHECK(stats.loaded == 5 && host.events[GW_TILE_READY] == 5 && stats.tile_size == 256);
    CHECK_LIST(GwTile, SAME_TILE, gw_world_tiles, host.world);
    OK(gw_world_tile_at(host.world, -1, 9, &tile));
    CHECK(tile.column == -1 && tile.detail == GW_DETAIL_FAR && tile.position.x == -256);

    OK(gw_world_set_focus(host.world, (GwPoint[]){{-128, 128}, {25728, 128}}, 2));
    CHECK(settle(&host).loaded == 10 && host.events[GW_TILE_GONE] == 3);
    OK(gw_world_tile_at(host.world, -1, 9, &tile));
    CHECK(tile.detail == GW_DETAIL_NEAR);

    OK(gw_world_evict(host.world, -1, 0));
    CHECK(settle(&host).loaded == 10 && host.events[GW_TILE_GONE] == 1);
    CHECK(host.events[GW_TILE_READY] == 1);
    OK(gw_world_set_focus(host.world, NULL, 0));
    CHECK(settle(&host).bytes == 0 && host.events[GW_TILE_GONE] == 10);
    OK(gw_world_tile_at(host.world, -1, 9, &tile));
    CHECK(tile.detail == GW_DETAIL_NONE);
    OK(gw_world_destroy(host.world));
}

static int32_t miss(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    (void)user;
    (void)rays;
    for (size_t i = 0; i < count; i++) {
        hits[i].kind = GW_HIT_MISS;
    }
    return 0;
}

static void queries_and_the_ground_follow_the_origin(void) {
    Host host = {0};
    Level level;
    const GwRays rays = {sizeof rays, NULL, miss};
    double before = 0;
    double y = 0;
    GwVec3 road;
    GwVec3 moved;
    level_open(&level, NULL);
    start(&host);
    settle(&host);
    OK(gw_world_update_ground(host.world, level.ground));
    OK(gw_world_height_at(host.world, 400, 100, &before));
    OK(gw_world_nearest_road_point(host.world, 400, 100, &road));
    CHECK(fabs(before - 108.5) < 1);

    GwPoint origin;
    GwTile tile;
    GwHeightfield field = 0;
    OK(gw_world_set_origin(host.world, 300, -50));
    OK(gw_world_origin(host.world, &origin));
    OK(gw_world_tile_at(host.world, 100, 150, &tile));
    CHECK(origin.z == -50 && tile.column == 1 && tile.position.x == -44 && tile.position.z == 50);
    OK(gw_world_tile_terrain(host.world, 1, 0, &field));
    OK(gw_heightfield_height_at(field, 144, 100, &y));
    CHECK(fabs(y - before) < 1e-4);
    OK(gw_heightfield_destroy(field));

    GwVec3 route[512];
    size_t count = 0;
    OK(gw_world_route(host.world, &(GwPoint){-200, 150}, &(GwPoint){100, 150}, route, 512, &count));
    CHECK(count > 2 && count <= 512 && route[0].x < -44);
    CHECK(count > 2 &&
          hypot(route[count - 1].x + 300 - road.x, route[count - 1].z - 50 - road.z) < 0.01);

    GwHeight height;
    OK(gw_world_update_ground(host.world, level.ground));
    OK(gw_ground_y(level.ground, &rays, 100, 150, &height));
    OK(gw_ground_nearest_road_point(level.ground, NULL, &(GwVec3){100, 0, 150}, &moved));
    CHECK(fabs(height.y - before) < 0.02 && fabs(moved.x + 300 - road.x) < 0.01);
    OK(gw_world_leave_ground(host.world, level.ground));
    OK(gw_ground_y(level.ground, &rays, 100, 150, &height));
    CHECK(height.answer == GW_ANSWER_NO_GROUND);
    OK(gw_world_destroy(host.world));
    OK(gw_ground_destroy(level.ground));
}

static void bad_heights_fail_one_tile_until_it_is_evicted(void) {
    const char *causes[] = {"", "returned 42", "!!!!", "NaN"};
    for (int fault = BY_CODE; fault <= BY_NAN; fault++) {
        Host host = {.fault = fault};
        start(&host);
        const GwWorldStats stats = settle(&host);
        CHECK(stats.loaded == 4 && stats.failed == 1 && strstr(host.cause, causes[fault]) != NULL);
        host.fault = 0;
        OK(gw_world_evict(host.world, 0, 1));
        CHECK(settle(&host).loaded == 5);
        OK(gw_world_destroy(host.world));
    }
}

static void calling_back_in_is_refused_and_disturbs_nothing(void) {
    Host host = {.calls_back = true};
    start(&host);
    CHECK(settle(&host).loaded == 5 && host.calls > 0 && host.not_refused == 0);
    OK(gw_world_destroy(host.world));
}

static void destroying_in_mid_work_ends_the_callbacks(void) {
    Host host = {.calls_back = true};
    start(&host);
    while (host.calls == 0) {
        pause_briefly();
    }
    OK(gw_world_destroy(host.world));
    const int calls = host.calls;
    pause_briefly();
    CHECK(host.calls == calls && host.not_refused == 0);
    FAILS(gw_world_destroy(host.world), GW_ERROR_INVALID_HANDLE, "GwWorld");
}

static void a_wrong_world_is_told_why(void) {
    static const GwPoint crowd[GW_WORLD_MAX_FOCUS + 1];
    const char *wrong = "{\"version\": 1, \"land\": {\"tile_size\": 1}}";
    const GwStatus invalid = GW_ERROR_INVALID_ARGUMENT;
    GwWorld world = 0;
    GwHeightfield field = 0;
    double y = 0;
    FAILS(gw_world_create(wrong, strlen(wrong), "", NULL, NULL, &world), GW_ERROR_RECIPE,
          "tile_size");
    OK(gw_world_create(recipe, strlen(recipe), "", NULL, NULL, &world));
    FAILS(gw_world_set_focus(world, &(GwPoint){NAN, 0}, 1), invalid, "focus");
    FAILS(gw_world_set_focus(world, crowd, GW_WORLD_MAX_FOCUS + 1), invalid, "at most 64");
    OK(gw_world_set_focus(world, crowd, GW_WORLD_MAX_FOCUS));
    FAILS(gw_world_set_origin(world, 0, 1e30), invalid, "origin");
    FAILS(gw_world_poll_event(world, NULL), invalid, "event is null");
    FAILS(gw_world_tile_terrain(world, 0, 0, &field), invalid, "loaded");
    FAILS(gw_world_update_ground(world, world), GW_ERROR_INVALID_HANDLE, "GwGround");
    OK(gw_world_evict(world, INT32_MIN, INT32_MAX));
    OK(gw_world_height_at(world, 1e300, NAN, &y));
    CHECK(isnan(y));
    OK(gw_world_destroy(world));
}

static void a_world_says_what_it_does_not_know_yet(void) {
    Host host = {0};
    uint32_t answer = 1;
    size_t count = 1;
    start(&host);
    CHECK(gw_world_is_solid_at(host.world, 128, 128, NULL, 0, &answer) == GW_OK && !answer);
    settle(&host);
    CHECK(gw_world_is_solid_at(host.world, 128, 128, NULL, 0, &answer) == GW_OK && answer);
    // A road of the far tile beside it may reach this point.
    CHECK(gw_world_is_solid_at(host.world, 254, 128, NULL, 0, &answer) == GW_OK && !answer);
    OK(gw_world_is_solid_at(host.world, 128, 128, &(GwTile){.column = 0, .row = 0}, 1, &answer));
    CHECK(!answer);
    CHECK(gw_world_route_reaches(host.world, 128, 128, &answer) == GW_OK && answer);
    CHECK(gw_world_route_reaches(host.world, 3000, 0, &answer) == GW_OK && !answer);
    CHECK(gw_world_problems(host.world, NULL, 0, &count) == GW_OK && count == 0);
    OK(gw_world_destroy(host.world));
}

void world_tests(void) {
    RUN(a_world_says_what_it_does_not_know_yet);
    RUN(tiles_follow_the_focus_points);
    RUN(queries_and_the_ground_follow_the_origin);
    RUN(bad_heights_fail_one_tile_until_it_is_evicted);
    RUN(calling_back_in_is_refused_and_disturbs_nothing);
    RUN(destroying_in_mid_work_ends_the_callbacks);
    RUN(a_wrong_world_is_told_why);
}
