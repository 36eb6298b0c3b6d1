// Streamed worlds. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_WORLD_HPP
#define GROUNDWORK_WORLD_HPP

#include "ground.hpp"
#include "schedule.hpp"
#include "traffic.hpp"

#include <functional>
#include <memory>

namespace groundwork {

// A GwTileEvent that owns its model and its text.
struct TileEvent {
    GwTileEventKind kind = GW_TILE_NONE;
    GwTile tile{};
    Model model;
    std::string message;
};

// Tiles that are made round moving points. Its destructor joins its threads, so do not destroy it
// inside its height source. Call it from one thread at a time.
class World {
public:
    // The height at (x, z), whatever the origin. It runs on several of the world's threads at once,
    // and fails a tile by returning NaN or by throwing.
    using HeightSource = std::function<double(double x, double z)>;

    static Result<World> create(std::string_view recipe, const char *folder = "",
                                HeightSource height_source = {}) {
        auto state = std::make_unique<State>(State{std::move(height_source), {}});
        const Result<GwWorld> made =
            detail::get<GwWorld>(gw_world_create, recipe.data(), recipe.size(), folder,
                                 state->height_source ? fill : nullptr, &state->height_source);
        state->owner = Owner(made.value);
        Result<World> result;
        result.status = made.status;
        result.value.state_ = std::move(state);
        return result;
    }

    GwWorld handle() const { return state_ ? state_->owner.handle() : 0; }

    GwStatus set_focus(const GwPoint *points, size_t count) {
        return gw_world_set_focus(handle(), points, count);
    }
    Result<TileEvent> poll_event() {
        const auto [status, event] = detail::get<GwTileEvent>(gw_world_poll_event, handle());
        return {status,
                {event.kind, event.tile, Model(event.model), status == GW_OK ? event.message : ""}};
    }
    GwStatus set_schedule(const Schedule &schedule, GwAbilities abilities) {
        return gw_world_set_schedule(handle(), schedule.handle(), abilities);
    }
    GwStatus set_street_map(const StreetMap &map) {
        return gw_world_set_street_map(handle(), map.handle());
    }
    GwStatus feed() { return gw_world_feed(handle()); }
    GwStatus evict(int32_t column, int32_t row) { return gw_world_evict(handle(), column, row); }
    GwStatus set_origin(double x, double z) { return gw_world_set_origin(handle(), x, z); }
    Result<GwPoint> origin() const { return detail::get<GwPoint>(gw_world_origin, handle()); }
    GwStatus update_ground(Ground &ground) {
        return gw_world_update_ground(handle(), ground.handle());
    }
    GwStatus refresh_ground(Ground &ground, int32_t column, int32_t row) {
        return gw_world_refresh_ground(handle(), ground.handle(), column, row);
    }
    GwStatus leave_ground(Ground &ground) {
        return gw_world_leave_ground(handle(), ground.handle());
    }

    Result<std::vector<GwTile>> tiles() const {
        return detail::list<GwTile>(gw_world_tiles, handle());
    }
    Result<GwTile> tile_at(double x, double z) const {
        return detail::get<GwTile>(gw_world_tile_at, handle(), x, z);
    }
    Result<Heightfield> tile_terrain(int32_t column, int32_t row) const {
        return detail::adopt<Heightfield>(gw_world_tile_terrain, handle(), column, row);
    }
    Result<Plan> tile_plan(int32_t column, int32_t row) const {
        return detail::adopt<Plan>(gw_world_tile_plan, handle(), column, row);
    }
    Result<bool> is_solid_at(double x, double z, const std::vector<GwTile> &unfinished = {}) const {
        return detail::flag(detail::get<uint32_t>(gw_world_is_solid_at, handle(), x, z,
                                                  unfinished.data(), unfinished.size()));
    }
    Result<double> height_at(double x, double z) const {
        return detail::get<double>(gw_world_height_at, handle(), x, z);
    }
    Result<GwVec3> nearest_road_point(double x, double z) const {
        return detail::get<GwVec3>(gw_world_nearest_road_point, handle(), x, z);
    }
    Result<int32_t> lot_at(double x, double z, GwLot &lot) const {
        const Result<int32_t> found = detail::get<int32_t>(gw_world_lot_at, handle(), x, z, &lot);
        return {found.status, found ? found.value : -1};
    }
    Result<int32_t> lot_info_at(double x, double z, GwLotInfo &info) const {
        const auto found = detail::get<int32_t>(gw_world_lot_info_at, handle(), x, z, &info);
        return {found.status, found ? found.value : -1};
    }
    Result<std::vector<GwVec3>> route(GwPoint from, GwPoint to) const {
        return detail::list<GwVec3>(gw_world_route, handle(), &from, &to);
    }
    Result<bool> route_reaches(double x, double z) const {
        return detail::flag(detail::get<uint32_t>(gw_world_route_reaches, handle(), x, z));
    }
    Result<std::vector<GwProblem>> problems() const {
        return detail::list<GwProblem>(gw_world_problems, handle());
    }
    Result<std::vector<GwProblemInfo>> problem_infos() const {
        return detail::list<GwProblemInfo>(gw_world_problem_infos, handle());
    }
    Result<GwWorldStats> stats() const { return detail::get_growing(gw_world_stats, handle()); }

private:
    using Owner = detail::Owner<gw_world_destroy>;

    // The owner is destroyed first, so the threads have ended before their function goes.
    struct State {
        HeightSource height_source;
        Owner owner;
    };

    static int32_t fill(void *user, const GwHeightRequest *request) {
        return detail::guard<const HeightSource>(
            user,
            [&](const HeightSource &height_source) {
                float *height = request->heights;
                for (size_t row = 0; row < request->rows; row++) {
                    const double z = request->z + static_cast<double>(row) * request->cell_size;
                    for (size_t column = 0; column < request->columns; column++) {
                        const double x =
                            request->x + static_cast<double>(column) * request->cell_size;
                        *height++ = static_cast<float>(height_source(x, z));
                    }
                }
            },
            request->message, request->message_capacity);
    }

    std::unique_ptr<State> state_;
};

} // namespace groundwork

#endif
