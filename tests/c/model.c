#include "lists.h"

#include <math.h>

#define SAME_MESH(a, b) ((a).vertex_count == (b).vertex_count)

static GwModel wedges(void) {
    GwModel model = 0;
    OK(gw_model_read("tests/files/wedges.gltf", &model));
    return model;
}

static bool is_at(GwVec3 point, double x, double y, double z) {
    return fabs(point.x - x) + fabs(point.y - y) + fabs(point.z - z) < 1e-5;
}

static void meshes_come_as_the_file_has_them(void) {
    const GwModel model = wedges();
    GwModelMesh meshes[2];
    float values[36];
    uint32_t indices[12];
    size_t count = 0;
    OK(gw_model_meshes(model, meshes, 2, &count));
    CHECK(count == 2 && meshes[0].vertex_count == 12 && meshes[0].triangle_count == 4);
    CHECK(meshes[0].convex && meshes[0].has_uvs && !meshes[0].has_colours);
    CHECK(!meshes[1].convex && !meshes[1].has_uvs && meshes[1].has_colours);
    CHECK(meshes[0].material == 0 && meshes[1].material == 1);

    OK(gw_model_vertices(model, 0, GW_ATTRIBUTE_POSITION, values, 36, &count));
    CHECK(count == 36 && values[4] == 2 && values[6] == 1 && values[35] == 3);
    OK(gw_model_vertices(model, 0, GW_ATTRIBUTE_NORMAL, values, 36, &count));
    CHECK(count == 36 && values[2] == -1);
    OK(gw_model_vertices(model, 0, GW_ATTRIBUTE_UV, values, 36, &count));
    CHECK(count == 24 && values[3] == 0.25);
    OK(gw_model_vertices(model, 1, GW_ATTRIBUTE_COLOUR, values, 36, &count));
    CHECK(count == 9 && values[4] == 0.375);
    OK(gw_model_vertices(model, 0, GW_ATTRIBUTE_COLOUR, values, 36, &count));
    CHECK(count == 0);
    OK(gw_model_indices(model, 0, indices, 12, &count));
    CHECK(count == 12 && indices[1] == 1 && indices[11] == 11);
    OK(gw_model_destroy(model));
}

static void materials_instances_and_markers_do_too(void) {
    const GwModel model = wedges();
    GwModelMaterial materials[2];
    GwModelInstance instances[5];
    GwMarker marker;
    uint8_t bytes[4];
    size_t count = 0;
    CHECK(gw_model_meshes(model, NULL, 0, &count) == GW_OK && count == 2);
    CHECK(gw_model_materials(model, NULL, 0, &count) == GW_OK && count == 2);
    CHECK(gw_model_instances(model, NULL, 0, &count) == GW_OK && count == 5);
    CHECK(gw_model_markers(model, NULL, 0, &count) == GW_OK && count == 1);

    OK(gw_model_materials(model, materials, 2, &count));
    CHECK(strcmp(materials[0].name, "brick") == 0 && materials[0].texture == GW_TEXTURE_PNG);
    CHECK(materials[0].colour.g == 0.25 && materials[0].flat_colour.g == 0.25);
    GwColour mean;
    OK(gw_model_texture_mean(model, 1, &mean));
    CHECK(mean.r == 1 && mean.g == 1 && mean.b == 1);
    FAILS(gw_model_texture_mean(model, 9, &mean), GW_ERROR_INVALID_ARGUMENT, "material");
    const GwColour flat = materials[1].flat_colour;
    CHECK(flat.r == 0.25 && flat.g == 0.125 && flat.b == 0.125 && materials[1].colour.b == 0.5);
    OK(gw_model_texture(model, 0, bytes, 4, &count));
    CHECK(memcmp(bytes, "\x89PNG", 4) == 0);
    OK(gw_model_texture(model, 1, bytes, 4, &count));
    CHECK(count == 0 && materials[1].texture == GW_TEXTURE_NONE);

    OK(gw_model_instances(model, instances, 5, &count));
    const GwQuat turn = instances[0].rotation;
    CHECK(strcmp(instances[0].name, "wedge-\xc3\xa9") == 0 && instances[0].solid);
    CHECK(is_at(instances[0].position, 10, 1, -20) && is_at(instances[0].scale, 2, 3, 4));
    CHECK(is_at((GwVec3){turn.x, turn.y, turn.z}, 0.1, 0.5, 0.7) && fabs(turn.w - 0.5) < 1e-6);
    CHECK(instances[2].mesh == 1 && !instances[2].solid && !instances[0].is_terrain);

    OK(gw_model_markers(model, &marker, 1, &count));
    CHECK(strcmp(marker.name, "spawn") == 0 && is_at(marker.position, 1, 2, 3));
    CHECK(fabs(marker.yaw - asin(0.5)) < 1e-6);

    uint32_t header[3];
    OK(gw_model_to_glb(model, (uint8_t *)header, sizeof header, &count));
    CHECK(memcmp(header, "glTF", 4) == 0 && header[2] == count);
    OK(gw_model_destroy(model));
}

