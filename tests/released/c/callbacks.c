// The services that call back, and the structs that may grow.
#include "check.h"

static int32_t ramp(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double y = rays[i].x * *(const double *)user;
        hits[i] = (GwHit){.kind = GW_HIT_GROUND, .y = y, .normal = {-1, 4, 0}, .collider = 7};
        CHECK(rays[i].top == 300 && rays[i].bottom == -100);
    }
    return 0;
}

static int32_t turn(void *user, GwSpawn *spawn) {
    (void)user;
    spawn->yaw += 1;
    return 0;
}

void use_ground(void) {
    FENCED(GwGroundSettings, settings);
    OK(gw_ground_settings_default(&settings.value, sizeof settings.value));
    CHECK(IS_WHOLE(settings) && settings.value.struct_size == sizeof settings.value);
    settings.value.ray_top = 300;
    settings.value.ray_length = 400;
    settings.value.spawn = (GwVec3){8, 0, 3};
    settings.value.spawn_yaw = 0.5;
    settings.value.invalidate_on = (const char *[]){"quake"};
    settings.value.invalidate_on_count = 1;
    GwGround ground = 0;
    OK(gw_ground_create(&settings.value, &ground));

    double slope = 0.25;
    FENCED(GwRays, rays);
    rays.value = (GwRays){sizeof(GwRays), &slope, ramp};
    GwGroundHit hit;
    OK(gw_ground_at(ground, &rays.value, 4, 2, &hit));
    CHECK(hit.answer == GW_ANSWER_GROUND && hit.y == 1 && hit.collider == 7 && hit.normal.x < 0);
    GwHeight heights[2];
    OK(gw_ground_y(ground, NULL, 6, 9, heights));
    OK(gw_ground_tick(ground, &rays.value));
    OK(gw_ground_y_many(ground, NULL, (GwPoint[]){{6, 9}, {900, 900}}, 2, heights));
    CHECK(is_near(heights[0].y, 1.5, 0.01) && heights[1].answer == GW_ANSWER_UNKNOWN);

    FENCED(GwGroundStats, stats);
    OK(gw_ground_stats(ground, &stats.value, sizeof stats.value));
    CHECK(IS_WHOLE(stats) && stats.value.calls == 4 && stats.value.exact == 2);
    GwSpawn spawn;
    OK(gw_ground_default_spawn(ground, &rays.value, turn, NULL, &spawn));
    CHECK(spawn.known && is_near(spawn.position.y, 2, 0.01) && spawn.yaw == 1.5);

    GwGroundEvent event;
    OK(gw_ground_publish(ground, "quake", NULL));
    do {
        OK(gw_ground_poll_event(ground, &event));
        CHECK(event.kind != GW_GROUND_EVENT_NONE);
    } while (event.kind != GW_GROUND_EVENT_CHANGED);
    // It has only rays and cannot ask for sampling, so it has no tiles to drop.
    CHECK(IS(event.text, "quake") && event.tiles == 0 && !event.has_area);
    OK(gw_ground_destroy(ground));
    CHECK(gw_ground_destroy(ground) == GW_ERROR_INVALID_HANDLE);
}

// A scene's id is its root's. The wolf is a mesh over a player, and the rock and the statue meshes.
enum { WOLF = 1, PLAYER, ROCK, STATUE, FUR = 40 };

typedef struct Scene {
    GwMaterial materials[STATUE + 1];
    GwNode destroyed;
    GwSurfaceMatch match;
} Scene;

static int32_t instantiate(void *user, uint64_t scene, GwNode *root) {
    (void)user;
    *root = scene;
    return 0;
}

static int32_t destroy(void *user, GwNode root) {
    ((Scene *)user)->destroyed = root;
    return 0;
}

static int32_t children(void *user, GwNode node, GwNode *found, size_t capacity, size_t *count) {
    (void)user;
    *count = node == WOLF;
    if (node == WOLF && capacity > 0) {
        found[0] = PLAYER;
    }
    return 0;
}

static int32_t roles(void *user, GwNode node, GwRoles *found) {
    (void)user;
    *found = node == PLAYER ? GW_ROLE_PLAYER : GW_ROLE_SPATIAL | GW_ROLE_MESH;
    return 0;
}

static int32_t surface_count(void *user, GwNode mesh, uint32_t *count) {
    (void)user, (void)mesh;
    *count = 1;
    return 0;
}

static int32_t material(void *user, GwNode mesh, uint32_t surface, GwMaterial *found) {
    *found = ((Scene *)user)->materials[mesh];
    return surface != 0;
}

static int32_t set_material(void *user, GwNode mesh, uint32_t surface, GwMaterial given) {
    ((Scene *)user)->materials[mesh] = given;
    return surface != 0;
}

static int32_t report(void *user, const GwSurfaceMatch *line) {
    ((Scene *)user)->match = *line;
    return 0;
}

void use_finalizer(void) {
    Scene scene = {.materials = {[STATUE] = FUR}};
    FENCED(GwNodes, nodes);
    nodes.value = (GwNodes){sizeof(GwNodes), &scene,   instantiate,  destroy, children, roles,
                            surface_count,   material, set_material, NULL,    NULL,     NULL};
    GwVerdict verdict;
    OK(gw_finalize_scene(&nodes.value, WOLF, STATUE, 0, report, &verdict));
    CHECK(verdict.root == WOLF && verdict.player_count == 1 && scene.materials[WOLF] == FUR);
    CHECK(scene.match.source_mesh == STATUE && scene.match.matched_by == GW_MATCHED_POSITION);
    OK(gw_finalize_candidate(&nodes.value, ROCK, 0, &verdict));
    CHECK(verdict.rejection == GW_REJECTION_NO_PLAYER && scene.destroyed == ROCK);

    GwAnimatedSceneCache cache = 0;
    GwNode prototype = 0;
    uint32_t is_static = 1;
    OK(gw_animated_scene_cache_create(4, &cache));
    OK(gw_animated_scene_cache_store(cache, &nodes.value, 9, WOLF));
    OK(gw_animated_scene_cache_prototype(cache, 9, &prototype, &is_static));
    OK(gw_animated_scene_cache_destroy(cache, &nodes.value));
    CHECK(prototype == WOLF && !is_static && scene.destroyed == WOLF);
}
