#include "lists.h"

#include <math.h>
#include <stdio.h>

#define SAME_PROBLEM(a, b) ((a).code == (b).code && (a).message == (b).message)

static const char basin[] = "{\"version\": 1, \"landform\": \"basin\", \"size\": 70, \"seed\": 3}";

static GwStatus build(const char *recipe, const char *folder, GwSite *site) {
    return gw_site_build(recipe, strlen(recipe), folder, NULL, NULL, site);
}

static void a_scan_has_a_model_and_no_terrain(void) {
    const char *recipe = "{\"version\": 1, \"input\": \"frames/transforms.json\"}";
    GwLevel scan = 0;
    GwModel model = 0;
    GwHeightfield terrain = 1;
    GwMarker spawn;
    size_t count = 0;
    OK(gw_level_build("scan", recipe, strlen(recipe), "tests/files", NULL, NULL, &scan));
    OK(gw_level_terrain(scan, &terrain));
    OK(gw_level_model(scan, &model));
    OK(gw_model_markers(model, &spawn, 1, &count));
    CHECK(terrain == 0 && count == 1 && fabs(spawn.position.y) < 0.01);
    OK(gw_model_destroy(model));
    OK(gw_level_destroy(scan));
}

static void the_model_and_the_terrain_agree_and_outlive_the_site(void) {
    GwSite site = 0;
    GwModel model = 0;
    GwHeightfield terrain = 0;
    size_t count = 9;
    OK(build(basin, "", &site));
    OK(gw_site_problems(site, NULL, 0, &count));
    CHECK(count == 0);
    OK(gw_site_model(site, &model));
    OK(gw_site_terrain(site, &terrain));
    OK(gw_site_destroy(site));

    GwModelInstance chunk;
    GwMarker markers[2];
    float points[3 * 200];
    OK(gw_model_instances(model, &chunk, 1, &count));
    CHECK(strcmp(chunk.name, "terrain_0_0") == 0 && chunk.is_terrain && count > 10);
    OK(gw_model_vertices(model, chunk.mesh, GW_ATTRIBUTE_POSITION, points, 600, &count));
    for (size_t i = 0; i < 600; i += 3) {
        double y = NAN;
        OK(gw_heightfield_height_at(terrain, chunk.position.x + points[i] + 2e-4,
                                    chunk.position.z + points[i + 2] + 2e-4, &y));
        CHECK(fabs(y - points[i + 1]) < 0.002);
    }
    OK(gw_model_markers(model, markers, 2, &count));
    CHECK(strcmp(markers[0].name, "spawn") == 0 && strcmp(markers[1].name, "landmark") == 0);
    OK(gw_model_destroy(model));
    OK(gw_heightfield_destroy(terrain));
}

static void files_come_from_the_folder_and_problems_are_listed(void) {
    char recipe[1024] = {0};
    FILE *file = fopen("tests/files/site.json", "rb");
    CHECK(file != NULL && fread(recipe, 1, sizeof recipe - 1, file) > 0);
    CHECK(file != NULL && fclose(file) == 0);

    GwSite site = 0;
    FAILS(build(recipe, "tests", &site), GW_ERROR_RECIPE, "brick.png");
    OK(build(recipe, "tests/files", &site));
    GwProblem problem = {"", ""};
    size_t count = 0;
    OK(gw_site_problems(site, &problem, 1, &count));
    CHECK(strcmp(problem.code, "off_terrain") == 0 && strstr(problem.message, "stray") != NULL);
    CHECK_LIST(GwProblem, SAME_PROBLEM, gw_site_problems, site);
    OK(gw_site_destroy(site));
}

static void a_wrong_recipe_is_told_why(void) {
    const GwStatus wrong = GW_ERROR_RECIPE;
    GwSite site = 0;
    FAILS(build("{\"version\": 1, \"landform\": \"basin\", \"sead\": 3}", "", &site), wrong,
          "sead");
    FAILS(build("{\"version\": 1, \"landform\": \"basin\", \"size\": 5}", "", &site), wrong,
          "size");
    FAILS(build("{\"version\": 1, \"landform\": \"moon\"}", "", &site), wrong, "moon");
    CHECK(gw_site_build(basin, strlen(basin) - 1, "", NULL, NULL, &site) == wrong);
    CHECK(gw_site_build(NULL, 0, "", NULL, NULL, &site) == wrong);
    FAILS(build(basin, NULL, &site), GW_ERROR_INVALID_ARGUMENT, "folder is null");
    FAILS(build(basin, "", NULL), GW_ERROR_INVALID_ARGUMENT, "site is null");
    CHECK(site == 0);
}

typedef struct Watch {
    int calls;
    int cancel_at;
    double done;
} Watch;

static int32_t watch_progress(void *user, double done) {
    Watch *watch = user;
    CHECK(done >= watch->done && done <= 1);
    watch->done = done;
    return ++watch->calls == watch->cancel_at;
}

static void progress_rises_to_one_and_can_cancel_anywhere(void) {
    Watch whole = {0};
    GwSite site = 0;
    OK(gw_site_build(basin, strlen(basin), "", watch_progress, &whole, &site));
    CHECK(whole.done == 1 && whole.calls > 6);
    OK(gw_site_destroy(site));
    for (int step = 0; step <= 8; step++) {
        Watch watch = {.cancel_at = 1 + (whole.calls - 1) * step / 8};
        site = 0;
        FAILS(gw_site_build(basin, strlen(basin), "", watch_progress, &watch, &site),
              GW_ERROR_CANCELLED, "cancelled");
        CHECK(site == 0 && watch.calls == watch.cancel_at);
    }
}

static void a_stale_null_or_wrong_handle_is_no_site(void) {
    GwSite stale = 0;
    GwModel model = 0;
    OK(build(basin, "", &stale));
    OK(gw_site_model(stale, &model));
    OK(gw_site_destroy(stale));
    const GwSite dead[] = {0, stale, model};
    uint64_t made = 0;
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        FAILS(gw_site_model(dead[i], &made), GW_ERROR_INVALID_HANDLE, "GwSite");
        FAILS(gw_site_terrain(dead[i], &made), GW_ERROR_INVALID_HANDLE, "GwSite");
        FAILS(gw_site_problems(dead[i], NULL, 0, &count), GW_ERROR_INVALID_HANDLE, "GwSite");
        FAILS(gw_site_destroy(dead[i]), GW_ERROR_INVALID_HANDLE, "GwSite");
    }
    OK(gw_model_destroy(model));
}

void site_tests(void) {
    RUN(a_scan_has_a_model_and_no_terrain);
    RUN(the_model_and_the_terrain_agree_and_outlive_the_site);
    RUN(files_come_from_the_folder_and_problems_are_listed);
    RUN(a_wrong_recipe_is_told_why);
    RUN(progress_rises_to_one_and_can_cancel_anywhere);
    RUN(a_stale_null_or_wrong_handle_is_no_site);
}
