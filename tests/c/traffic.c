#include "platform.h"

#include "lists.h"

#include <math.h>

#define SAME_POINT(a, b) ((a).x == (b).x && (a).y == (b).y && (a).z == (b).z)

enum { MAX_WAYS = 8192, MAX_POINTS = 4096 };

static const GwVec3 west = {-100, 0, -60};
static const GwVec3 east = {100, 0, 60};

static double distance(GwVec3 a, GwVec3 b) { return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y); }

static GwVec3 position_of(const float *pose) { return (GwVec3){pose[3], pose[7], pose[11]}; }

// An avenue crosses the town, so that it has lights.
static GwStreetMap town_map(void) {
    const char town[] = "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}}";
    const GwPoint line[] = {{-140, 0}, {140, 0}};
    const GwDrawnRoad avenue = {line, 2, 0, GW_ROAD_AVENUE};
    GwCity city = 0;
    GwPlan plan = 0;
    GwStreetMap map = 0;
    OK(gw_city_build(town, strlen(town), "", 0, &avenue, 1, NULL, NULL, &city));
    OK(gw_city_plan(city, &plan));
    OK(gw_street_map_create(plan, &map));
    OK(gw_plan_destroy(plan));
    OK(gw_city_destroy(city));
    return map;
}

static GwSpot nearest_lane(GwStreetMap map, GwVec3 point, const GwVec3 *heading) {
    GwSpot spot = {0};
    OK(gw_street_map_nearest(map, GW_TRAVEL_DRIVING, &point, heading, &spot));
    return spot;
}

static GwWay describe(GwStreetMap map, GwWayId id) {
    GwWay way = {0};
    OK(gw_street_map_way(map, id, &way, sizeof way));
    return way;
}

static bool is_linked(GwStreetMap map, GwWayId from, GwWayLink link, GwWayId to) {
    GwWayId linked[64];
    size_t count = 0;
    OK(gw_street_map_way_links(map, from, link, linked, 64, &count));
    while (count > 0 && linked[count - 1] != to) {
        count--;
    }
    return count > 0;
}

static GwTraveller state_of(GwTravellers travellers, size_t index) {
    GwTraveller state = {0};
    OK(gw_travellers_state(travellers, index, &state));
    return state;
}

static void the_nearest_lane_runs_the_way_that_is_asked(void) {
    const GwStreetMap map = town_map();
    const GwSpot eastward = nearest_lane(map, (GwVec3){30, 0, 0}, &(GwVec3){1, 0, 0});
    const GwSpot westward = nearest_lane(map, (GwVec3){30, 0, 0}, &(GwVec3){-1, 0, 0});
    // Cars keep to the right.
    CHECK(eastward.heading.x > 0.9 && eastward.point.z > 1 && eastward.point.z < 3);
    CHECK(westward.heading.x < -0.9 && westward.point.z < -1 && westward.point.z > -3);
    const GwWay lane = describe(map, eastward.way);
    CHECK(lane.length >= eastward.along && lane.width > 2.7 && lane.width < 4 && lane.speed > 2);
    CHECK_LIST(GwVec3, SAME_POINT, gw_street_map_way_points, map, eastward.way);
    CHECK_LIST(GwWayId, SAME_VALUE, gw_street_map_way_links, map, eastward.way, GW_LINK_NEXT);

    // Half a turn, twice the size, and moved.
    OK(gw_street_map_place(map, &(GwVec3){1000, 5, 0}, &(GwQuat){0, 1, 0, 0}, &(GwVec3){2, 2, 2}));
    OK(gw_street_map_place(map, &west, &(GwQuat){0, 0, 0, 0}, &east));
    const GwSpot moved = nearest_lane(map, (GwVec3){940, 0, 0}, &(GwVec3){-1, 0, 0});
    const GwVec3 at = eastward.point;
    CHECK(moved.way == eastward.way);
    CHECK(distance(moved.point, (GwVec3){1000 - 2 * at.x, 5 + 2 * at.y, -2 * at.z}) < 0.001);

    const GwSpot none = nearest_lane(map, (GwVec3){NAN, 0, 0}, NULL);
    CHECK(none.way == 0 && isnan(none.point.y) && describe(map, 0).kind == GW_WAY_NONE);
    OK(gw_street_map_destroy(map));
}

