// A program as a user wrote it for the first release. To make it pass, change the wrapper.
#include <groundwork.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(condition) check(static_cast<bool>(condition), #condition, __LINE__)

using namespace groundwork;

namespace {

void check(bool held, const char *what, int line) {
    if (!held) {
        std::printf("line %d: %s (last error: %s)\n", line, what, gw_last_error());
        std::exit(1);
    }
}

bool is_near(double value, double expected) { return std::abs(value - expected) < 0.02; }

void use_ground() {
    auto level = [](const GwRay &) { return GwHit{2, {0, 1, 0}, 7, GW_HIT_GROUND, 0, 0}; };
    const GwRays table = rays(level);
    Result<Ground> made = Ground::create();
    Ground ground = std::move(made.value);
    GwGroundSettings settings = default_ground_settings();
    const char *const words[] = {"bush"};
    settings.sampling = 1; // The upgrade step for a host that has only rays.
    settings.ignore = settings.invalidate_on = words;
    settings.ignore_count = settings.invalidate_on_count = 1;
    CHECK(made.status == GW_OK && ground.configure(settings) == GW_OK && ground.handle() != 0);

    const GwPoint point{1, 1};
    GwHeight height{};
    CHECK(ground.ground_y(1, 1, &table).value.y == 2 && ground.tick(&table) == GW_OK);
    CHECK(ground.ground_y_many(&point, 1, &height) == GW_OK && height.y == 2);
    CHECK(ground.ground_y_below({1, 5, 1}).value.y == 2 && ground.cast(1, 1, &table).value.y == 2);
    CHECK(ground.ground_at(1, 1, &table).value.collider == 7 && ground.ignores("bush-1").value);
    CHECK(ground.world_bounds().value.extent > 0 && ground.inside({0, 0, 0}).value);
    CHECK(ground.nearest_road_point({1, 9, 1}, &table).value.y == 2);
    CHECK(ground.default_spawn(&table, [](GwSpawn &spawn) { spawn.yaw = 1; }).value.yaw == 1);
    CHECK(!ground.debug_squares(1, 1, 1).value.empty() && ground.stats().value.tiles == 1);
    CHECK(ground.invalidate(point, 1).value == 1 && ground.invalidate(GwArea{0, 0, 1, 1}));
    CHECK(ground.invalidate() && ground.publish("bush") && ground.enter_scene());
    CHECK(ground.poll_event().value.kind != GW_GROUND_EVENT_NONE);

    GwRay ray{};
    CHECK(ground.set_focus(&point, 1) == GW_OK && ground.prefetch({90, 90, 91, 91}).value == 1);
    CHECK(ground.tick() == GW_OK && ground.take_rays(&ray, 1).value == 1);
    const GwHit hit = level(ray);
    CHECK(ground.submit_ray(ray.ticket, resolve_hits(&hit, 1).value).value == 1);
    CHECK(ground.watch_collider(7, nullptr, 0) == GW_OK);
}

// Node 1 is a mesh over node 2, a player. Node 3 is a mesh with material 5.
struct Wolf : SceneHost {
    GwMaterial fur = 0;

