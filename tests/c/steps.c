// A host that carries out the same steps as Unity and Unreal, and keeps count of its objects.
#include "platform.h"

#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GROUPS = 64, MAX_MESHES = 2048, MAX_INSTANCES = 32768 };

typedef struct Group {
    uint64_t id;
    GwTile tile;
    GwModel model;
    bool has_mesh[MAX_MESHES];
    size_t objects;
    size_t instances;
    size_t colliders[4];
    size_t markers;
    bool is_drawn;
    bool is_horizon;
} Group;

typedef struct Host {
    GwSchedule schedule;
    Group groups[MAX_GROUPS];
    GwModelInstance instances[MAX_INSTANCES];
    size_t steps[16];
} Host;

static Host *new_host(void) {
    Host *host = calloc(1, sizeof *host);
    OK(gw_schedule_create(&host->schedule));
    return host;
}

static Group *find(Host *host, uint64_t id) {
    for (size_t i = 0; i < MAX_GROUPS; i++) {
        if (host->groups[i].id == id) {
            return &host->groups[i];
        }
    }
    abort();
}

static size_t count_groups(const Host *host, bool only_drawn) {
    size_t count = 0;
    for (size_t i = 0; i < MAX_GROUPS; i++) {
        const Group *group = &host->groups[i];
        count += group->id != 0 && !group->is_horizon && (group->is_drawn || !only_drawn);
    }
    return count;
}

static void add_batch(Host *host, Group *group, const GwStep *step) {
    size_t count = 0;
    OK(gw_model_instances(group->model, host->instances, step->first + step->count, &count));
    CHECK(step->count > 0 && step->first + step->count <= count);
    const GwModelInstance *batch = &host->instances[step->first];
    CHECK(group->has_mesh[batch->mesh] && !group->is_drawn);
    for (size_t i = 0; i < step->count; i++) {
        CHECK(batch[i].mesh == batch->mesh);
        CHECK(batch[i].solid == (step->collider != GW_COLLIDER_NONE));
    }
    group->objects++;
    CHECK(step->visible_from >= 0 && step->visible_to > step->visible_from);
    // A simpler form, for further off, repeats the instances of a finer one.
    group->instances += step->visible_from == 0 ? step->count : 0;
    group->colliders[step->collider]++;
}

static void carry_out(Host *host, const GwStep *step) {
    Group *group = find(host, step->kind == GW_STEP_OPEN ? 0 : step->group);
    switch (step->kind) {
    case GW_STEP_OPEN:
        *group = (Group){.id = step->group, .tile = step->tile, .model = step->model};
        group->is_horizon = step->is_horizon;
        break;
    case GW_STEP_MESH:
        group->has_mesh[step->first] = true;
        break;
    case GW_STEP_BATCH:
        add_batch(host, group, step);
        break;
    case GW_STEP_MARKER:
        group->markers++;
        break;
    case GW_STEP_MOVE:
        group->tile = step->tile;
        break;
    case GW_STEP_DESTROY_ONE:
        CHECK(!group->is_drawn);
        group->objects -= group->objects > 0;
        break;
    case GW_STEP_CLOSE:
        OK(gw_model_destroy(group->model));
        group->id = 0;
        break;
    default:
        group->is_drawn = step->kind == GW_STEP_SHOW;
    }
}

// Returns how many there were.
static size_t take_steps(Host *host) {
    size_t taken = 0;
    GwStep step;
    while (gw_schedule_next(host->schedule, &step) == GW_OK && step.kind != GW_STEP_NONE) {
        host->steps[step.kind]++;
        carry_out(host, &step);
        taken++;
    }
    return taken;
}

static size_t frame(Host *host, double milliseconds) {
    OK(gw_schedule_begin_frame(host->schedule, milliseconds));
    return take_steps(host);
}

static void finish(Host *host) {
    OK(gw_schedule_clear(host->schedule));
    frame(host, INFINITY);
    CHECK(count_groups(host, false) == 0);
    OK(gw_schedule_destroy(host->schedule));
    free(host);
}

static void show(Host *host, GwModel model, GwAbilities abilities) {
    GwModel arranged = 0;
    OK(gw_model_arrange(model, abilities, &arranged));
    OK(gw_schedule_show(host->schedule, arranged));
    OK(gw_model_destroy(arranged));
}

