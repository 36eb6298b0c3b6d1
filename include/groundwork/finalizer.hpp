// Animated-scene finalization. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_FINALIZER_HPP
#define GROUNDWORK_FINALIZER_HPP

#include "handles.hpp"

#include <algorithm>
#include <string_view>

namespace groundwork {

// A host's scene tree. GwNodes describes each member.
class SceneHost {
public:
    virtual ~SceneHost() = default;
    virtual GwNode instantiate(uint64_t scene) = 0;
    virtual void destroy(GwNode root) = 0;
    virtual std::vector<GwNode> children(GwNode node) = 0;
    virtual GwRoles roles(GwNode node) = 0;
    virtual uint32_t surface_count(GwNode mesh) = 0;
    virtual GwMaterial material(GwNode mesh, uint32_t surface) = 0;
    virtual void set_material(GwNode mesh, uint32_t surface, GwMaterial material) = 0;
    // A name need only last until the next call.
    virtual std::string_view node_name(GwNode node) = 0;
    virtual std::string_view material_name(GwMaterial material) = 0;
    virtual GwClips clips(GwNode player) = 0;
};

// Finalizes through a host, which must outlive it.
class AnimatedSceneFinalizer {
public:
    explicit AnimatedSceneFinalizer(SceneHost &host, GwFinalizeOptions options = 0)
        : host_(host), options_(options) {}

    Result<GwVerdict> instantiate_candidate(uint64_t scene) {
        const GwNodes nodes = table();
        return detail::get<GwVerdict>(gw_instantiate_candidate, &nodes, scene);
    }
    GwStatus repair_materials(GwNode target, GwNode source) {
        const GwNodes nodes = table();
        matches_.clear();
        return gw_repair_materials(&nodes, target, source, options_, keep_match);
    }
    Result<GwVerdict> finalize_candidate(GwNode candidate) {
        const GwNodes nodes = table();
        return detail::get<GwVerdict>(gw_finalize_candidate, &nodes, candidate, options_);
    }
    Result<GwVerdict> finalize_scene(uint64_t scene, GwNode material_source = 0) {
        const GwNodes nodes = table();
        matches_.clear();
        return detail::get<GwVerdict>(gw_finalize_scene, &nodes, scene, material_source, options_,
                                      keep_match);
    }
    Result<std::vector<GwNode>> nodes_in_subtree(GwNode root, GwRoles role) {
        const GwNodes nodes = table();
        return detail::list<GwNode>(gw_nodes_in_subtree, &nodes, root, role);
    }

    // The report of the last repair.
    const std::vector<GwSurfaceMatch> &matches() const { return matches_; }

private:
    friend class AnimatedSceneCache;

    template <class Work> static int32_t ask(void *user, Work work) {
        return detail::guard<AnimatedSceneFinalizer>(
            user, [&](AnimatedSceneFinalizer &self) { work(self.host_); });
    }

    static int32_t keep_match(void *user, const GwSurfaceMatch *line) {
        return detail::guard<AnimatedSceneFinalizer>(
            user, [&](AnimatedSceneFinalizer &self) { self.matches_.push_back(*line); });
    }

    GwNodes table() {
        using Host = SceneHost &;
        return {
            sizeof(GwNodes),
            this,
            [](void *user, uint64_t scene, GwNode *root) {
                return ask(user, [&](Host host) { *root = host.instantiate(scene); });
            },
            [](void *user, GwNode root) {
                return ask(user, [&](Host host) { host.destroy(root); });
            },
            [](void *user, GwNode node, GwNode *children, size_t capacity, size_t *count) {
                return ask(user, [&](Host host) {
                    const std::vector<GwNode> listed = host.children(node);
                    *count = listed.size();
                    std::copy_n(listed.begin(), *count < capacity ? *count : capacity, children);
                });
            },
            [](void *user, GwNode node, GwRoles *roles) {
                return ask(user, [&](Host host) { *roles = host.roles(node); });
            },
            [](void *user, GwNode mesh, uint32_t *count) {
                return ask(user, [&](Host host) { *count = host.surface_count(mesh); });
            },
            [](void *user, GwNode mesh, uint32_t surface, GwMaterial *material) {
                return ask(user, [&](Host host) { *material = host.material(mesh, surface); });
            },
            [](void *user, GwNode mesh, uint32_t surface, GwMaterial material) {
                return ask(user, [&](Host host) { host.set_material(mesh, surface, material); });
            },
            [](void *user, GwNode node, char *name, size_t capacity) {
                return ask(user, [&](Host host) { host.node_name(node).copy(name, capacity); });
            },
            [](void *user, GwMaterial material, char *name, size_t capacity) {
                return ask(user,
                           [&](Host host) { host.material_name(material).copy(name, capacity); });
            },
            [](void *user, GwNode player, GwClips *clips) {
                return ask(user, [&](Host host) { *clips = host.clips(player); });
            },
        };
    }

    SceneHost &host_;
    GwFinalizeOptions options_;
    std::vector<GwSurfaceMatch> matches_;
};

// Spreads the finalizing of loaded scenes over ticks.
class AnimatedSceneQueue : public detail::Owner<gw_animated_scene_queue_destroy> {
public:
    using Owner::Owner;

    static Result<AnimatedSceneQueue> create(uint32_t per_tick) {
        auto made = detail::adopt<AnimatedSceneQueue>(gw_animated_scene_queue_create, per_tick);
        made.value.per_tick_ = made ? per_tick : 0;
        return made;
    }

    GwStatus add(uint64_t item) { return gw_animated_scene_queue_add(handle(), item); }
    Result<std::vector<uint64_t>> tick() {
        std::vector<uint64_t> items(per_tick_);
        const auto [status, count] =
            get<size_t>(gw_animated_scene_queue_tick, items.data(), items.size());
        items.resize(count);
        return {status, std::move(items)};
    }

private:
    uint32_t per_tick_ = 0;
};

// Owns the most recently used prototypes, and frees them through a host, which must outlive it.
// With a capacity that is refused, every call answers GW_ERROR_INVALID_HANDLE.
class AnimatedSceneCache {
public:
    struct Entry {
        GwNode prototype;
        uint32_t is_static;
    };

    AnimatedSceneCache(SceneHost &host, uint32_t capacity) : caller_(host) {
        gw_animated_scene_cache_create(capacity, &handle_);
    }
    AnimatedSceneCache(const AnimatedSceneCache &) = delete;
    AnimatedSceneCache &operator=(const AnimatedSceneCache &) = delete;
    ~AnimatedSceneCache() { gw_animated_scene_cache_destroy(handle_, &nodes_); }

    GwStatus store(uint64_t scene, GwNode prototype) {
        return gw_animated_scene_cache_store(handle_, &nodes_, scene, prototype);
    }
    Result<Entry> prototype(uint64_t scene) {
        Entry found{};
        return {
            gw_animated_scene_cache_prototype(handle_, scene, &found.prototype, &found.is_static),
            found};
    }

private:
    AnimatedSceneFinalizer caller_;
    const GwNodes nodes_ = caller_.table();
    GwAnimatedSceneCache handle_ = 0;
};

} // namespace groundwork

#endif
