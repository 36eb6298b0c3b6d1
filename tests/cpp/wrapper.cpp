// The wrapper alone, with exceptions on. The Unreal suite runs the rest of it with them off.
#include "../layout.h"
#include "check.hpp"
#include "ramp.hpp"

#include <groundwork.hpp>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <thread>

using groundwork::Ground;
using groundwork::Heightfield;
using groundwork::Model;
using groundwork::Site;

TEST(a_service_dies_with_its_last_owner) {
    GwGround first = 0;
    GwGround second = 0;
    {
        Ground kept = warm_ramp(1);
        Ground other = Ground::create().value;
        first = kept.handle();
        second = other.handle();
        other = std::move(kept);
        CHECK(other.ground_y(6, 3).value.y == 1.5 &&
              gw_ground_tick(second, nullptr) == GW_ERROR_INVALID_HANDLE);
    }
    CHECK(gw_ground_tick(first, nullptr) == GW_ERROR_INVALID_HANDLE);
    CHECK(Ground().ground_y(0, 0).status == GW_ERROR_INVALID_HANDLE);
}

TEST(a_refusal_has_a_status_and_a_message) {
    GwGroundSettings settings = groundwork::default_ground_settings();
    settings.max_skips = 257;
    CHECK(!Ground::create(settings) && std::strstr(gw_last_error(), "max_skips is 257"));
}

TEST(an_exception_in_a_callback_fails_the_call) {
    Ground ground = warm_ramp(1);
    auto broken = [](const GwRay &) -> GwHit { throw std::runtime_error("no physics"); };
    const GwRays rays = groundwork::rays(broken);
    CHECK(ground.ground_y(99, 99, &rays).status == GW_ERROR_CALLBACK);
    CHECK(ground.default_spawn(nullptr, [](GwSpawn &) { throw 1; }).status == GW_ERROR_CALLBACK);
    struct Broken : RampShapes {
        void list(const GwArea &, std::vector<GwBody> &) override { throw 1; }
    } shapes;
    CHECK(ground.tick_with_shapes(shapes) == GW_ERROR_CALLBACK);
    CHECK(ground.ground_at(1.5, 1.5).value.collider == 7);
}

TEST(the_value_of_a_failed_call_passes_for_no_answer) {
    CHECK(Ground().ground_y(3, 4).value.answer == GW_ANSWER_UNKNOWN);
    CHECK(std::isnan(Ground().ground_at(3, 4).value.y));
    CHECK(groundwork::Plan().lot_at(0, 0).value == -1);
    CHECK(groundwork::City::build(R"({"version": 1})", "", Heightfield()).status ==
          GW_ERROR_INVALID_HANDLE);
}

TEST(lists_grow_until_everything_fits) {
    CHECK(warm_ramp(1).debug_squares(0, 0, 1).value.size() == 1024);
}

// A chain of nodes from 3 down to the player 1, which cannot say what it plays.
struct Chain final : groundwork::SceneHost {
    GwNode instantiate(uint64_t) override { return 3; }
    void destroy(GwNode root) override { destroyed.push_back(root); }
    std::vector<GwNode> children(GwNode node) override {
        return std::vector<GwNode>(node > 1 ? 1 : 0, node - 1);
    }
    GwRoles roles(GwNode node) override { return node == 1 ? GW_ROLE_PLAYER : GW_ROLE_SPATIAL; }
    uint32_t surface_count(GwNode) override { return 0; }
    GwMaterial material(GwNode, uint32_t) override { return 0; }
    void set_material(GwNode, uint32_t, GwMaterial) override {}
    std::string_view node_name(GwNode) override { return {}; }
    std::string_view material_name(GwMaterial) override { return {}; }
    GwClips clips(GwNode) override { throw std::runtime_error("no clips"); }

    std::vector<GwNode> destroyed;
};

TEST(an_exception_in_a_scene_host_frees_the_candidate) {
    Chain host;
    CHECK(groundwork::AnimatedSceneFinalizer(host).finalize_scene(1).value.root == 3 &&
          host.destroyed.empty());
    CHECK(groundwork::AnimatedSceneFinalizer(host, GW_FINALIZE_STRICT).finalize_scene(1).status ==
          GW_ERROR_CALLBACK);
    CHECK(host.destroyed == std::vector<GwNode>{3});
}

TEST(a_queue_lets_a_few_through_and_a_cache_frees_what_it_drops) {
    auto queue = groundwork::AnimatedSceneQueue::create(2).value;
    CHECK(queue.add(7) == GW_OK && queue.add(8) == GW_OK && queue.add(9) == GW_OK);
    CHECK((queue.tick().value == std::vector<uint64_t>{7, 8}));
    CHECK(queue.tick().value == std::vector<uint64_t>{9});

    Chain host;
    {
        groundwork::AnimatedSceneCache cache(host, 1);
        CHECK(cache.store(1, 10) == GW_OK && cache.store(2, 20) == GW_OK);
        CHECK(cache.prototype(1).value.prototype == 0 && cache.prototype(2).value.prototype == 20);
        CHECK(host.destroyed == std::vector<GwNode>{10});
    }
    CHECK((host.destroyed == std::vector<GwNode>{10, 20}));
}

