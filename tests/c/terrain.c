#include "level.h"
#include "lists.h"

#include <math.h>

static const float slope[] = {0, 1, 4, 2, 7, 3};

static GwHeightfield slope_at(GwVec3 offset) {
    GwHeightfield field = 0;
    GwHeightfield moved = 0;
    OK(gw_heightfield_create(slope, 6, 3, 2, &field));
    OK(gw_heightfield_translated(field, &offset, &moved));
    OK(gw_heightfield_destroy(field));
    return moved;
}

static double height(GwHeightfield field, double x, double z) {
    double y = -99;
    OK(gw_heightfield_height_at(field, x, z, &y));
    return y;
}

static void a_field_tells_its_place_and_its_heights(void) {
    const GwHeightfield field = slope_at((GwVec3){10, 100, -20});
    GwHeightfieldInfo info;
    OK(gw_heightfield_info(field, &info, sizeof info));
    CHECK(info.columns == 3 && info.rows == 2 && info.cell_size == 2);
    CHECK(info.area.min_x == 10 && info.area.max_x == 14);
    CHECK(info.area.min_z == -20 && info.area.max_z == -18);
    CHECK(info.min_y == 100 && info.max_y == 107);
    CHECK(height(field, 11, -19) == 101.5 && height(field, 14, -18) == 103);
    CHECK(isnan(height(field, 9, -19)) && isnan(height(field, NAN, -19)));

    float heights[6];
    size_t count = 0;
    OK(gw_heightfield_heights(field, heights, 6, &count));
    CHECK(count == 6 && heights[2] == 104 && heights[3] == 102);
    OK(gw_heightfield_resample(field, 2, 3, heights, 6, &count));
    CHECK(count == 6 && heights[1] == 104 && heights[2] == 101 && heights[5] == 103);
    CHECK_LIST(float, SAME_VALUE, gw_heightfield_heights, field);
    CHECK_LIST(float, SAME_VALUE, gw_heightfield_resample, field, 5, 4);
    OK(gw_heightfield_destroy(field));
}

static void a_heightmap_is_read_once_nothing_is_unclear(void) {
    const char *path = "tests/files/levels.r16";
    GwHeightmapOptions options;
    GwHeightfield field = 0;
    size_t gaps = 9;
    OK(gw_heightmap_options_default(&options, sizeof options));
    FAILS(gw_heightfield_read("none.png", &options, NULL, &field), GW_ERROR_FILE, "none.png");
    FAILS(gw_heightfield_read(path, &options, NULL, &field), GW_ERROR_FILE, "width");
    options.width = 3;
    options.cell_size = 2;
    options.height_range_low = 10;
    FAILS(gw_heightfield_read(path, &options, NULL, &field), GW_ERROR_INVALID_ARGUMENT,
          "height_range");
    options.height_range_high = 15;
    options.no_data = 0;
    OK(gw_heightfield_read(path, &options, &gaps, &field));
    CHECK(gaps == 1 && fabs(height(field, 2, 2) - 14) < 1e-4);
    OK(gw_heightfield_destroy(field));

    options.pixel_format = "beige";
    FAILS(gw_heightfield_read(path, &options, NULL, &field), GW_ERROR_INVALID_ARGUMENT, "beige");
    options.struct_size = 4;
    FAILS(gw_heightfield_read(path, &options, NULL, &field), GW_ERROR_INVALID_ARGUMENT,
          "struct_size");
}

static void a_window_is_cut_from_a_map_in_degrees(void) {
    const char *path = "core/tests/terrain/elevation/degrees_unstated.tif";
    GwHeightmapOptions options;
    GwHeightfield field = 0;
    OK(gw_heightmap_options_default(&options, sizeof options));
    FAILS(gw_heightfield_read(path, &options, NULL, &field), GW_ERROR_FILE, "epsg");
    options.epsg = 4326;
    options.height_unit = 2;
    options.window_latitude = 60;
    options.window_longitude = 15;
    options.window_width = 124;
    options.window_depth = 62;
    OK(gw_heightfield_read(path, &options, NULL, &field));
    CHECK(fabs(height(field, 62, 31) - 1000) < 0.5 && isnan(height(field, 62, 70)));
    OK(gw_heightfield_destroy(field));
}

