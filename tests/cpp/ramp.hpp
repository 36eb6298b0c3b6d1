#pragma once

#include <groundwork.hpp>

// A plane that rises a quarter along x.
inline auto ramp = [](const GwRay &ray) {
    return GwHit{ray.x / 4, {-1, 4, 0}, 7, GW_HIT_GROUND, 0, 0};
};

inline groundwork::Ground warm_ramp(double reach) {
    groundwork::Ground ground = groundwork::Ground::create().value;
    const GwRays rays = groundwork::rays(ramp);
    ground.prefetch({-reach, -reach, reach, reach});
    while (ground.stats().value.queued > 0) {
        ground.tick(&rays);
    }
    return ground;
}
