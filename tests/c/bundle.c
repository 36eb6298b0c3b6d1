#include "lists.h"

#include <math.h>
#include <stdio.h>

#define SAME_ISSUE(a, b) ((a).code == (b).code && (a).message == (b).message)
#define IS(text, expected) (strcmp(text, expected) == 0)

static const GwBundleInput hall = {.path = "tests/files/hall"};
static const GwBundleInput escaping = {.path = "tests/files/escaping"};

static GwBundleSettings strict(void) {
    GwBundleSettings settings;
    OK(gw_bundle_settings_default(&settings, sizeof settings));
    settings.strict = 1;
    return settings;
}

// Destroys the report, and says whether it had this issue and the verdict that goes with it.
static bool had(GwBundleReport report, const char *code, bool is_error) {
    GwBundleIssue issues[16];
    GwBundleStats stats = {0};
    size_t count = 0;
    bool found = false;
    OK(gw_bundle_report_issues(report, issues, 16, &count));
    for (size_t i = 0; i < count && i < 16; i++) {
        found |= IS(issues[i].code, code) && issues[i].is_error == is_error;
    }
    OK(gw_bundle_report_stats(report, &stats, sizeof stats));
    OK(gw_bundle_report_destroy(report));
    return found && stats.ok == !is_error;
}

static int32_t cancel(void *user, double done) {
    (void)user;
    return done > 0;
}

static void validation_reports_issues_and_sizes(void) {
    GwBundleReport report = 0;
    GwBundleStats stats = {0};
    GwBundleIssue issues[2];
    size_t count = 0;
    OK(gw_bundle_validate(&hall, NULL, NULL, NULL, &report));
    OK(gw_bundle_report_stats(report, &stats, sizeof stats));
    CHECK(stats.file_count == 2 && stats.main_asset_bytes > 0 &&
          stats.bundle_bytes > stats.main_asset_bytes);
    OK(gw_bundle_report_issues(report, issues, 2, &count));
    CHECK(count == 2 && IS(issues[1].path, "scene.json#/spawnPoints/1/position"));
    CHECK_LIST(GwBundleIssue, SAME_ISSUE, gw_bundle_report_issues, report);
    CHECK_LIST(char, SAME_VALUE, gw_bundle_report_to_json, report);
    CHECK(had(report, "spawn_point_without_floor", false));

    GwBundleSettings settings = strict();
    OK(gw_bundle_validate(&hall, &settings, NULL, NULL, &report));
    CHECK(had(report, "spawn_point_without_floor", true));
    settings.max_model_bytes = stats.main_asset_bytes - 1;
    OK(gw_bundle_validate(&hall, &settings, NULL, NULL, &report));
    CHECK(had(report, "scene_asset_too_large", true));
    OK(gw_bundle_validate(&(GwBundleInput){.path = "tests/none"}, NULL, NULL, NULL, &report));
    CHECK(had(report, "scene_bundle_input_not_found", true));
}

static void a_loaded_bundle_gives_its_manifest(void) {
    GwBundle bundle = 0;
    GwBundleInfo info;
    GwMarker spawns[2];
    GwBundleSeat seat;
    GwMediaSurface surface;
    GwBundleAttribution credit;
    char json[4096] = {0};
    size_t count = 0;
    OK(gw_bundle_load(&hall, NULL, NULL, NULL, NULL, &bundle));
    OK(gw_bundle_info(bundle, &info, sizeof info));
    CHECK(IS(info.scene_id, "hall") && IS(info.label, "Salle d'été"));
    CHECK(info.bounds.y == 3 && info.bounds.z == 8 && info.teleport_floor_y == 1);
    OK(gw_bundle_spawns(bundle, spawns, 2, &count));
    CHECK(spawns[0].position.z == 3 && spawns[0].yaw > 1.57 && IS(spawns[1].name, "void"));
    OK(gw_bundle_seats(bundle, &seat, 1, &count));
    CHECK(IS(seat.place.name, "stool") && IS(seat.label, "Stool") && seat.height == 0.5);
    OK(gw_bundle_media_surfaces(bundle, &surface, 1, &count));
    CHECK(surface.width == 4 && surface.pixel_height == 960 && surface.input_distance == 0.25);
    OK(gw_bundle_attributions(bundle, &credit, 1, &count));
    CHECK(IS(credit.license, "CC0-1.0") && IS(credit.changes, "Cut") && IS(credit.author_url, ""));

    // The struct and the JSON must fill in the same radius.
    OK(gw_bundle_manifest_json(bundle, json, sizeof json - 1, &count));
    const char *radius = strstr(json, "\"radius\":");
    CHECK(strstr(json, "calm") && radius && strtod(radius + 9, NULL) == seat.radius);
    CHECK_LIST(GwMarker, SAME_NAME, gw_bundle_spawns, bundle);
    CHECK_LIST(uint8_t, SAME_VALUE, gw_bundle_glb, bundle);
    OK(gw_bundle_destroy(bundle));
}

