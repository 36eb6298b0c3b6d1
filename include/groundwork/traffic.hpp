// Lanes and footways, and those who travel along them. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_TRAFFIC_HPP
#define GROUNDWORK_TRAFFIC_HPP

#include "city.hpp"

#include <array>

namespace groundwork {

// All of a GwRoute. It has no ways if none was found.
struct Route {
    std::vector<GwWayId> ways;
    std::vector<GwVec3> points;
    GwRouteEnds ends{};
};

// The three rows of a 3 x 4 transform, as gw_travellers_advance describes them.
using Pose = std::array<float, 12>;

// The lanes and footways of a plan, or of a world's loaded tiles. Any thread may use it.
class StreetMap : public detail::Owner<gw_street_map_destroy> {
public:
    using Owner::Owner;

    static Result<StreetMap> create() {
        return detail::adopt<StreetMap>(gw_street_map_create, GwPlan{0});
    }
    static Result<StreetMap> create(const Plan &plan) {
        // One whose making failed must not pass for none.
        return detail::adopt<StreetMap>(gw_street_map_create,
                                        plan.handle() != 0 ? plan.handle() : UINT64_MAX);
    }

    // With `{}`, it shows nothing.
    GwStatus set_plan(const Plan &plan) { return gw_street_map_set_plan(handle(), plan.handle()); }
    GwStatus place(GwVec3 position, GwQuat rotation = {0, 0, 0, 1}, GwVec3 scale = {1, 1, 1}) {
        return gw_street_map_place(handle(), &position, &rotation, &scale);
    }

    Result<GwSpot> nearest(GwTravelMode mode, GwVec3 point, GwVec3 heading = {}) const {
        return get<GwSpot>(gw_street_map_nearest, mode, &point, &heading);
    }
    Result<std::vector<GwWayId>> ways(GwTravelMode mode) const {
        return list<GwWayId>(gw_street_map_ways, mode);
    }
    Result<GwWay> way(GwWayId id) const {
        Result<GwWay> found;
        found.status = gw_street_map_way(handle(), id, &found.value, sizeof found.value);
        return found;
    }
    Result<std::vector<GwVec3>> way_points(GwWayId id) const {
        return list<GwVec3>(gw_street_map_way_points, id);
    }
    Result<std::vector<GwWayId>> way_links(GwWayId id, GwWayLink link) const {
        return list<GwWayId>(gw_street_map_way_links, id, link);
    }
    Result<bool> is_green(GwWayId lane, double seconds) const {
        return detail::flag(get<uint32_t>(gw_street_map_is_green, lane, seconds));
    }
    Result<Route> route(GwTravelMode mode, GwVec3 from, GwVec3 to) const {
        const Result<GwRoute> found = get<GwRoute>(gw_street_map_route, mode, &from, &to);
        if (!found) {
            return {found.status, {}};
        }
        const detail::Owner<gw_route_destroy> owner(found.value);
        return {GW_OK,
                {detail::list<GwWayId>(gw_route_ways, owner.handle()).value,
                 detail::list<GwVec3>(gw_route_points, owner.handle()).value,
                 detail::get<GwRouteEnds>(gw_route_ends, owner.handle()).value}};
    }
};

// A fixed number of cars or people on one map. Call it from one thread at a time.
class Travellers : public detail::Owner<gw_travellers_destroy> {
public:
    using Owner::Owner;

    static Result<Travellers> create(const StreetMap &map, size_t count) {
        return detail::adopt<Travellers>(gw_travellers_create, map.handle(), count);
    }

    Result<bool> place(size_t index, GwWayId way, double along) {
        return detail::flag(get<uint32_t>(gw_travellers_place, index, way, along));
    }
    Result<bool> follow(size_t index, const Route &route) {
        return detail::flag(get<uint32_t>(gw_travellers_follow, index, route.ways.data(),
                                          route.ways.size(), &route.ends));
    }
    GwStatus keep_aside(size_t index, float metres) {
        return gw_travellers_keep_aside(handle(), index, metres);
    }
    // It makes `poses` as long as `speeds`, so keep the same vector from frame to frame.
    GwStatus advance(const std::vector<float> &speeds, float seconds, std::vector<Pose> &poses) {
        static_assert(sizeof(Pose) == 12 * sizeof(float));
        poses.resize(speeds.size());
        return gw_travellers_advance(handle(), speeds.data(), speeds.size(), seconds,
                                     reinterpret_cast<float *>(poses.data()));
    }
    Result<GwTraveller> state(size_t index) const {
        return get<GwTraveller>(gw_travellers_state, index);
    }
    Result<std::vector<float>> gaps(float most) const {
        return list<float>(gw_travellers_gaps, most);
    }
};

} // namespace groundwork

#endif
