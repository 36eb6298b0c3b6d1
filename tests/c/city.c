#include "level.h"
#include "lists.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define SAME_POINT(a, b) ((a).x == (b).x && (a).y == (b).y && (a).z == (b).z)
#define SAME_LOT(a, b) SAME_POINT((a).entrance, (b).entrance)

enum { COLUMNS = 81, ROWS = 61, SAMPLES = COLUMNS * ROWS };

static const char town[] = "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}}";

static GwStatus build(const char *recipe, GwHeightfield land, const GwDrawnRoad *road,
                      GwCity *city) {
    return gw_city_build(recipe, strlen(recipe), "", land, road, road != NULL, NULL, NULL, city);
}

static GwPlan town_plan(void) {
    GwCity city = 0;
    GwPlan plan = 0;
    size_t problems = 9;
    OK(build(town, 0, NULL, &city));
    OK(gw_city_problems(city, NULL, 0, &problems));
    CHECK(problems == 0);
    OK(gw_city_plan(city, &plan));
    OK(gw_city_destroy(city));
    return plan;
}

static void a_plan_finds_lots_roads_and_routes(void) {
    const GwPlan plan = town_plan();
    GwLot lots[8];
    size_t count = 0;
    int32_t index = 0;
    OK(gw_plan_lots(plan, lots, 8, &count));
    CHECK(count > 20 && lots[7].height > 2);
    OK(gw_plan_lot_at(plan, (lots[7].front_start.x + lots[7].back_end.x) / 2,
                      (lots[7].front_start.z + lots[7].back_end.z) / 2, &index));
    CHECK(index == 7);
    const GwVec3 door = lots[7].entrance;
    OK(gw_plan_lot_at(plan, door.x, door.z, &index));
    CHECK(index == -1);

    const GwPoint from = {door.x, door.z};
    const GwPoint to = {140, -100};
    GwVec3 route[512];
    GwVec3 end;
    OK(gw_plan_nearest_road_point(plan, to.x, to.z, &end));
    OK(gw_plan_route(plan, &from, &to, route, 512, &count));
    CHECK(count > 2 && count <= 512 && SAME_POINT(route[count - 1], end));
    CHECK(hypot(route[0].x - door.x, route[0].z - door.z) < 0.01);
    CHECK_LIST(GwVec3, SAME_POINT, gw_plan_route, plan, &from, &to);
    CHECK_LIST(GwLot, SAME_LOT, gw_plan_lots, plan);

    OK(gw_plan_nearest_road_point(plan, NAN, 0, &end));
    OK(gw_plan_route(plan, &from, &(GwPoint){INFINITY, 0}, NULL, 0, &count));
    CHECK(isnan(end.y) && count == 0);
    OK(gw_plan_destroy(plan));
}

static void a_plan_read_from_its_json_gives_a_ground_its_roads(void) {
    const GwPlan plan = town_plan();
    GwPlan read = 0;
    size_t length = 0;
    OK(gw_plan_to_json(plan, NULL, 0, &length));
    char *json = malloc(length);
    OK(gw_plan_to_json(plan, json, length, &length));
    FAILS(gw_plan_from_json(json, length / 2, &read), GW_ERROR_RECIPE, "EOF");
    OK(gw_plan_from_json(json, length, &read));
    free(json);

    Level level;
    GwVec3 road;
    GwVec3 found;
    const GwVec3 asked = {1030, 0, 20};
    level_open(&level, NULL);
    OK(gw_plan_nearest_road_point(plan, 30, 20, &road));
    FAILS(gw_ground_set_roads(level.ground, 1, read, &(GwVec3){NAN, 0, 0}),
          GW_ERROR_INVALID_ARGUMENT, "offset");
    OK(gw_ground_set_roads(level.ground, 1, read, &(GwVec3){1000, 5, 0}));
    OK(gw_plan_destroy(read));
    OK(gw_ground_nearest_road_point(level.ground, NULL, &asked, &found));
    CHECK(hypot(found.x - 1000 - road.x, found.z - road.z) + fabs(found.y - 5 - road.y) < 0.01);
    OK(gw_ground_remove_roads(level.ground, 1));
    OK(gw_ground_nearest_road_point(level.ground, NULL, &asked, &found));
    CHECK(SAME_POINT(found, asked));
    OK(gw_ground_destroy(level.ground));
    OK(gw_plan_destroy(plan));
}

static void a_drawn_road_is_carved_into_the_callers_land(void) {
    static float heights[SAMPLES];
    static uint8_t mask[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        heights[i] = 50 + 0.3F * (float)(i % COLUMNS);
    }
    const GwPoint line[] = {{100, 20}, {100, 220}};
    const GwDrawnRoad road = {line, 2, 20, GW_ROAD_MAJOR};
    GwHeightfield land = 0;
    GwHeightfield carved = 0;
    GwModel model = 0;
    GwCity city = 0;
    size_t count = 0;
    OK(gw_heightfield_create(heights, SAMPLES, COLUMNS, 4, &land));
    OK(build("{\"version\": 1}", land, &road, &city));
    OK(gw_city_road_mask(city, mask, SAMPLES, &count));
    CHECK(count == SAMPLES && memchr(mask, 0, SAMPLES) != NULL);
    for (size_t row = 8; row < 52; row++) {
        CHECK(mask[row * COLUMNS + 23] == 1 && mask[row * COLUMNS + 27] == 1);
    }
    OK(gw_city_terrain(city, &carved));
    OK(gw_city_model(city, &model));
    OK(gw_city_destroy(city));

    double before = 0;
    double after = 0;
    GwModelInstance chunk;
    OK(gw_heightfield_height_at(land, 108, 120, &before));
    OK(gw_heightfield_height_at(carved, 108, 120, &after));
    CHECK(fabs(before - 58.1) < 0.001 && after < before - 0.1 && after > 55);
    OK(gw_model_instances(model, &chunk, 1, &count));
    CHECK(chunk.is_terrain && count > 20);
    OK(gw_model_destroy(model));
    OK(gw_heightfield_destroy(carved));
    OK(gw_heightfield_destroy(land));
}