static void junction_lanes_cross_give_way_and_have_lights(void) {
    static GwWayId lanes[MAX_WAYS];
    const GwStreetMap map = town_map();
    size_t count = 0;
    size_t giving_way = 0;
    size_t lit = 0;
    OK(gw_street_map_ways(map, GW_TRAVEL_DRIVING, lanes, MAX_WAYS, &count));
    for (size_t i = 0; i < count; i++) {
        const GwWay lane = describe(map, lanes[i]);
        GwWayId first = 0;
        size_t others = 0;
        OK(gw_street_map_way_links(map, lanes[i], GW_LINK_GIVES_WAY, &first, 1, &others));
        if (others > 0) {
            giving_way++;
            CHECK(lane.kind == GW_WAY_JUNCTION_LANE);
            CHECK(is_linked(map, lanes[i], GW_LINK_CROSSES, first));
            CHECK(!is_linked(map, first, GW_LINK_GIVES_WAY, lanes[i]));
        }
        uint32_t during = 0;
        uint32_t after = 0;
        const double ends = lane.cycle + lane.green_from + lane.green_for;
        OK(gw_street_map_is_green(map, lanes[i], ends - 0.1, &during));
        OK(gw_street_map_is_green(map, lanes[i], ends + 0.1, &after));
        CHECK(during && after == !lane.has_lights);
        lit += lane.has_lights;
    }
    CHECK(giving_way > 10 && lit > 4);
    OK(gw_street_map_destroy(map));
}

static void follow_a_route(GwStreetMap map, GwTravelMode mode) {
    static GwWayId ways[MAX_WAYS];
    static GwVec3 points[MAX_POINTS];
    GwRoute route = 0;
    GwRouteEnds ends;
    size_t count = 0;
    size_t point_count = 0;
    OK(gw_street_map_route(map, mode, &west, &east, &route));
    OK(gw_route_ways(route, ways, MAX_WAYS, &count));
    OK(gw_route_points(route, points, MAX_POINTS, &point_count));
    OK(gw_route_ends(route, &ends));
    CHECK_LIST(GwWayId, SAME_VALUE, gw_route_ways, route);
    OK(gw_route_destroy(route));
    size_t kinds[GW_WAY_PATH + 1] = {0};
    for (size_t i = 1; i < count; i++) {
        CHECK(is_linked(map, ways[i - 1], GW_LINK_NEXT, ways[i]));
        kinds[describe(map, ways[i]).kind]++;
    }
    CHECK((kinds[GW_WAY_LANE] > 0) == (mode == GW_TRAVEL_DRIVING));
    CHECK((kinds[GW_WAY_CROSSING] > 0) == (mode == GW_TRAVEL_WALKING));

    GwTravellers one = 0;
    uint32_t is_placed = 0;
    float pose[12];
    OK(gw_travellers_create(map, 1, &one));
    OK(gw_travellers_follow(one, 0, ways, count, &ends, &is_placed));
    OK(gw_travellers_advance(one, &(float){10}, 1, 0, pose));
    CHECK(is_placed && distance(position_of(pose), points[0]) < 0.01);
    CHECK(state_of(one, 0).status == GW_TRAVELLER_TRAVELLING && state_of(one, 0).next == ways[1]);
    for (int second = 0; second < 200; second++) {
        OK(gw_travellers_advance(one, &(float){10}, 1, 1, pose));
    }
    CHECK(state_of(one, 0).status == GW_TRAVELLER_ARRIVED);
    CHECK(point_count > 2 && distance(position_of(pose), points[point_count - 1]) < 0.01);
    OK(gw_travellers_destroy(one));
}

static void a_car_and_a_walker_follow_their_routes_to_the_end(void) {
    const GwStreetMap map = town_map();
    follow_a_route(map, GW_TRAVEL_DRIVING);
    follow_a_route(map, GW_TRAVEL_WALKING);
    OK(gw_street_map_destroy(map));
}

