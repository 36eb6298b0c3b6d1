// Models, heightfields and sites. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_MODEL_HPP
#define GROUNDWORK_MODEL_HPP

#include "geometry.hpp"
#include "handles.hpp"

#include <string_view>

namespace groundwork {

// The arrays of one mesh, flat, as GwVertexAttribute describes them.
struct MeshData {
    std::vector<float> positions, normals, uvs, colours;
    std::vector<uint32_t> indices;
    std::vector<float> blend = {};
};

// Meshes, materials, instances and markers. The names in what it lists last as long as it does.
class Model : public detail::Owner<gw_model_destroy> {
public:
    using Owner::Owner;

    static Result<Model> read(const char *path) {
        return detail::adopt<Model>(gw_model_read, path);
    }

    Result<std::vector<GwModelMesh>> meshes() const { return list<GwModelMesh>(gw_model_meshes); }
    Result<std::vector<GwModelMaterial>> materials() const {
        return list<GwModelMaterial>(gw_model_materials);
    }
    Result<std::vector<GwModelInstance>> instances() const {
        return list<GwModelInstance>(gw_model_instances);
    }
    Result<std::vector<GwMarker>> markers() const { return list<GwMarker>(gw_model_markers); }
    Result<std::vector<GwInstanceRole>> roles() const {
        return list<GwInstanceRole>(gw_model_roles);
    }
    Result<std::vector<GwMaterialSlot>> material_slots() const {
        return list<GwMaterialSlot>(gw_model_material_slots);
    }
    Result<Model> arrange(GwAbilities abilities) const {
        return detail::adopt<Model>(gw_model_arrange, handle(), abilities);
    }
    Result<Geometry> geometry(size_t mesh) const {
        return detail::adopt<Geometry>(gw_model_geometry, handle(), mesh);
    }
    Result<std::vector<uint8_t>> texture(size_t material) const {
        return list<uint8_t>(gw_model_texture, material);
    }
    Result<GwTextureSize> texture_size(size_t material) const {
        return get<GwTextureSize>(gw_model_texture_size, material);
    }
    Result<std::vector<uint8_t>> texture_pixels(size_t material) const {
        // Counting with no room does not decode.
        size_t count = 0;
        gw_model_texture_pixels(handle(), material, nullptr, 0, &count);
        Result<std::vector<uint8_t>> pixels{GW_OK, std::vector<uint8_t>(count)};
        pixels.status =
            gw_model_texture_pixels(handle(), material, pixels.value.data(), count, &count);
        pixels.value.resize(pixels ? count : 0);
        return pixels;
    }
    Result<GwColour> texture_mean(size_t material) const {
        return get<GwColour>(gw_model_texture_mean, material);
    }
    Result<std::vector<uint8_t>> to_glb() const { return list<uint8_t>(gw_model_to_glb); }

    Result<MeshData> mesh_data(size_t mesh) const {
        // Whatever would fail the attributes fails the indices.
        Result<std::vector<uint32_t>> indices = list<uint32_t>(gw_model_indices, mesh);
        const auto values = [&](GwVertexAttribute attribute) {
            return list<float>(gw_model_vertices, mesh, attribute).value;
        };
        return {indices.status,
                {values(GW_ATTRIBUTE_POSITION), values(GW_ATTRIBUTE_NORMAL),
                 values(GW_ATTRIBUTE_UV), values(GW_ATTRIBUTE_COLOUR), std::move(indices.value),
                 values(GW_ATTRIBUTE_BLEND)}};
    }
};

inline GwHeightmapOptions default_heightmap_options() {
    GwHeightmapOptions options{};
    gw_heightmap_options_default(&options, sizeof options);
    return options;
}

// Heights on a regular grid.
class Heightfield : public detail::Owner<gw_heightfield_destroy> {
public:
    using Owner::Owner;

    static Result<Heightfield> create(const std::vector<float> &heights, size_t columns,
                                      double cell_size) {
        return detail::adopt<Heightfield>(gw_heightfield_create, heights.data(), heights.size(),
                                          columns, cell_size);
    }
    static Result<Heightfield> read(const char *path,
                                    const GwHeightmapOptions &options = default_heightmap_options(),
                                    size_t *gaps = nullptr) {
        return detail::adopt<Heightfield>(gw_heightfield_read, path, &options, gaps);
    }

    Result<Heightfield> translated(GwVec3 offset) const {
        return detail::adopt<Heightfield>(gw_heightfield_translated, handle(), &offset);
    }
    Result<GwHeightfieldInfo> info() const { return get_growing(gw_heightfield_info); }
    Result<double> height_at(double x, double z) const {
        return get<double>(gw_heightfield_height_at, x, z);
    }
    Result<std::vector<float>> heights() const { return list<float>(gw_heightfield_heights); }
    Result<std::vector<float>> resample(size_t columns, size_t rows) const {
        return list<float>(gw_heightfield_resample, columns, rows);
    }
    Result<std::vector<float>> resample_beneath(size_t columns, size_t rows) const {
        return list<float>(gw_heightfield_resample_beneath, columns, rows);
    }
    template <class Progress = NoProgress> Result<Model> to_model(Progress progress = {}) const {
        return detail::adopt<Model>(gw_heightfield_to_model, handle(), detail::report<Progress>,
                                    &progress);
    }
};

// What any generator makes. The text of its problems lasts as long as it does. Its model and
// terrain may outlive it.
class Level : public detail::Owner<gw_level_destroy> {
public:
    using Owner::Owner;

    template <class Progress = NoProgress>
    static Result<Level> build(const char *generator, std::string_view recipe,
                               const char *folder = "", Progress progress = {}) {
        return detail::adopt<Level>(gw_level_build, generator, recipe.data(), recipe.size(), folder,
                                    detail::report<Progress>, &progress);
    }

    Result<Model> model() const { return detail::adopt<Model>(gw_level_model, handle()); }
    Result<Heightfield> terrain() const {
        return detail::adopt<Heightfield>(gw_level_terrain, handle());
    }
    Result<std::vector<GwProblem>> problems() const { return list<GwProblem>(gw_level_problems); }
    Result<std::vector<GwProblemInfo>> problem_infos() const {
        return list<GwProblemInfo>(gw_level_problem_infos);
    }
};

class Site : public Level {
public:
    using Level::Level;

    template <class Progress = NoProgress>
    static Result<Site> build(std::string_view recipe, const char *folder = "",
                              Progress progress = {}) {
        return detail::adopt<Site>(gw_site_build, recipe.data(), recipe.size(), folder,
                                   detail::report<Progress>, &progress);
    }
};

} // namespace groundwork

#endif
