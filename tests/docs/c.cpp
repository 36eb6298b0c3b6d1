#include "cpp/check.hpp"
#include "cpp/ramp.hpp"

#include <chrono>
#include <cmath>
#include <thread>

namespace {

const char *const basin = R"({"version": 1, "landform": "basin", "size": 70})";

void report(const char *) { CHECK(false); }

} // namespace

TEST(ground) {
    const struct {
        GwHit first_hit(const GwRay &ray) const { return ramp(ray); }
    } my_physics;
    struct : groundwork::ShapeSource {
        void list(const GwArea &, std::vector<GwBody> &bodies) override { bodies.push_back({}); }
        void read(uint64_t, const GwArea &, std::vector<GwShape> &shapes) override {
            shapes.push_back(groundwork::shape_at(GW_SHAPE_PLANE, {}, 0));
            shapes.back().axis_x.y = 0.25;
        }
    } my_shapes;
    // example: my_physics
    CHECK(std::abs(height.y - 0.75) < 0.01);
}

TEST(a_site) {
    groundwork::Ground ground = groundwork::Ground::create().value;
    const char *recipe = basin;
    const bool stop = false;
    // example: Site::build
    CHECK(instances.size() > 10);
    auto nothing = [](const GwRay &) { return GwHit{0, {}, 0, GW_HIT_MISS, 0, 0}; };
    const GwRays rays = groundwork::rays(nothing);
    CHECK(ground.ground_y(3, 4, &rays).value.answer == GW_ANSWER_GROUND);
}

TEST(a_world) {
    groundwork::Ground ground = groundwork::Ground::create().value;
    const char *recipe = R"({"version": 1, "streaming": {"near_radius": 1, "far_radius": 1}})";
    const GwPoint player = {100, 100};
    // example: World::create
    int shown = 0;
    const auto show = [&](const groundwork::Model &model, auto) {
        shown += !model.instances().value.empty();
    };
    for (int frame = 0; frame < 60000 && shown == 0; frame++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        // example: poll_event
    }
    CHECK(shown == 1);
}

TEST(a_walker) {
    const char *town = R"({"version": 1, "land": {"width": 240, "depth": 240}})";
    const groundwork::City city = groundwork::City::build(town).value;
    const GwVec3 from = {-70, 0, 0};
    const GwVec3 to = {70, 0, 0};
    const float seconds = 600;
    // example: StreetMap::create
    CHECK(walkers.state(0).value.status == GW_TRAVELLER_ARRIVED && poses.at(0)[3] > 30);
}

TEST(a_bundle) {
    const groundwork::Model model = groundwork::Site::build(basin, "").value.model().value;
    int shown = 0;
    const auto show = [&](const groundwork::Model &loaded, auto) {
        shown += !loaded.instances().value.empty();
    };
    // example: Bundle::write
    CHECK(shown == 1);
}

int main() { return Test::run_all(); }
