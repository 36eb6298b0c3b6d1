// Cities and their plans. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_CITY_HPP
#define GROUNDWORK_CITY_HPP

#include "model.hpp"

#include <string_view>

namespace groundwork {

// A GwDrawnRoad that owns its points. A width of 0 is the class's own.
struct DrawnRoad {
    std::vector<GwPoint> points;
    GwRoadClass road_class = GW_ROAD_MAJOR;
    double width = 0;
};

// The roads and lots of a city or a tile. The text and points that it lends last as long as it
// does.
class Plan : public detail::Owner<gw_plan_destroy> {
public:
    using Owner::Owner;

    static Result<Plan> from_json(std::string_view json) {
        return detail::adopt<Plan>(gw_plan_from_json, json.data(), json.size());
    }

    Result<std::string> to_json() const { return detail::text(list<char>(gw_plan_to_json)); }
    Result<std::vector<GwLot>> lots() const { return list<GwLot>(gw_plan_lots); }
    Result<std::vector<GwLotInfo>> lot_infos() const { return list<GwLotInfo>(gw_plan_lot_infos); }
    Result<std::vector<GwStreet>> streets() const { return list<GwStreet>(gw_plan_streets); }
    Result<int32_t> lot_at(double x, double z) const {
        const Result<int32_t> found = get<int32_t>(gw_plan_lot_at, x, z);
        return {found.status, found ? found.value : -1};
    }
    Result<GwVec3> nearest_road_point(double x, double z) const {
        return get<GwVec3>(gw_plan_nearest_road_point, x, z);
    }
    Result<std::vector<GwVec3>> route(GwPoint from, GwPoint to) const {
        return list<GwVec3>(gw_plan_route, &from, &to);
    }
};

class City : public Level {
public:
    using Level::Level;

    // A heightfield to take the place of the recipe's terrain, or with `{}` none.
    class Land {
    public:
        Land() {}
        // One whose making failed must not pass for none.
        Land(const Heightfield &field)
            : handle(field.handle() != 0 ? field.handle() : UINT64_MAX) {}

    private:
        friend class City;
        GwHeightfield handle = 0;
    };

    template <class Progress = NoProgress>
    static Result<City> build(std::string_view recipe, const char *folder = "", Land land = {},
                              const std::vector<DrawnRoad> &drawn = {}, Progress progress = {}) {
        std::vector<GwDrawnRoad> roads;
        roads.reserve(drawn.size());
        for (const DrawnRoad &road : drawn) {
            roads.push_back({road.points.data(), road.points.size(), road.width, road.road_class});
        }
        return detail::adopt<City>(gw_city_build, recipe.data(), recipe.size(), folder, land.handle,
                                   roads.data(), roads.size(), detail::report<Progress>, &progress);
    }

    Result<Plan> plan() const { return detail::adopt<Plan>(gw_city_plan, handle()); }
    Result<std::vector<uint8_t>> road_mask() const { return list<uint8_t>(gw_city_road_mask); }
};

} // namespace groundwork

#endif
