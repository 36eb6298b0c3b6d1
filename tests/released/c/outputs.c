// What the first release wrote: heightmaps, a city's plan and a site's model.
#include "check.h"

#include <stdio.h>
#include <string.h>

// Each holds 5 by 6 samples, 16 m apart, that rise by 2 m along a row and 0.25 m from row to row.
static void open_heightmap(const char *path, const GwHeightmapOptions *options) {
    GwHeightfield field = 0;
    GwHeightfieldInfo info;
    float heights[6][5];
    size_t count = 0;
    check(gw_heightfield_read(path, options, NULL, &field) == GW_OK, "it opens", path, 0);
    OK(gw_heightfield_info(field, &info, sizeof info));
    CHECK(info.columns == 5 && info.rows == 6 && info.cell_size == 16);
    OK(gw_heightfield_heights(field, heights[0], 30, &count));
    for (int row = 0; row < 6; row++) {
        for (int column = 0; column < 5; column++) {
            check(is_near(heights[row][column], 2 * column + 0.25 * row, 2e-4), "a height", path,
                  0);
        }
    }
    OK(gw_heightfield_destroy(field));
}

// Only the PNG has anything of Groundwork's own, and so a version. The rest are others' formats.
static void open_heightmaps(void) {
    GwHeightfield field = 0;
    FENCED(GwHeightmapOptions, options);
    OK(gw_heightmap_options_default(&options.value, sizeof options.value));
    CHECK(IS_WHOLE(options));
    open_heightmap(STORED "ramp.png", &options.value);
    open_heightmap(STORED "ramp.asc", &options.value);
    options.value.cell_size = 16;
    FAILS(gw_heightfield_read(STORED "newer/ramp.png", &options.value, NULL, &field), GW_ERROR_FILE,
          "height_range");
    open_heightmap(STORED "ramp.exr", &options.value);
    open_heightmap(STORED "ramp.tif", &options.value);
    options.value.width = 5;
    open_heightmap(STORED "ramp.r32", &options.value);
    options.value.height_range_low = 0;
    options.value.height_range_high = 9.25;
    open_heightmap(STORED "ramp.r16", &options.value);
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

static void open_plan(void) {
    GwPlan plan = 0;
    Bytes file = read_as_newer(STORED "city.json", "\"version\":1");
    FAILS(gw_plan_from_json(file.data, file.length, &plan), GW_ERROR_RECIPE, "version is 2");
    file = read_file(STORED "city.json");
    OK(gw_plan_from_json(file.data, file.length, &plan));

    GwLot lots[22];
    size_t count = 0;
    int32_t index = -1;
    CHECK(gw_plan_lots(plan, lots, 22, &count) == GW_OK && count == 22);
    CHECK(is_near(lots[0].front_start.x, -32.41764, 1e-4) && lots[0].height == 16);
    CHECK(is_near(lots[21].back_start.z, 19.42017, 1e-4) && is_near(lots[21].y, -8.27114, 1e-4));
    CHECK(is_near(lots[21].entrance.x, 28.24304, 1e-4) && !lots[21].shoreline);
    CHECK(gw_plan_lot_at(plan, 40, 12, &index) == GW_OK && index == 21);
    GwVec3 first;
    const GwPoint from = {-36.71807, -29.88271};
    OK(gw_plan_route(plan, &from, &(GwPoint){31.5, -1.6}, &first, 1, &count));
    CHECK(count > 5 && is_near(first.y, -7.25099, 1e-3));

    static char json[1 << 18];
    OK(gw_plan_to_json(plan, json, sizeof json - 1, &count));
    // Later releases write more after the lots, such as streets, which have classes too.
    *strstr(json, "\"lots\"") = 0;
    CHECK(count_of(json, "\"class\"") == 41 && count_of(json, "\"outline\"") == 2);
    CHECK(count_of(json, "\"minor\"") == count_of(file.data, "\"minor\""));
    OK(gw_plan_destroy(plan));
}

// A GLB has glTF's version. Its extras only ever gain keys, which an older reader passes over.
static void open_model(const char *scratch_folder) {
    GwModel model = 0;
    char path[4096];
    const Bytes newer = read_as_newer(STORED "site.glb", "glTF\2");
    snprintf(path, sizeof path, "%s/newer.glb", scratch_folder);
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL && fwrite(newer.data, 1, newer.length, file) > 0 && fclose(file) == 0);
    FAILS(gw_model_read(path, &model), GW_ERROR_FILE, "version is 3");
    OK(gw_model_read(STORED "site.glb", &model));

    GwModelMesh meshes[32];
    GwMarker markers[2];
    size_t count = 0;
    size_t triangles = 0;
    CHECK(gw_model_instances(model, NULL, 0, &count) == GW_OK && count == 21);
    CHECK(gw_model_meshes(model, meshes, 32, &count) == GW_OK && count == 12);
    for (size_t i = 0; i < count; i++) {
        triangles += meshes[i].triangle_count;
    }
    const GwModelInstance crate = instance_named(model, "crate");
    const GwModelInstance terrain = instance_named(model, "terrain_0_0");
    CHECK(triangles == 2247 && crate.position.y == 9 && crate.position.z == -20);
    CHECK(crate.solid && terrain.solid && !instance_named(model, "terrain_sides").solid);
    CHECK(meshes[crate.mesh].convex && meshes[crate.mesh].has_uvs);
    CHECK(!meshes[terrain.mesh].convex && meshes[terrain.mesh].has_colours);
    const GwModelMaterial material = material_of(model, "crate");
    CHECK(material.colour.b == 0.125F && material.texture == GW_TEXTURE_PNG);
    CHECK(gw_model_markers(model, markers, 2, &count) == GW_OK && count == 2);
    CHECK(IS(markers[0].name, "spawn") && markers[0].position.y == 7);
    CHECK(IS(markers[1].name, "landmark") && is_near(markers[1].yaw, 0.2, 1e-6));
    OK(gw_model_destroy(model));
}

void open_outputs(const char *scratch_folder) {
    open_heightmaps();
    open_plan();
    open_model(scratch_folder);
}