    GwNode instantiate(uint64_t scene) override { return scene; }
    void destroy(GwNode) override {}
    std::vector<GwNode> children(GwNode node) override {
        return node == 1 ? std::vector<GwNode>{2} : std::vector<GwNode>{};
    }
    GwRoles roles(GwNode node) override {
        return node == 2 ? GW_ROLE_PLAYER : GW_ROLE_SPATIAL | GW_ROLE_MESH;
    }
    uint32_t surface_count(GwNode) override { return 1; }
    GwMaterial material(GwNode mesh, uint32_t) override { return mesh == 3 ? 5 : fur; }
    void set_material(GwNode, uint32_t, GwMaterial given) override { fur = given; }
    std::string_view node_name(GwNode) override { return "wolf"; }
    std::string_view material_name(GwMaterial) override { return "fur"; }
    GwClips clips(GwNode) override { return GW_CLIPS_PLAYABLE; }
};

void use_finalizer() {
    Wolf wolf;
    AnimatedSceneFinalizer finalizer(wolf, GW_FINALIZE_STRICT);
    CHECK(finalizer.instantiate_candidate(1).value.root == 1);
    CHECK(finalizer.repair_materials(1, 3) == GW_OK && wolf.fur == 5);
    CHECK(finalizer.finalize_candidate(3).value.rejection == GW_REJECTION_NO_PLAYER);
    CHECK(finalizer.finalize_scene(1, 3).value.player_count == 1);
    CHECK(finalizer.matches().at(0).source_mesh == 3);
    CHECK(finalizer.nodes_in_subtree(1, GW_ROLE_PLAYER).value.at(0) == 2);
}

void use_models() {
    const Model model = Model::read("tests/released/files/wedges.gltf").value;
    CHECK(model.meshes().value.size() == 2 && model.materials().value.size() == 2);
    CHECK(model.instances().value.size() == 5 && model.markers().value.size() == 1);
    CHECK(model.texture(0).value.at(1) == 'P' && model.texture_mean(0).value.r > 0);
    const MeshData mesh = model.mesh_data(0).value;
    CHECK(mesh.positions.size() == mesh.normals.size() && mesh.indices.size() == 12);
    CHECK(!mesh.uvs.empty() && mesh.colours.empty() && model.to_glb().value.at(0) == 'g');

    size_t gaps = 9;
    const Heightfield field =
        Heightfield::read("tests/released/files/ramp.png", default_heightmap_options(), &gaps)
            .value;
    CHECK(gaps == 0 && field.info().value.rows == 6 && field.heights().value.size() == 30);
    CHECK(is_near(field.translated({0, 5, 0}).value.height_at(16, 0).value, 7));
    CHECK(field.resample(2, 2).value.size() == 4 && field.to_model(NoProgress()));

    const char *recipe = R"({"version": 1, "landform": "plains", "size": 60})";
    const Site site = Site::build(recipe).value;
    CHECK(site.model() && site.terrain() && site.problems());
    CHECK(Site::build(recipe, "", [](double) { return false; }).status == GW_ERROR_CANCELLED);
}

void use_city() {
    const Heightfield land = Heightfield::create(std::vector<float>(3600, 3), 60, 4).value;
    const DrawnRoad road{{{20, 120}, {220, 120}}, GW_ROAD_MAJOR, 8};
    const City city = City::build(R"({"version": 1})", "", land, {road}, NoProgress()).value;
    CHECK(city.model() && city.terrain() && city.problems());
    CHECK(city.road_mask().value.size() == 3600);
    const Plan plan = Plan::from_json(city.plan().value.to_json().value).value;
    CHECK(!plan.lots().value.empty() && plan.lot_at(120, 120).value == -1);
    CHECK(is_near(plan.nearest_road_point(30, 120).value.z, 120));
    CHECK(!plan.route({30, 120}, {200, 120}).value.empty());

    Ground ground = Ground::create().value;
    CHECK(ground.set_heightfield(1, land.handle()) == GW_OK);
    CHECK(ground.set_roads(1, plan.handle(), {0, 0, 10}) == GW_OK);
    CHECK(is_near(ground.nearest_road_point({30, 0, 130}, nullptr).value.z, 130));
    CHECK(ground.remove_heightfield(1) == GW_OK && ground.remove_roads(1) == GW_OK);
}

void use_world() {
    const World::HeightSource level = [](double, double) { return 3.0; };
    const char *recipe = R"({"version": 1, "streaming": {"near_radius": 50, "far_radius": 60}})";
    World world = World::create(recipe, "", level).value;
    const GwPoint player{28, 128};
    CHECK(world.set_origin(100, 0) == GW_OK && world.origin().value.x == 100);
    CHECK(world.handle() != 0 && world.set_focus(&player, 1) == GW_OK);
    TileEvent event;
    while (event.kind == GW_TILE_NONE) {
        event = world.poll_event().value;
    }
    CHECK(event.tile.position.x == -100 && event.model.meshes() && event.message.empty());
    CHECK(world.tiles().value.size() == 1 && world.stats().value.loaded == 1);
    CHECK(world.tile_at(28, 128).value.detail == GW_DETAIL_NEAR && world.tile_terrain(0, 0));
    CHECK(std::abs(world.height_at(28, 128).value - 3) < 1);
    CHECK(world.nearest_road_point(28, 128) && world.route(player, {0, 0}));
    Ground ground = Ground::create().value;
    CHECK(world.update_ground(ground) == GW_OK && world.leave_ground(ground) == GW_OK);
    CHECK(world.evict(0, 0) == GW_OK);
}

void use_bundles(const std::string &path) {
    BundleReport report;
    const Bundle hall = Bundle::load("tests/released/files/hall", &report).value;
    CHECK(report.ok() && report.stats().value.file_count == 2 && report.to_json().value[0] == '{');
    CHECK(hall.info().value.bounds.x == 6 && hall.spawns().value.size() == 2);
    CHECK(hall.seats().value.size() == 1 && hall.media_surfaces().value.size() == 1);
    CHECK(hall.attributions().value.size() == 1 && hall.manifest_json().value[0] == '{');
    CHECK(hall.glb().value.at(0) == 'g' && hall.preview().value.empty());

    const GwBundleSettings settings = default_bundle_settings();
    CHECK(Bundle::write(hall.model().value, path.c_str(), "floor", "A floor", &report, settings,
                        NoProgress()) == GW_OK);
    CHECK(Bundle::validate(path.c_str(), settings, NoProgress()).value.issues().value.empty());
    const uint8_t junk[] = {1, 2, 3};
    CHECK(Bundle::load(BundleInput(junk, sizeof junk)).status == GW_ERROR_REFUSED);
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): one ends the program, and so fails it.
int main(int count, char **arguments) {
    CHECK(count == 2);
    use_ground();
    use_finalizer();
    use_models();
    use_city();
    use_world();
    use_bundles(std::string(arguments[1]) + "/floor.zip");
    std::puts("every call holds");
}
