// The wrapper alone, with exceptions on. The Unreal suite runs the rest of it with them off.
#include "../layout.h"
#include "check.hpp"
#include "ramp.hpp"

#include <cstring>
#include <stdexcept>

using groundwork::Ground;

TEST(a_service_dies_with_its_last_owner) {
    GwGround first = 0;
    GwGround second = 0;
    {
        Ground kept = warm_ramp(1);
        Ground other = Ground::create().value;
        first = kept.handle();
        second = other.handle();
        other = std::move(kept);
        CHECK(other.y(6, 3).value.y == 1.5 &&
              gw_ground_tick(second, nullptr) == GW_ERROR_INVALID_HANDLE);
    }
    CHECK(gw_ground_tick(first, nullptr) == GW_ERROR_INVALID_HANDLE);
    CHECK(Ground().y(0, 0).status == GW_ERROR_INVALID_HANDLE);
}

TEST(a_refusal_has_a_status_and_a_message) {
    GwGroundSettings settings = groundwork::default_settings();
    settings.max_skips = 17;
    CHECK(!Ground::create(settings) && std::strstr(gw_last_error(), "max_skips is 17"));
}

TEST(an_exception_in_a_callback_fails_the_call) {
    Ground ground = warm_ramp(1);
    auto broken = [](const GwRay &) -> GwHit { throw std::runtime_error("no physics"); };
    const GwRays rays = groundwork::rays(broken);
    CHECK(ground.y(99, 99, &rays).status == GW_ERROR_CALLBACK);
    CHECK(ground.default_spawn(nullptr, [](GwSpawn &) { throw 1; }).status == GW_ERROR_CALLBACK);
    CHECK(ground.at(1.5, 1.5).value.collider == 7);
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
    CHECK(groundwork::Finalizer(host).finalize_scene(1).value.root == 3 && host.destroyed.empty());
    CHECK(groundwork::Finalizer(host, GW_FINALIZE_STRICT).finalize_scene(1).status ==
          GW_ERROR_CALLBACK);
    CHECK(host.destroyed == std::vector<GwNode>{3});
}

int main() { return Test::run_all(); }
