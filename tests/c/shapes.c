#include "check.h"
#include "level.h"

#include <math.h>

static const GwArea ONE_TILE = {1, 1, 2, 2};

// A level whose one body is this shape, and whose callback for reading returns this.
static GwShape lone_shape;
static int32_t read_result;

static int32_t read_lone(void *user, uint64_t body, const GwArea *area, const GwShape **shapes,
                         size_t *count) {
    (void)user, (void)body, (void)area;
    *shapes = &lone_shape;
    *count = 1;
    return read_result;
}

static void open_with(Level *level, GwShapeKind kind, GwGeometry geometry) {
    level_open(level, NULL);
    level->shapes.read = read_lone;
    read_result = 0;
    lone_shape = (GwShape){.collider = 5,
                           .origin = {4, 10, 4},
                           .axis_x = {1, 0, 0},
                           .axis_y = {0, 1, 0},
                           .axis_z = {0, 0, 1},
                           .half_size = {1, 3, 1},
                           .radius = 1,
                           .half_height = 2,
                           .geometry = geometry,
                           .kind = kind};
}

// The cached height over the shape's own (0.6, 0), counted from its origin.
static double height_of(GwShapeKind kind, GwGeometry geometry, GwSides sides) {
    Level level;
    open_with(&level, kind, geometry);
    lone_shape.sides = sides;
    level_fill(&level, ONE_TILE);
    GwHeight height;
    OK(gw_ground_y(level.ground, NULL, 4.6, 4.001, &height));
    CHECK(height.answer != GW_ANSWER_UNKNOWN);
    OK(gw_ground_destroy(level.ground));
    return round((height.y - 10) * 100) / 100;
}

static void each_kind_of_shape_has_its_top(void) {
    CHECK(height_of(GW_SHAPE_BOX, 0, GW_SIDES_FRONT) == 3);
    CHECK(height_of(GW_SHAPE_SPHERE, 0, GW_SIDES_FRONT) == 0.8);
    CHECK(height_of(GW_SHAPE_CAPSULE, 0, GW_SIDES_FRONT) == 2.8);
    CHECK(height_of(GW_SHAPE_CYLINDER, 0, GW_SIDES_FRONT) == 2);
    CHECK(height_of(GW_SHAPE_PLANE, 0, GW_SIDES_FRONT) == 0);
    CHECK(isnan(height_of(GW_SHAPE_PLANE, 0, GW_SIDES_BACK)));

    const float corners[] = {0, 0, -1, 0, 0, 1, 2, 2, 0, 0, -5, 0};
    GwGeometry geometry[5];
    OK(gw_geometry_create_mesh(corners, 3, (uint32_t[]){0, 2, 1}, 1, &geometry[0]));
    CHECK(isnan(height_of(GW_SHAPE_GEOMETRY, geometry[0], GW_SIDES_FRONT)));
    CHECK(height_of(GW_SHAPE_GEOMETRY, geometry[0], GW_SIDES_BOTH) == 0.6);
    OK(gw_geometry_create_hull(corners, 4, &geometry[1]));
    CHECK(height_of(GW_SHAPE_GEOMETRY, geometry[1], GW_SIDES_FRONT) == 0.6);

    const float heights[] = {0, 0, 0, 100};
    OK(gw_geometry_create_heightmap(heights, 2, 2, GW_DIAGONAL_ANTI, NULL, &geometry[2]));
    OK(gw_geometry_create_heightmap(heights, 2, 2, GW_DIAGONAL_MAIN, NULL, &geometry[3]));
    OK(gw_geometry_create_heightmap(heights, 2, 2, GW_DIAGONAL_MAIN, (uint8_t[]){1}, &geometry[4]));
    CHECK(height_of(GW_SHAPE_GEOMETRY, geometry[2], GW_SIDES_FRONT) == 0);
    CHECK(height_of(GW_SHAPE_GEOMETRY, geometry[3], GW_SIDES_FRONT) == 0.1);
    CHECK(isnan(height_of(GW_SHAPE_GEOMETRY, geometry[4], GW_SIDES_FRONT)));
    for (size_t i = 0; i < 5; i++) {
        OK(gw_geometry_destroy(geometry[i]));
    }
}

