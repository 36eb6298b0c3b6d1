// The ground service. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_GROUND_HPP
#define GROUNDWORK_GROUND_HPP

#include "geometry.hpp"
#include "handles.hpp"

#include <algorithm>

namespace groundwork {

// Lends `cast`, a `GwHit(const GwRay &)` that must outlive the table.
template <class Cast> GwRays rays(Cast &cast) {
    return {sizeof(GwRays), &cast, [](void *user, const GwRay *asked, GwHit *hits, size_t count) {
                return detail::guard<Cast>(user, [&](Cast &each) {
                    std::transform(asked, asked + count, hits,
                                   [&](const GwRay &ray) { return each(ray); });
                });
            }};
}

// The answer to a ray, from everything that it crossed, in any order.
inline Result<GwHit> resolve_hits(const GwHit *crossed, size_t count) {
    return detail::get<GwHit>(gw_resolve_hits, crossed, count);
}

inline GwGroundSettings default_ground_settings() {
    GwGroundSettings settings{};
    gw_ground_settings_default(&settings, sizeof settings);
    return settings;
}

// A ground service. Do not destroy it inside one of its own callbacks.
class Ground : public detail::Owner<gw_ground_destroy> {
public:
    using Owner::Owner;

    static Result<Ground> create(const GwGroundSettings &settings = default_ground_settings()) {
        return detail::adopt<Ground>(gw_ground_create, &settings);
    }

    GwStatus configure(const GwGroundSettings &settings) {
        return gw_ground_configure(handle(), &settings);
    }

    // Queries. Without rays they only read the cache, which any thread may do.
    Result<GwHeight> ground_y(double x, double z, const GwRays *rays = nullptr) const {
        return get<GwHeight>(gw_ground_y, rays, x, z);
    }
    GwStatus ground_y_many(const GwPoint *points, size_t count, GwHeight *heights,
                           const GwRays *rays = nullptr) const {
        return gw_ground_y_many(handle(), rays, points, count, heights);
    }
    Result<GwHeight> ground_y_below(GwVec3 position, const GwRays *rays = nullptr) const {
        return get<GwHeight>(gw_ground_y_below, rays, &position);
    }
    GwStatus ground_y_below_many(const GwVec3 *positions, size_t count, GwHeight *heights,
                                 const GwRays *rays = nullptr) const {
        return gw_ground_y_below_many(handle(), rays, positions, count, heights);
    }
    Result<GwGroundHit> ground_at(double x, double z, const GwRays *rays = nullptr) const {
        return get<GwGroundHit>(gw_ground_at, rays, x, z);
    }
    Result<uint32_t> ignores(const char *entity) const {
        return get<uint32_t>(gw_ground_ignores, entity);
    }

    // The world.
    Result<GwGroundHit> cast(double x, double z, const GwRays *rays) {
        return get<GwGroundHit>(gw_ground_cast, rays, x, z);
    }
    Result<GwBounds> world_bounds() const { return get<GwBounds>(gw_ground_world_bounds); }
    Result<uint32_t> inside(GwVec3 point) const { return get<uint32_t>(gw_ground_inside, &point); }
    Result<GwVec3> nearest_road_point(GwVec3 point, const GwRays *rays) {
        return get<GwVec3>(gw_ground_nearest_road_point, rays, &point);
    }
    // `hook` is a `void(GwSpawn &)`.
    template <class Hook> Result<GwSpawn> default_spawn(const GwRays *rays, Hook hook) {
        const GwSpawnHook call = [](void *user, GwSpawn *spawn) {
            return detail::guard<Hook>(user, [&](Hook &edit) { edit(*spawn); });
        };
        return get<GwSpawn>(gw_ground_default_spawn, rays, call, &hook);
    }

    // Filling. Without rays, a tick leaves its budget for take_rays.
    GwStatus tick_with_shapes(ShapeSource &shapes, const GwRays *rays = nullptr) {
        const GwShapes table = shapes.table();
        return gw_ground_tick_with_shapes(handle(), &table, rays);
    }
    GwStatus read_shapes(ShapeSource &shapes, const GwRays *rays = nullptr) {
        const GwShapes table = shapes.table();
        return gw_ground_read_shapes(handle(), &table, rays);
    }
    // Says whether there was one.
    Result<uint32_t> next_unreadable(uint64_t &collider) {
        return get<uint32_t>(gw_ground_next_unreadable, &collider);
    }
    GwStatus tick(const GwRays *rays = nullptr) { return gw_ground_tick(handle(), rays); }
    Result<size_t> take_rays(GwRay *rays, size_t capacity) {
        return get<size_t>(gw_ground_take_rays, rays, capacity);
    }
    Result<size_t> submit_ray(uint64_t ticket, const GwHit &hit) {
        return get<size_t>(gw_ground_submit_rays, &ticket, &hit, size_t{1});
    }
    GwStatus set_focus(const GwPoint *points, size_t count) {
        return gw_ground_set_focus(handle(), points, count);
    }
    Result<size_t> prefetch(GwArea area) { return get<size_t>(gw_ground_prefetch, &area); }

    // Changes. The value is how many tiles went.
    Result<size_t> invalidate() { return get<size_t>(gw_ground_invalidate, nullptr); }
    Result<size_t> invalidate(GwArea area) { return get<size_t>(gw_ground_invalidate, &area); }
    Result<size_t> invalidate(GwPoint centre, double radius) {
        return get<size_t>(gw_ground_invalidate_circle, centre.x, centre.z, radius);
    }
    Result<size_t> publish(const char *topic) { return get<size_t>(gw_ground_publish, topic); }
    Result<size_t> enter_scene() { return get<size_t>(gw_ground_enter_scene); }
    GwStatus list_again() { return gw_ground_list_again(handle()); }
    GwStatus watch_collider(uint64_t collider, const GwShapeBox *shapes, size_t count) {
        return gw_ground_watch_collider(handle(), collider, shapes, count);
    }

    // Heightfields, models and roads.
    GwStatus set_heightfield(uint64_t id, GwHeightfield field) {
        return gw_ground_set_heightfield(handle(), id, field);
    }
    GwStatus remove_heightfield(uint64_t id) { return gw_ground_remove_heightfield(handle(), id); }
    GwStatus set_model(uint64_t id, GwModel model, GwVec3 offset = {}) {
        return gw_ground_set_model(handle(), id, model, &offset);
    }
    GwStatus remove_model(uint64_t id) { return gw_ground_remove_model(handle(), id); }
    GwStatus set_roads(uint64_t id, GwPlan plan, GwVec3 offset = {}) {
        return gw_ground_set_roads(handle(), id, plan, &offset);
    }
    GwStatus remove_roads(uint64_t id) { return gw_ground_remove_roads(handle(), id); }

    Result<GwGroundEvent> poll_event() { return get<GwGroundEvent>(gw_ground_poll_event); }
    Result<GwGroundStats> stats() const { return get_growing(gw_ground_stats); }
    Result<std::vector<GwDebugSquare>> debug_squares(double x, double z, double reach) const {
        return list<GwDebugSquare>(gw_ground_debug_squares, x, z, reach);
    }
};

} // namespace groundwork

#endif
