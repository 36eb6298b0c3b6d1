// A host's own models and materials.
#include "lists.h"

#include <math.h>

enum { MAX_JSON = 16384, MAX_ITEMS = 16384, HOUSE = 7, LAMP = 9 };

static const char town[] = "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}}";

static const GwKitEntry house = {.name = "my \"house\"",
                                 .min = {-5, 0, -4},
                                 .max = {5, 6, 4},
                                 .scale = 1,
                                 .weight = 1,
                                 .key = HOUSE,
                                 .list = GW_KIT_LIST_BUILDINGS,
                                 .kit_use = GW_KIT_MESHES};
static const GwKitEntry lamp = {.name = "lamp",
                                .max = {0.1, 2, 0.1},
                                .scale = 2,
                                .weight = 1,
                                .key = LAMP,
                                .list = GW_KIT_LIST_FURNITURE,
                                .kit_use = GW_KIT_WHOLE};

static GwStatus build(const GwKitEntry *entries, size_t count, const char *material, GwCity *city) {
    static char json[MAX_JSON];
    size_t length = 0;
    const GwStatus added = gw_recipe_add_art("city", town, strlen(town), entries, count, &material,
                                             material != NULL, json, MAX_JSON, &length);
    CHECK(length <= MAX_JSON);
    return added != GW_OK ? added : gw_level_build("city", json, length, "", NULL, NULL, city);
}

static void steps_ask_for_the_hosts_models_by_their_keys(void) {
    static GwLotInfo infos[MAX_ITEMS];
    GwCity city = 0;
    GwPlan plan = 0;
    size_t lots = 0;
    OK(build((GwKitEntry[]){house, lamp}, 2, NULL, &city));
    OK(gw_city_plan(city, &plan));
    OK(gw_plan_lot_infos(plan, infos, MAX_ITEMS, &lots));
    CHECK(lots > 20);
    for (size_t i = 0; i < lots; i++) {
        CHECK(strcmp(infos[i].model, house.name) == 0);
    }
    OK(gw_plan_destroy(plan));

    GwModel model = 0;
    GwModel arranged = 0;
    GwSchedule schedule = 0;
    OK(gw_city_model(city, &model));
    OK(gw_model_arrange(model, GW_ABILITY_INSTANCING, &arranged));
    OK(gw_schedule_create(&schedule));
    OK(gw_schedule_show(schedule, arranged));
    OK(gw_schedule_begin_frame(schedule, INFINITY));
    size_t houses = 0;
    size_t lamps = 0;
    GwStep step;
    while (gw_schedule_next(schedule, &step) == GW_OK && step.kind != GW_STEP_NONE) {
        CHECK(step.model == 0 || gw_model_destroy(step.model) == GW_OK);
        if (step.kind == GW_STEP_BATCH && step.kit_use == GW_KIT_MESHES) {
            CHECK(step.kit_key == HOUSE && step.collider == GW_COLLIDER_BOX);
            CHECK(isinf(step.visible_to) && step.casts_shadow);
            houses += step.count;
        } else if (step.kind == GW_STEP_BATCH && step.kit_use == GW_KIT_WHOLE) {
            CHECK(step.kit_key == LAMP && step.collider == GW_COLLIDER_NONE && step.count == 1);
            lamps++;
        }
    }
    CHECK(houses == lots && lamps > 10);
    OK(gw_schedule_destroy(schedule));
    OK(gw_model_destroy(arranged));
    OK(gw_model_destroy(model));
    OK(gw_city_destroy(city));
}

static void materials_have_slots_and_a_named_one_has_uvs(void) {
    static GwModelMesh meshes[MAX_ITEMS];
    GwModelMaterial materials[64];
    GwMaterialSlot slots[64];
    GwCity city = 0;
    GwModel model = 0;
    size_t count = 0;
    OK(build(NULL, 0, "plaster", &city));
    OK(gw_city_model(city, &model));
    OK(gw_model_materials(model, materials, 64, &count));
    OK(gw_model_material_slots(model, slots, 64, &count));
    CHECK_LIST(GwMaterialSlot, SAME_VALUE, gw_model_material_slots, model);
    OK(gw_model_meshes(model, meshes, MAX_ITEMS, &count));
    size_t in_slot[GW_SLOT_PAVEMENT + 1] = {0};
    size_t plastered = 0;
    for (size_t i = 0; i < count; i++) {
        const GwMaterialSlot slot = slots[meshes[i].material];
        const char *name = materials[meshes[i].material].name;
        const bool is_plaster = strcmp(name, "plaster") == 0;
        size_t weights = 0;
        OK(gw_model_vertices(model, i, GW_ATTRIBUTE_BLEND, NULL, 0, &weights));
        CHECK(weights == (slot == GW_SLOT_TERRAIN ? 4 * meshes[i].vertex_count : 0));
        CHECK(meshes[i].has_uvs || (slot == GW_SLOT_NONE && !is_plaster));
        CHECK(slot == GW_SLOT_NONE || strcmp(name, "marking") != 0);
        in_slot[slot]++;
        plastered += is_plaster;
    }
    CHECK(plastered && in_slot[GW_SLOT_TERRAIN] && in_slot[GW_SLOT_ROAD] &&
          in_slot[GW_SLOT_PAVEMENT]);
    OK(gw_model_destroy(model));
    OK(gw_city_destroy(city));
}

static void bad_art_is_named(void) {
    GwCity city = 0;
    GwKitEntry entry = house;
    size_t length = 0;
    FAILS(build(NULL, 0, "marble", &city), GW_ERROR_RECIPE, "marble");
    entry.scale = 30;
    FAILS(build(&entry, 1, NULL, &city), GW_ERROR_RECIPE, "kit.buildings[0] (my \"house\")");
    entry.scale = NAN;
    FAILS(build(&entry, 1, NULL, &city), GW_ERROR_RECIPE, "house");
    entry.zones = 128;
    FAILS(build(&entry, 1, NULL, &city), GW_ERROR_INVALID_ARGUMENT, "zones is 128");
    entry.kit_use = GW_KIT_NONE;
    FAILS(build(&entry, 1, NULL, &city), GW_ERROR_INVALID_ARGUMENT, "kit_use is 0");
    entry.list = 3;
    FAILS(build(&entry, 1, NULL, &city), GW_ERROR_INVALID_ARGUMENT, "list is 3");
    FAILS(gw_recipe_add_art("moon", "{}", 2, &house, 1, NULL, 0, NULL, 0, &length),
          GW_ERROR_INVALID_ARGUMENT, "moon");
    FAILS(gw_recipe_add_art("world", town, strlen(town), &house, 1, NULL, 0, NULL, 0, &length),
          GW_ERROR_RECIPE, "width");
}

static void a_zone_with_no_building_is_only_a_warning(void) {
    GwKitEntry entry = house;
    GwCity city = 0;
    GwProblem problem = {"", ""};
    GwProblemInfo info = {0};
    size_t count = 0;
    entry.zones = GW_ZONE_WORKS | GW_ZONE_COUNTRY;
    OK(build(&entry, 1, NULL, &city));
    OK(gw_level_problems(city, &problem, 1, &count));
    OK(gw_level_problem_infos(city, &info, 1, &count));
    CHECK(strcmp(problem.code, "kit_zone_empty") == 0 && info.is_warning && isnan(info.place.x));
    OK(gw_city_destroy(city));
}

void art_tests(void) {
    RUN(steps_ask_for_the_hosts_models_by_their_keys);
    RUN(materials_have_slots_and_a_named_one_has_uvs);
    RUN(bad_art_is_named);
    RUN(a_zone_with_no_building_is_only_a_warning);
}