static void an_unreadable_shape_casts_and_is_named_once(void) {
    Level level;
    open_with(&level, GW_SHAPE_UNREADABLE, 0);
    level_fill(&level, ONE_TILE);
    GwHeight height;
    OK(gw_ground_y(level.ground, &level.rays, 4, 4, &height));
    CHECK(height.y == 1 && stats_of(&level).exact == 1);
    uint64_t collider = 0;
    uint32_t found = 0;
    OK(gw_ground_next_unreadable(level.ground, &collider, &found));
    CHECK(found && collider == 5);
    OK(gw_ground_next_unreadable(level.ground, &collider, &found));
    CHECK(!found);
    OK(gw_ground_destroy(level.ground));
}

static void a_shape_that_cannot_be_taken_fails_the_tick_and_loses_nothing(void) {
    Level level;
    open_with(&level, GW_SHAPE_GEOMETRY, 0);
    const GwStatus bad = GW_ERROR_INVALID_ARGUMENT;
    OK(gw_ground_prefetch(level.ground, &ONE_TILE, NULL));
    FAILS(gw_ground_read_shapes(level.ground, &level.shapes, NULL), GW_ERROR_INVALID_HANDLE,
          "GwGeometry");
    lone_shape.kind = 99;
    FAILS(gw_ground_read_shapes(level.ground, &level.shapes, NULL), bad, "kind is 99");
    lone_shape.kind = GW_SHAPE_PLANE;
    read_result = 7;
    FAILS(gw_ground_read_shapes(level.ground, &level.shapes, NULL), GW_ERROR_CALLBACK,
          "returned 7");
    read_result = GW_SHAPES_LATER;
    OK(gw_ground_read_shapes(level.ground, &level.shapes, NULL));
    FAILS(gw_ground_tick_with_shapes(level.ground, NULL, NULL), bad, "shapes is null");
    CHECK(stats_of(&level).queued == 1);
    read_result = 0;
    level_fill(&level, ONE_TILE);
    CHECK(stats_of(&level).tiles == 1);
    OK(gw_ground_destroy(level.ground));

    GwGeometry geometry = 0;
    const float zeros[9] = {0};
    FAILS(gw_geometry_create_mesh(zeros, 3, (uint32_t[]){0, 1, 3}, 1, &geometry), bad,
          "index is 3");
    FAILS(gw_geometry_create_heightmap(zeros, 1, 9, GW_DIAGONAL_ANTI, NULL, &geometry), bad,
          "heightmap");
    FAILS(gw_geometry_create_heightmap(zeros, 3, 3, 2, NULL, &geometry), bad, "diagonal");
}

static void a_model_is_ground_for_a_host_with_no_colliders(void) {
    GwHeightfield field = 0;
    GwModel model = 0;
    OK(gw_heightfield_create((float[]){2, 2, 2, 2}, 4, 2, 8, &field));
    OK(gw_heightfield_to_model(field, NULL, NULL, &model));
    Level level;
    level_open(&level, NULL);
    level.shapes = (GwShapes){.struct_size = sizeof(GwShapes)};
    OK(gw_ground_set_model(level.ground, 77, model, &(GwVec3){0, 3, 0}));
    OK(gw_model_destroy(model));
    OK(gw_heightfield_destroy(field));
    level_fill(&level, ONE_TILE);
    GwGroundHit hit;
    OK(gw_ground_at(level.ground, NULL, 3, 3, &hit));
    CHECK(hit.y == 5 && hit.collider == 77);
    OK(gw_ground_remove_model(level.ground, 77));
    level_fill(&level, ONE_TILE);
    OK(gw_ground_at(level.ground, NULL, 3, 3, &hit));
    CHECK(hit.answer == GW_ANSWER_NO_GROUND);
    OK(gw_ground_destroy(level.ground));
}

void shape_tests(void) {
    RUN(each_kind_of_shape_has_its_top);
    RUN(an_unreadable_shape_casts_and_is_named_once);
    RUN(a_shape_that_cannot_be_taken_fails_the_tick_and_loses_nothing);
    RUN(a_model_is_ground_for_a_host_with_no_colliders);
}