TEST(a_model_dies_with_its_last_owner) {
    GwModel first = 0;
    GwModel second = 0;
    {
        Model kept = Model::read("tests/files/wedges.gltf").value;
        Model other = Model::read("tests/files/wedges.gltf").value;
        first = kept.handle();
        second = other.handle();
        other = std::move(kept);
        CHECK(other.instances().value.size() == 5);
        CHECK(gw_model_destroy(second) == GW_ERROR_INVALID_HANDLE);
    }
    CHECK(first != 0 && gw_model_destroy(first) == GW_ERROR_INVALID_HANDLE);
    CHECK(Model().mesh_data(0).status == GW_ERROR_INVALID_HANDLE);
    CHECK(Model::read("tests/files/none.glb").status == GW_ERROR_FILE);
}

TEST(a_models_parts_come_whole) {
    const Model model = Model::read("tests/files/wedges.gltf").value;
    const groundwork::MeshData wedge = model.mesh_data(0).value;
    CHECK(wedge.positions.size() == 36 && wedge.normals.size() == 36 && wedge.uvs.size() == 24);
    CHECK(wedge.colours.empty() && wedge.indices.size() == 12 && wedge.normals[2] == -1);
    CHECK(model.mesh_data(2).status == GW_ERROR_INVALID_ARGUMENT);
    CHECK(model.texture(0).value.at(1) == 'P' && model.to_glb().value.size() > 1000);
}

TEST(a_heightfield_is_ground_after_its_handle_has_gone) {
    Ground ground = Ground::create().value;
    auto nothing = [](const GwRay &) { return GwHit{0, {}, 0, GW_HIT_MISS, 0, 0}; };
    const GwRays rays = groundwork::rays(nothing);
    {
        const Heightfield field = Heightfield::read("tests/files/slope.asc").value;
        CHECK(field.heights().value == std::vector<float>{0, 1, 4, 2, 7, 3});
        CHECK(field.resample(2, 2).value == std::vector<float>{0, 4, 2, 3});
        CHECK(field.info().value.max_y == 7 && field.to_model().value.meshes().value.size() == 1);
        CHECK(ground.set_heightfield(9, field.translated({10, 1, 20}).value.handle()) == GW_OK);
    }
    CHECK(ground.ground_y(13, 20, &rays).value.y == 3.5);
    CHECK(ground.remove_heightfield(9) == GW_OK);
    CHECK(ground.ground_y(13, 20, &rays).value.answer == GW_ANSWER_NO_GROUND);
}

constexpr const char *basin = R"({"version": 1, "landform": "basin", "size": 70, "seed": 3})";

TEST(two_threads_build_the_same_site) {
    Model other;
    std::thread worker([&] { other = Site::build(basin).value.model().value; });
    const Site site = Site::build(basin).value;
    worker.join();
    CHECK(site.problems() && site.problems().value.empty());
    CHECK(other.to_glb() && other.to_glb().value == site.model().value.to_glb().value);
    const GwVec3 spawn = other.markers().value.at(0).position;
    CHECK(std::abs(site.terrain().value.height_at(spawn.x, spawn.z).value - spawn.y) < 0.5);
}

TEST(progress_cancels_by_returning_false_or_by_throwing) {
    CHECK(Site::build(basin, "", [](double done) { return done < 0.5; }).status ==
          GW_ERROR_CANCELLED);
    CHECK(Site::build(basin, "", [](double) -> bool { throw 1; }).status == GW_ERROR_CANCELLED);
    CHECK(Site::build(R"({"version": 1, "landform": "basin", "sead": 3})").status ==
              GW_ERROR_RECIPE &&
          std::strstr(gw_last_error(), "sead"));
}

TEST(a_citys_plan_outlives_it_and_survives_its_json) {
    const Heightfield land = Heightfield::create(std::vector<float>(2500, 9), 50, 4).value;
    const groundwork::Plan plan =
        groundwork::City::build(R"({"version": 1})", "", land, {{{{10, 20}, {180, 105}}}})
            .value.plan()
            .value;
    const groundwork::Plan read = groundwork::Plan::from_json(plan.to_json().value).value;
    const GwVec3 drawn = read.nearest_road_point(110, 70).value;
    CHECK(std::hypot(drawn.x - 110, drawn.z - 70) < 0.1 && std::abs(drawn.y - 9) < 0.5);
    CHECK(read.lots().value.size() > 9 && read.lots().value.size() == plan.lots().value.size());
    CHECK(read.lot_at(110, 70).value == -1 && read.route({110, 70}, {20, 180}).value.size() > 2);
}