static void bad_heights_are_named(void) {
    const GwStatus bad = GW_ERROR_INVALID_ARGUMENT;
    GwHeightfield field = 0;
    size_t count = 0;
    FAILS(gw_heightfield_create(slope, 6, 0, 1, &field), bad, "at least 2");
    FAILS(gw_heightfield_create(slope, 5, 2, 1, &field), bad, "a multiple of 2");
    FAILS(gw_heightfield_create(slope, 6, 3, 0, &field), bad, "cell_size");
    FAILS(gw_heightfield_create(slope, SIZE_MAX, 3, 1, &field), bad, "heights");
    FAILS(gw_heightfield_create((const float[4]){NAN}, 4, 2, 1, &field), bad, "a height");
    CHECK(field == 0);
    field = slope_at((GwVec3){0, 0, 0});
    FAILS(gw_heightfield_resample(field, SIZE_MAX, 2, NULL, 0, &count), bad, "at most");
    FAILS(gw_heightfield_translated(field, &(GwVec3){INFINITY, 0, 0}, &field), bad, "origin");
    OK(gw_heightfield_destroy(field));
}

static void a_field_is_ground_until_it_is_removed(void) {
    Level level;
    level_open(&level, NULL);
    level_add(&level, (Slab){.name = "deck", .area = {13, 20, 14, 22}, .y = 30});
    level_fill(&level, (GwArea){10, 20, 14, 22});
    const GwHeightfield field = slope_at((GwVec3){10, 5, 20});
    OK(gw_ground_set_heightfield(level.ground, 900, field));
    OK(gw_heightfield_destroy(field));

    GwGroundHit surface;
    OK(gw_ground_at(level.ground, &level.rays, 11, 20.5, &surface));
    CHECK(fabs(surface.y - 6) < 0.01 && surface.collider == 900);
    OK(gw_ground_at(level.ground, &level.rays, 13.5, 21, &surface));
    CHECK(surface.y == 30);
    OK(gw_ground_remove_heightfield(level.ground, 900));
    OK(gw_ground_at(level.ground, &level.rays, 11, 20.5, &surface));
    CHECK(surface.y == 1);
    OK(gw_ground_destroy(level.ground));
}

static int32_t destroy_the_field(void *user, double done) {
    return done == 0 ? gw_heightfield_destroy(*(GwHeightfield *)user) : 0;
}

static void a_field_may_be_destroyed_while_it_is_meshed(void) {
    GwHeightfield field = slope_at((GwVec3){0, 0, 0});
    GwModel model = 0;
    GwModelMesh mesh;
    size_t count = 0;
    OK(gw_heightfield_to_model(field, destroy_the_field, &field, &model));
    OK(gw_model_meshes(model, &mesh, 1, &count));
    CHECK(count == 1 && mesh.triangle_count == 4);
    CHECK(gw_heightfield_destroy(field) == GW_ERROR_INVALID_HANDLE);
    OK(gw_model_destroy(model));
}

static void a_stale_null_or_wrong_handle_is_no_field(void) {
    Level level;
    level_open(&level, NULL);
    const GwHeightfield stale = slope_at((GwVec3){0, 0, 0});
    OK(gw_heightfield_destroy(stale));
    const GwHeightfield dead[] = {0, stale, level.ground};
    const GwStatus refused = GW_ERROR_INVALID_HANDLE;
    const char *kind = "GwHeightfield";
    GwHeightfieldInfo info;
    uint64_t made = 0;
    size_t count = 0;
    double y = 0;
    for (size_t i = 0; i < 3; i++) {
        FAILS(gw_heightfield_info(dead[i], &info, sizeof info), refused, kind);
        FAILS(gw_heightfield_height_at(dead[i], 0, 0, &y), refused, kind);
        FAILS(gw_heightfield_heights(dead[i], NULL, 0, &count), refused, kind);
        FAILS(gw_heightfield_resample(dead[i], 2, 2, NULL, 0, &count), refused, kind);
        FAILS(gw_heightfield_translated(dead[i], &(GwVec3){0, 0, 0}, &made), refused, kind);
        FAILS(gw_heightfield_to_model(dead[i], NULL, NULL, &made), refused, kind);
        FAILS(gw_ground_set_heightfield(level.ground, 1, dead[i]), refused, kind);
        FAILS(gw_heightfield_destroy(dead[i]), refused, kind);
    }
    FAILS(gw_ground_remove_heightfield(stale, 1), refused, "GwGround");
    OK(gw_ground_destroy(level.ground));
}

void terrain_tests(void) {
    RUN(a_field_tells_its_place_and_its_heights);
    RUN(a_heightmap_is_read_once_nothing_is_unclear);
    RUN(a_window_is_cut_from_a_map_in_degrees);
    RUN(bad_heights_are_named);
    RUN(a_field_is_ground_until_it_is_removed);
    RUN(a_field_may_be_destroyed_while_it_is_meshed);
    RUN(a_stale_null_or_wrong_handle_is_no_field);
}