static void travellers_move_in_one_call_and_know_the_gap_ahead(void) {
    const GwStreetMap map = town_map();
    const GwSpot spot = nearest_lane(map, (GwVec3){30, 0, 0}, &(GwVec3){1, 0, 0});
    GwTravellers cars = 0;
    uint32_t is_placed = 0;
    float poses[3][12];
    float gaps[3];
    size_t count = 0;
    OK(gw_travellers_create(map, 3, &cars));
    OK(gw_travellers_place(cars, 0, spot.way, 0, &is_placed));
    OK(gw_travellers_place(cars, 1, spot.way, 1, &is_placed));
    CHECK(is_placed && gw_travellers_place(cars, 2, 2, 0, &is_placed) == GW_OK && !is_placed);
    OK(gw_travellers_keep_aside(cars, 1, 0.5F));
    OK(gw_travellers_advance(cars, (float[]){1, 3, 9}, 3, 0.5F, &poses[0][0]));
    OK(gw_travellers_gaps(cars, 20, gaps, 3, &count));
    CHECK(count == 3 && fabsf(gaps[0] - 2) < 0.001 && gaps[1] == 20);
    CHECK(fabsf(poses[1][3] - poses[0][3] - 2) < 0.05);
    CHECK(fabsf(poses[1][11] - poses[0][11] - 0.5F) < 0.05);
    // The third column is +Z, which points backwards.
    CHECK(poses[0][2] < -0.9 && poses[2][5] == 0);
    CHECK(state_of(cars, 2).status == GW_TRAVELLER_UNPLACED);

    OK(gw_street_map_set_plan(map, 0));
    OK(gw_street_map_destroy(map));
    OK(gw_travellers_advance(cars, (float[]){1, 3, 9}, 3, 0.5F, &poses[0][0]));
    CHECK(state_of(cars, 0).status == GW_TRAVELLER_LOST && state_of(cars, 0).way == spot.way);
    OK(gw_travellers_destroy(cars));
}

static void settle(GwWorld world) {
    GwWorldStats stats = {.waiting = 1};
    GwTileEvent event = {0};
    for (int frame = 0; frame < 60000 && (stats.waiting > 0 || event.kind != GW_TILE_NONE);
         frame++) {
        OK(gw_world_poll_event(world, &event));
        OK(gw_world_stats(world, &stats, sizeof stats));
        CHECK(event.model == 0 || gw_model_destroy(event.model) == GW_OK);
        pause_briefly();
    }
}

static void find_a_lane(void *map) {
    GwSpot spot;
    const GwStatus status =
        gw_street_map_nearest(*(GwStreetMap *)map, GW_TRAVEL_DRIVING, &west, NULL, &spot);
    *(GwStreetMap *)map = status == GW_OK ? spot.way : 0;
}