TEST(a_moved_world_keeps_its_height_function_which_fails_a_tile_by_throwing) {
    const char *recipe = R"({"version": 1, "streaming": {"near_radius": 0, "far_radius": 0}})";
    const auto height_at = [level = std::vector<double>{40}](double x, double z) {
        return x > 5000 ? throw std::runtime_error("no survey") : level[0] + z / 100;
    };
    groundwork::World world;
    CHECK(world.poll_event().status == GW_ERROR_INVALID_HANDLE);
    world = groundwork::World::create(recipe, "", height_at).value;
    const GwPoint focus[] = {{100, 600}, {9000, 100}};
    CHECK(world.set_focus(focus, 2) == GW_OK);
    groundwork::TileEvent events[4];
    while (world.stats().value.waiting > 0) {
        groundwork::TileEvent event = world.poll_event().value;
        events[event.kind] = std::move(event);
        std::this_thread::yield();
    }
    CHECK(events[GW_TILE_FAILED].tile.column == 35 &&
          events[GW_TILE_FAILED].message.find("no survey") != std::string::npos);
    CHECK(events[GW_TILE_READY].tile.row == 2 && world.tiles().value.size() == 1);
    CHECK(std::abs(world.height_at(100, 600).value - 46) < 1);
    CHECK(std::abs(world.tile_terrain(0, 2).value.height_at(100, 88).value - 46) < 1);

    // This joins the threads in mid-work, before their function goes.
    CHECK(world.evict(0, 2) == GW_OK);
    world = {};
    CHECK(events[GW_TILE_READY].model.instances().value.size() > 0);
}

TEST(a_town_of_the_hosts_own_models_has_streets_to_walk) {
    const char *town = R"({"version": 1, "land": {"width": 320, "depth": 240}})";
    const GwKitEntry hut = {"hut",       {0, 0, 0},    {8, 4, 8}, 1, 1, 0, 3, GW_KIT_LIST_BUILDINGS,
                            GW_ZONE_ANY, GW_KIT_MESHES};
    const std::string recipe = groundwork::recipe_add_art("city", town, {hut}).value;
    const groundwork::City city = groundwork::City::build(recipe).value;
    const groundwork::Plan plan = city.plan().value;
    CHECK(std::strcmp(plan.lot_infos().value.at(0).model, "hut") == 0);
    CHECK(plan.streets().value.at(0).count > 1 && city.problem_infos());
    CHECK(groundwork::StreetMap::create(groundwork::Plan()).status == GW_ERROR_INVALID_HANDLE);

    groundwork::StreetMap map = groundwork::StreetMap::create(plan).value;
    CHECK(map.place({500, 0, 0}) == GW_OK && !map.route(9, {}, {}));
    const groundwork::Route route = map.route(GW_TRAVEL_WALKING, {400, 0, 0}, {600, 0, 0}).value;
    groundwork::Travellers walkers = groundwork::Travellers::create(map, 2).value;
    std::vector<groundwork::Pose> poses;
    CHECK(walkers.follow(1, route).value && !walkers.follow(0, {}).value);
    CHECK(walkers.advance({0, 900}, 1, poses) == GW_OK && poses.size() == 2);
    CHECK(std::abs(poses[1][3] - route.points.back().x) < 0.01 && poses[1][3] > 570);
    CHECK(walkers.state(1).value.status == GW_TRAVELLER_ARRIVED);
}

TEST(a_site_is_written_as_a_bundle_and_loaded_again) {
    using groundwork::Bundle;
    const std::string name = "groundwork-" + std::to_string(std::random_device()());
    const std::string folder = (std::filesystem::temp_directory_path() / name).string();
    const groundwork::Model model = Site::build(basin).value.model().value;
    groundwork::BundleReport report;
    CHECK(Bundle::write(model, folder.c_str(), "basin", nullptr, &report) == GW_OK && report.ok());
    CHECK(Bundle::validate(folder.c_str()).value.stats().value.file_count == 3);
    const Bundle bundle = Bundle::load(folder.c_str()).value;
    std::filesystem::remove_all(folder);
    CHECK(bundle.spawns().value.at(0).position.x == model.markers().value.at(0).position.x);
    CHECK(bundle.model().value.instances().value.size() == model.instances().value.size());
    CHECK(std::strcmp(bundle.info().value.label, "basin") == 0);
    CHECK(bundle.preview().value.at(1) == 'P' && bundle.glb().value.at(0) == 'g');

    CHECK(Bundle::load(folder.c_str(), &report).status == GW_ERROR_REFUSED && !report.ok());
    CHECK(report.to_json().value.find("scene_bundle_input_not_found") != std::string::npos);
    const uint8_t junk[] = {1, 2, 3};
    CHECK(!Bundle::load({junk, sizeof junk}, &report));
    CHECK(std::strcmp(report.issues().value.at(0).code, "invalid_scene_bundle_zip") == 0);
}

TEST(a_bundle_lists_its_manifest) {
    const groundwork::Bundle hall = groundwork::Bundle::load("tests/files/hall").value;
    CHECK(hall.seats().value.at(0).height == 0.5 && hall.media_surfaces().value.at(0).width == 4);
    CHECK(std::strcmp(hall.attributions().value.at(0).author, "Ada") == 0);
    CHECK(hall.manifest_json().value.find("calm") != std::string::npos);
}

int main() { return Test::run_all(); }