static void a_city_is_a_few_hundred_objects_with_or_without_instancing(void) {
    const char recipe[] = "{\"version\": 1}";
    GwLevel city = 0;
    GwModel model = 0;
    size_t instances = 0;
    FAILS(gw_level_build("moon", "", 0, "", NULL, NULL, &city), GW_ERROR_INVALID_ARGUMENT, "moon");
    OK(gw_level_build("city", recipe, strlen(recipe), "", NULL, NULL, &city));
    OK(gw_level_model(city, &model));
    OK(gw_level_destroy(city));
    OK(gw_model_instances(model, NULL, 0, &instances));
    CHECK(instances > 5000);

    Host *host = new_host();
    const Group *merged = &host->groups[0];
    FAILS(gw_schedule_show(host->schedule, model), GW_ERROR_INVALID_ARGUMENT, "not arranged");
    show(host, model, GW_ABILITY_NONE);
    frame(host, INFINITY);
    CHECK(merged->is_drawn && merged->markers == 1);
    CHECK(merged->objects < 1000 && merged->instances == merged->objects);

    const Group *instanced = &host->groups[1];
    show(host, model, GW_ABILITY_INSTANCING);
    CHECK(frame(host, 0) == 1 && frame(host, 0) == 1);
    CHECK(merged->is_drawn && count_groups(host, false) == 2);
    frame(host, INFINITY);
    CHECK(merged->id == 0 && instanced->is_drawn);
    CHECK(instanced->objects < 1000 && instanced->instances == instances);
    for (GwCollider kind = GW_COLLIDER_NONE; kind <= GW_COLLIDER_TRIANGLES; kind++) {
        CHECK(instanced->colliders[kind] > 0);
    }
    OK(gw_model_destroy(model));
    finish(host);
}

static void settle(Host *host, GwWorld world) {
    GwWorldStats stats = {.waiting = 1};
    size_t taken = 0;
    for (int count = 0; count < 60000 && stats.waiting + taken > 0; count++) {
        OK(gw_world_feed(world));
        taken = frame(host, 2);
        OK(gw_world_stats(world, &stats, sizeof stats));
        pause_briefly();
    }
    CHECK(stats.waiting == 0 && count_groups(host, true) == stats.loaded);
    CHECK(count_groups(host, false) == stats.loaded);
}

static void a_worlds_tiles_come_move_and_go_as_steps(void) {
    // Round the middle of a tile, it is near and its four neighbours are far.
    const char recipe[] =
        "{\"version\": 1, \"land\": {\"towns\": 1}, \"streaming\": "
        "{\"near_radius\": 50, \"far_radius\": 150, \"hysteresis\": 0, \"horizon\": 0}}";
    Host *host = new_host();
    GwWorld world = 0;
    uint32_t is_solid = 1;
    OK(gw_world_create(recipe, strlen(recipe), "", NULL, NULL, &world));
    FAILS(gw_world_feed(world), GW_ERROR_INVALID_ARGUMENT, "schedule");
    OK(gw_world_set_schedule(world, host->schedule, GW_ABILITY_INSTANCING));
    OK(gw_world_set_focus(world, &(GwPoint){128, 128}, 1));
    OK(gw_world_is_solid_at(world, 128, 128, NULL, 0, &is_solid));
    CHECK(!is_solid);
    settle(host, world);
    OK(gw_world_is_solid_at(world, 128, 128, NULL, 0, &is_solid));
    CHECK(is_solid && host->steps[GW_STEP_SHOW] == 5);
    for (const Group *group = host->groups; group < host->groups + 5; group++) {
        const bool is_home = group->tile.column == 0 && group->tile.row == 0;
        CHECK((group->colliders[GW_COLLIDER_TRIANGLES] > 0) == is_home);
    }

    int32_t index = -1;
    GwLot lot;
    GwPoint point = {0};
    for (int i = 0; i < 64 * 64 && index < 0; i++) {
        point = (GwPoint){i % 64 * 4, i >> 6 << 2};
        OK(gw_world_lot_at(world, point.x, point.z, &lot, &index));
    }
    CHECK(index >= 0 && hypot(lot.entrance.x - point.x, lot.entrance.z - point.z) < 40);

    OK(gw_world_set_origin(world, 1000, 0));
    CHECK(take_steps(host) == 5 && host->steps[GW_STEP_MOVE] == 5);
    CHECK(host->groups[0].tile.position.x == host->groups[0].tile.column * 256 - 1000);

    // Two tiles change their detail, three go and three come.
    OK(gw_world_set_focus(world, &(GwPoint){384 - 1000, 128}, 1));
    settle(host, world);
    CHECK(host->steps[GW_STEP_GONE] == 3 && host->steps[GW_STEP_HIDE] == 2);
    OK(gw_world_destroy(world));
    finish(host);
}

static void the_horizon_is_a_group_that_is_no_tile_and_is_not_solid(void) {
    const char recipe[] =
        "{\"version\": 1, \"streaming\": {\"near_radius\": 1, \"far_radius\": 1}}";
    Host *host = new_host();
    GwWorld world = 0;
    OK(gw_world_create(recipe, strlen(recipe), "", NULL, NULL, &world));
    OK(gw_world_set_schedule(world, host->schedule, GW_ABILITY_NONE));
    OK(gw_world_set_focus(world, &(GwPoint){128, 128}, 1));
    settle(host, world);
    const Group *horizon = &host->groups[1];
    CHECK(count_groups(host, true) == 1 && horizon->is_horizon && horizon->is_drawn);
    CHECK(horizon->objects == 1 && horizon->colliders[GW_COLLIDER_NONE] == 1);
    OK(gw_world_destroy(world));
    finish(host);
}

void step_tests(void) {
    RUN(the_horizon_is_a_group_that_is_no_tile_and_is_not_solid);
    RUN(a_city_is_a_few_hundred_objects_with_or_without_instancing);
    RUN(a_worlds_tiles_come_move_and_go_as_steps);
}