static void every_short_buffer_gets_what_fits(void) {
    const GwModel model = wedges();
    CHECK_LIST(GwModelMesh, SAME_MESH, gw_model_meshes, model);
    CHECK_LIST(GwModelMaterial, SAME_NAME, gw_model_materials, model);
    CHECK_LIST(GwModelInstance, SAME_NAME, gw_model_instances, model);
    CHECK_LIST(GwMarker, SAME_NAME, gw_model_markers, model);
    for (GwVertexAttribute each = GW_ATTRIBUTE_POSITION; each <= GW_ATTRIBUTE_COLOUR; each++) {
        CHECK_LIST(float, SAME_VALUE, gw_model_vertices, model, each == GW_ATTRIBUTE_COLOUR, each);
    }
    CHECK_LIST(uint32_t, SAME_VALUE, gw_model_indices, model, 0);
    CHECK_LIST(uint8_t, SAME_VALUE, gw_model_texture, model, 0);
    CHECK_LIST(uint8_t, SAME_VALUE, gw_model_to_glb, model);
    OK(gw_model_destroy(model));
}

static void bad_indices_and_files_are_named(void) {
    GwModel model = wedges();
    const GwStatus bad = GW_ERROR_INVALID_ARGUMENT;
    size_t count = 77;
    FAILS(gw_model_indices(model, 2, NULL, 0, &count), bad, "mesh is 2, but must be below 2");
    FAILS(gw_model_vertices(model, SIZE_MAX, 0, NULL, 0, &count), bad, "mesh is");
    FAILS(gw_model_vertices(model, 0, 5, NULL, 0, &count), bad, "attribute is 5");
    FAILS(gw_model_texture(model, 2, NULL, 0, &count), bad, "material is 2");
    OK(gw_model_destroy(model));
    model = 0;
    FAILS(gw_model_read("tests/files/none.glb", &model), GW_ERROR_FILE, "none.glb");
    CHECK(gw_model_read("tests/files/brick.png", &model) == GW_ERROR_FILE);
    FAILS(gw_model_read(NULL, &model), bad, "path is null");
    CHECK(count == 77 && model == 0);
}

static void a_stale_null_or_wrong_handle_is_no_model(void) {
    const GwModel stale = wedges();
    OK(gw_model_destroy(stale));
    GwHeightfield field = 0;
    OK(gw_heightfield_create((const float[4]){0}, 4, 2, 1, &field));
    const GwModel dead[] = {0, stale, field};
    const GwStatus refused = GW_ERROR_INVALID_HANDLE;
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        FAILS(gw_model_meshes(dead[i], NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_vertices(dead[i], 0, 0, NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_indices(dead[i], 0, NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_materials(dead[i], NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_texture(dead[i], 0, NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_instances(dead[i], NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_markers(dead[i], NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_to_glb(dead[i], NULL, 0, &count), refused, "GwModel");
        FAILS(gw_model_destroy(dead[i]), refused, "GwModel");
    }
    OK(gw_heightfield_destroy(field));
}

static void a_texture_is_decoded_with_its_mipmaps(void) {
    GwModel model = 0;
    GwTextureSize size = {0};
    GwColour mean = {0};
    uint8_t bytes[4] = {0};
    size_t count = 0;
    OK(gw_model_read("tests/files/webp.gltf", &model));
    OK(gw_model_texture_size(model, 0, &size));
    OK(gw_model_texture_pixels(model, 0, bytes, 4, &count));
    CHECK(size.width == 8 && size.height == 8 && count == (size_t)4 * (64 + 16 + 4 + 1));
    CHECK(bytes[0] > 230 && bytes[2] < 25 && bytes[3] == 255);
    CHECK_LIST(uint8_t, SAME_VALUE, gw_model_texture_pixels, model, 0);
    OK(gw_model_texture_mean(model, 0, &mean));
    CHECK(mean.r > 0.45 && mean.r < 0.55 && mean.g < 0.01);
    FAILS(gw_model_texture_size(model, 9, &size), GW_ERROR_INVALID_ARGUMENT, "material");
    OK(gw_model_destroy(model));
}

void model_tests(void) {
    RUN(a_texture_is_decoded_with_its_mipmaps);
    RUN(meshes_come_as_the_file_has_them);
    RUN(materials_instances_and_markers_do_too);
    RUN(every_short_buffer_gets_what_fits);
    RUN(bad_indices_and_files_are_named);
    RUN(a_stale_null_or_wrong_handle_is_no_model);
}