static void edits_take_the_ids_of_lots_and_streets(void) {
    const GwPlan before = town_plan();
    GwLotInfo lots[8];
    GwStreet streets[256];
    size_t lot_count = 0;
    size_t count = 0;
    OK(gw_plan_lot_infos(before, lots, 8, &lot_count));
    OK(gw_plan_streets(before, streets, 256, &count));
    const GwStreet street = streets[count / 2];
    GwVec3 on_road;
    OK(gw_plan_nearest_road_point(before, street.points[1].x, street.points[1].z, &on_road));
    CHECK(street.count > 1 && fabs(on_road.y - street.points[1].y) < 0.001 && street.width > 5);
    CHECK(lots[7].zone != GW_ZONE_WORKS && strcmp(street.class_name, "country") != 0);

    char recipe[512];
    snprintf(recipe, sizeof recipe,
             "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}, \"city\": {\"edits\": ["
             "{\"set_lot\": {\"id\": \"%" PRIx64 "\", \"zone\": \"works\"}},"
             "{\"set_street\": {\"id\": \"%" PRIx64 "\", \"class\": \"country\"}},"
             "{\"remove_lot\": {\"at\": [900, -30]}}]}}",
             lots[7].id, street.id);
    const uint64_t edited = lots[7].id;
    GwCity city = 0;
    GwPlan after = 0;
    static GwLotInfo all[1024];
    OK(build(recipe, 0, NULL, &city));
    OK(gw_city_plan(city, &after));
    OK(gw_plan_lot_infos(after, all, 1024, &lot_count));
    OK(gw_plan_streets(after, streets, 256, &count));
    size_t changed = 0;
    for (size_t i = 0; i < lot_count; i++) {
        changed += all[i].id == edited && all[i].zone == GW_ZONE_WORKS;
    }
    for (size_t i = 0; i < count; i++) {
        changed += streets[i].id == street.id && strcmp(streets[i].class_name, "country") == 0;
    }
    CHECK(changed == 2);

    GwProblemInfo gone = {0};
    OK(gw_level_problem_infos(city, &gone, 1, &count));
    CHECK(count == 1 && gone.is_warning && gone.place.x == 900 && gone.place.z == -30);
    OK(gw_city_destroy(city));
    OK(gw_plan_destroy(after));
    OK(gw_plan_destroy(before));
}

static void a_drowned_city_is_empty_and_says_so(void) {
    GwCity city = 0;
    GwProblem problem = {"", ""};
    size_t count = 0;
    OK(build("{\"version\": 1, \"land\": {\"width\": 99}, \"city\": {\"water_level\": 900}}", 0,
             NULL, &city));
    OK(gw_city_problems(city, &problem, 1, &count));
    CHECK(count == 1 && strcmp(problem.code, "empty") == 0);
    GwProblemInfo info = {.is_warning = 1};
    CHECK(gw_level_problem_infos(city, &info, 1, &count) == GW_OK && !info.is_warning);
    OK(gw_city_destroy(city));
    FAILS(gw_city_destroy(city), GW_ERROR_INVALID_HANDLE, "GwCity");
}

static int32_t stop_halfway(void *user, double done) {
    (void)user;
    return done > 0.4;
}

static void a_wrong_city_is_told_why(void) {
    const GwPoint line[] = {{0, 0}, {9000, 0}};
    const GwPlan plan = town_plan();
    GwCity city = 0;
    FAILS(build("{\"version\": 1, \"city\": {\"sead\": 3}}", 0, NULL, &city), GW_ERROR_RECIPE,
          "sead");
    FAILS(build(town, 0, &(GwDrawnRoad){line, 2, 0, 0}, &city), GW_ERROR_RECIPE, "on the map");
    FAILS(build(town, 0, &(GwDrawnRoad){line, 0, 0, 0}, &city), GW_ERROR_RECIPE, "length");
    FAILS(build(town, 0, &(GwDrawnRoad){line, 2, NAN, 0}, &city), GW_ERROR_RECIPE, "width");
    FAILS(build(town, 0, &(GwDrawnRoad){line, 2, 0, 7}, &city), GW_ERROR_INVALID_ARGUMENT,
          "road_class");
    FAILS(build(town, 0, &(GwDrawnRoad){NULL, 2, 0, 0}, &city), GW_ERROR_INVALID_ARGUMENT,
          "points is null");
    FAILS(build(town, plan, NULL, &city), GW_ERROR_INVALID_HANDLE, "GwHeightfield");
    FAILS(gw_city_build(town, strlen(town), "", 0, NULL, 0, stop_halfway, NULL, &city),
          GW_ERROR_CANCELLED, "cancelled");
    FAILS(gw_city_model(plan, &city), GW_ERROR_INVALID_HANDLE, "GwCity");
    CHECK(city == 0);
    OK(gw_plan_destroy(plan));
    FAILS(gw_plan_destroy(plan), GW_ERROR_INVALID_HANDLE, "GwPlan");
}

void city_tests(void) {
    RUN(a_plan_finds_lots_roads_and_routes);
    RUN(a_plan_read_from_its_json_gives_a_ground_its_roads);
    RUN(a_drawn_road_is_carved_into_the_callers_land);
    RUN(edits_take_the_ids_of_lots_and_streets);
    RUN(a_drowned_city_is_empty_and_says_so);
    RUN(a_wrong_city_is_told_why);
}
