#pragma once

#include <groundwork.hpp>

// A plane that rises a quarter along x.
inline auto ramp = [](const GwRay &ray) {
    return GwHit{ray.x / 4, {-1, 4, 0}, 7, GW_HIT_GROUND, 0, 0};
};

struct RampShapes : groundwork::ShapeSource {
    void list(const GwArea &, std::vector<GwBody> &bodies) override { bodies.emplace_back(); }
    void read(uint64_t, const GwArea &, std::vector<GwShape> &shapes) override {
        shapes.push_back(groundwork::shape_at(GW_SHAPE_PLANE, {}, 7));
        shapes.back().axis_x.y = 0.25;
    }
};

inline groundwork::Ground warm_ramp(double reach) {
    groundwork::Ground ground = groundwork::Ground::create().value;
    RampShapes shapes;
    ground.prefetch({-reach, -reach, reach, reach});
    while (ground.stats().value.queued > 0) {
        ground.tick_with_shapes(shapes);
    }
    return ground;
}
