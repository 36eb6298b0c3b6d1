// The shapes that a host lends to a ground service. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_GEOMETRY_HPP
#define GROUNDWORK_GEOMETRY_HPP

#include "handles.hpp"

namespace groundwork {

// A mesh, hull or heightmap, which any number of shapes may place.
class Geometry : public detail::Owner<gw_geometry_destroy> {
public:
    using Owner::Owner;

    // `positions` holds three floats for each vertex, and `indices` three for each triangle.
    static Result<Geometry> create_mesh(const std::vector<float> &positions,
                                        const std::vector<uint32_t> &indices) {
        return detail::adopt<Geometry>(gw_geometry_create_mesh, positions.data(),
                                       positions.size() / 3, indices.data(), indices.size() / 3);
    }
    static Result<Geometry> create_hull(const std::vector<float> &positions) {
        return detail::adopt<Geometry>(gw_geometry_create_hull, positions.data(),
                                       positions.size() / 3);
    }
    static Result<Geometry> create_heightmap(const float *heights, size_t columns, size_t rows,
                                             GwDiagonal diagonal, const uint8_t *holes = nullptr) {
        return detail::adopt<Geometry>(gw_geometry_create_heightmap, heights, columns, rows,
                                       diagonal, holes);
    }
};

// A shape of some kind at a place, neither turned nor scaled.
inline GwShape shape_at(GwShapeKind kind, GwVec3 origin, uint64_t collider) {
    GwShape shape{};
    shape.collider = collider;
    shape.origin = origin;
    shape.axis_x.x = shape.axis_y.y = shape.axis_z.z = 1;
    shape.kind = kind;
    return shape;
}

// A host's static colliders. Each method appends to the list that it is given.
class ShapeSource {
public:
    virtual ~ShapeSource() = default;

    virtual void list(const GwArea &area, std::vector<GwBody> &bodies) = 0;
    virtual void read(uint64_t body, const GwArea &area, std::vector<GwShape> &shapes) = 0;

    // The callbacks, which last as long as this object stays where it is.
    GwShapes table() { return {sizeof(GwShapes), this, on_list, on_read}; }

private:
    template <class Item, class Fill>
    static int32_t lend(std::vector<Item> &items, const Item **first, size_t *count, Fill fill) {
        items.clear();
        const int32_t result = detail::guard<std::vector<Item>>(&items, fill);
        *first = items.data();
        *count = items.size();
        return result;
    }

    static int32_t on_list(void *user, const GwArea *area, double, const GwBody **bodies,
                           size_t *count) {
        ShapeSource &source = *static_cast<ShapeSource *>(user);
        return lend(source.bodies_, bodies, count, [&](auto &list) { source.list(*area, list); });
    }

    static int32_t on_read(void *user, uint64_t body, const GwArea *area, const GwShape **shapes,
                           size_t *count) {
        ShapeSource &source = *static_cast<ShapeSource *>(user);
        return lend(source.shapes_, shapes, count,
                    [&](auto &list) { source.read(body, *area, list); });
    }

    std::vector<GwBody> bodies_;
    std::vector<GwShape> shapes_;
};

} // namespace groundwork

#endif