static void a_worlds_map_follows_its_tiles_and_its_origin(void) {
    const char recipe[] = "{\"version\": 1, \"land\": {\"towns\": 1}, \"streaming\": "
                          "{\"near_radius\": 50, \"far_radius\": 50, \"hysteresis\": 0}}";
    GwWorld world = 0;
    GwStreetMap map = 0;
    OK(gw_world_create(recipe, strlen(recipe), "", NULL, NULL, &world));
    OK(gw_street_map_create(0, &map));
    OK(gw_world_set_street_map(world, map));
    OK(gw_world_set_focus(world, &(GwPoint){128, 128}, 1));
    settle(world);
    const GwSpot spot = nearest_lane(map, (GwVec3){128, 0, 128}, NULL);
    OK(gw_world_set_origin(world, 100, 0));
    const GwSpot moved = nearest_lane(map, (GwVec3){28, 0, 128}, NULL);
    CHECK(spot.way != 0 && moved.way == spot.way &&
          fabs(moved.point.x + 100 - spot.point.x) < 0.001);

    uint64_t map_then_lane = map;
    Thread thread = {.work = find_a_lane, .argument = &map_then_lane};
    CHECK(start_thread(&thread) && join_thread(&thread));
    CHECK(map_then_lane == nearest_lane(map, west, NULL).way);

    GwPlan plan = 0;
    GwStreetMap of_tile = 0;
    GwLot lot;
    GwLotInfo listed;
    GwLotInfo found = {0};
    size_t count = 0;
    int32_t index = -1;
    FAILS(gw_world_tile_plan(world, 9, 9, &plan), GW_ERROR_INVALID_ARGUMENT, "loaded");
    OK(gw_world_tile_plan(world, 0, 0, &plan));
    OK(gw_plan_lots(plan, &lot, 1, &count));
    OK(gw_plan_lot_infos(plan, &listed, 1, &count));
    OK(gw_world_lot_info_at(world, (lot.front_start.x + lot.back_end.x) / 2 - 100,
                            (lot.front_start.z + lot.back_end.z) / 2, &found, &index));
    CHECK(index == 0 && found.id == listed.id && found.zone == listed.zone && *found.model == 0);
    OK(gw_street_map_create(plan, &of_tile));
    CHECK(SAME_POINT(nearest_lane(of_tile, (GwVec3){128, 0, 128}, NULL).point, spot.point));
    OK(gw_street_map_destroy(of_tile));
    OK(gw_plan_destroy(plan));

    GwTravellers car = 0;
    uint32_t is_placed = 0;
    float pose[12];
    OK(gw_travellers_create(map, 1, &car));
    OK(gw_travellers_place(car, 0, spot.way, spot.along, &is_placed));
    OK(gw_world_evict(world, 0, 0));
    OK(gw_travellers_advance(car, &(float){1}, 1, 1, pose));
    CHECK(is_placed && state_of(car, 0).status == GW_TRAVELLER_LOST);
    settle(world);
    CHECK(gw_travellers_place(car, 0, spot.way, 0, &is_placed) == GW_OK && is_placed);
    OK(gw_world_destroy(world));
    CHECK(describe(map, spot.way).kind == GW_WAY_NONE);
    OK(gw_travellers_destroy(car));
    OK(gw_street_map_destroy(map));
}

static void a_wrong_call_on_the_streets_is_told_why(void) {
    const GwStatus bad = GW_ERROR_INVALID_ARGUMENT;
    GwStreetMap map = 0;
    GwTravellers two = 0;
    GwRoute route = 0;
    GwTraveller state;
    size_t count = 9;
    float pose[12];
    OK(gw_street_map_create(0, &map));
    FAILS(gw_street_map_set_plan(map, map), GW_ERROR_INVALID_HANDLE, "GwPlan");
    FAILS(gw_street_map_route(map, 2, &west, &east, &route), bad, "mode is 2");
    FAILS(gw_street_map_way_links(map, 1, 3, NULL, 0, &count), bad, "link is 3");
    FAILS(gw_travellers_create(map, 1000001, &two), bad, "at most 1000000");
    OK(gw_travellers_create(map, 2, &two));
    FAILS(gw_travellers_state(two, 2, &state), bad, "index is 2, but must be below 2");
    FAILS(gw_travellers_advance(two, &(float){1}, 1, 1, pose), bad, "number of travellers, 2");
    OK(gw_street_map_route(map, GW_TRAVEL_DRIVING, &west, &east, &route));
    CHECK(gw_route_ways(route, NULL, 0, &count) == GW_OK && count == 0);
    OK(gw_route_destroy(route));
    OK(gw_travellers_destroy(two));
    OK(gw_street_map_destroy(map));
    FAILS(gw_travellers_create(map, 1, &two), GW_ERROR_INVALID_HANDLE, "GwStreetMap");
}

void traffic_tests(void) {
    RUN(the_nearest_lane_runs_the_way_that_is_asked);
    RUN(junction_lanes_cross_give_way_and_have_lights);
    RUN(a_car_and_a_walker_follow_their_routes_to_the_end);
    RUN(travellers_move_in_one_call_and_know_the_gap_ahead);
    RUN(a_worlds_map_follows_its_tiles_and_its_origin);
    RUN(a_wrong_call_on_the_streets_is_told_why);
}