static void the_model_has_the_overrides_and_outlives_the_bundle(void) {
    GwBundle bundle = 0;
    GwBundleReport report = 0;
    GwModel model = 0;
    GwModelMaterial material;
    size_t count = 0;
    OK(gw_bundle_load(&hall, NULL, NULL, NULL, &report, &bundle));
    FAILS(gw_bundle_destroy(report), GW_ERROR_INVALID_HANDLE, "GwBundle");
    CHECK(had(report, "non_glb_scene_asset", false));
    OK(gw_bundle_model(bundle, &model));
    OK(gw_bundle_destroy(bundle));
    FAILS(gw_bundle_model(bundle, &model), GW_ERROR_INVALID_HANDLE, "GwBundle");
    OK(gw_model_materials(model, &material, 1, &count));
    CHECK(material.colour.r == 0.5F && material.colour.g == 0.25F);
    OK(gw_model_destroy(model));
}

static void an_escaping_model_is_only_a_warning_but_never_loads(void) {
    GwBundle bundle = 0;
    GwBundleReport report = 0;
    OK(gw_bundle_validate(&escaping, NULL, NULL, NULL, &report));
    CHECK(had(report, "unsafe_scene_model_uri", false));
    FAILS(gw_bundle_load(&escaping, NULL, NULL, NULL, &report, &bundle), GW_ERROR_REFUSED,
          "brick.png");
    CHECK(had(report, "unsafe_scene_model_uri", true) && bundle == 0);
}

static void bad_arguments_and_cancelling_give_no_results(void) {
    GwBundle bundle = 0;
    GwBundleReport report = 0;
    GwBundleSettings settings = strict();
    settings.max_entries = 0;
    const GwBundleInput both = {hall.path, (const uint8_t *)"PK", 2};
    FAILS(gw_bundle_load(&hall, &settings, NULL, NULL, &report, &bundle), GW_ERROR_INVALID_ARGUMENT,
          "max_entries");
    FAILS(gw_bundle_load(NULL, NULL, NULL, NULL, &report, &bundle), GW_ERROR_INVALID_ARGUMENT,
          "input is null");
    FAILS(gw_bundle_validate(&both, NULL, NULL, NULL, &report), GW_ERROR_INVALID_ARGUMENT,
          "zip_length");
    CHECK(gw_bundle_load(&hall, NULL, cancel, NULL, &report, &bundle) == GW_ERROR_CANCELLED);
    FAILS(gw_bundle_write(0, "none", "none", NULL, NULL, NULL, NULL, &report),
          GW_ERROR_INVALID_HANDLE, "GwModel");
    CHECK(report == 0 && bundle == 0);
}

static void a_written_zip_loads_strictly_from_memory_and_spares_other_files(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s/floor.zip", scratch_folder);
    GwModel model = 0;
    GwBundleReport report = 0;
    OK(gw_model_read("tests/files/hall/hall.gltf", &model));
    CHECK(gw_bundle_write(model, path, "Not Kebab", NULL, NULL, NULL, NULL, &report) ==
          GW_ERROR_REFUSED);
    CHECK(had(report, "invalid_scene_bundle_scene_id", true));
    OK(gw_bundle_write(model, path, "floor", "A \"floor\"", NULL, NULL, NULL, NULL));

    static uint8_t zip[1 << 20];
    FILE *file = fopen(path, "rb");
    const GwBundleInput input = {NULL, zip, file != NULL ? fread(zip, 1, sizeof zip, file) : 0};
    CHECK(file != NULL && fclose(file) == 0);
    const GwBundleSettings settings = strict();
    GwBundle bundle = 0;
    GwBundleInfo info = {.label = ""};
    GwMarker spawn = {0};
    size_t count = 0;
    OK(gw_bundle_load(&input, &settings, NULL, NULL, NULL, &bundle));
    OK(gw_bundle_info(bundle, &info, sizeof info));
    OK(gw_bundle_spawns(bundle, &spawn, 1, &count));
    CHECK(IS(info.label, "A \"floor\"") && info.bounds.x == 6 && info.teleport_floor_y == 1);
    CHECK(fabs(spawn.position.y - 1) < 0.1);
    CHECK(gw_bundle_preview(bundle, NULL, 0, &count) == GW_OK && count > 0);
    OK(gw_bundle_destroy(bundle));

    file = fopen(path, "wb");
    CHECK(file != NULL && fputs("someone's work", file) >= 0);
    CHECK(file != NULL && fclose(file) == 0);
    FAILS(gw_bundle_write(model, path, "floor", NULL, NULL, NULL, NULL, NULL), GW_ERROR_FILE,
          "in the way");
    OK(gw_model_destroy(model));
    CHECK(remove(path) == 0);
}

void bundle_tests(void) {
    RUN(validation_reports_issues_and_sizes);
    RUN(a_loaded_bundle_gives_its_manifest);
    RUN(the_model_has_the_overrides_and_outlives_the_bundle);
    RUN(an_escaping_model_is_only_a_warning_but_never_loads);
    RUN(bad_arguments_and_cancelling_give_no_results);
    RUN(a_written_zip_loads_strictly_from_memory_and_spares_other_files);
}
