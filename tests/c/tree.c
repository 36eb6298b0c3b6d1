#include "tree.h"

#include <stdio.h>
#include <stdlib.h>

GwNode id_of(const Node *node) { return (GwNode)(uintptr_t)node; }

Node *node_of(GwNode id) { return (Node *)(uintptr_t)id; } // NOLINT(performance-no-int-to-ptr)

Node *tree_add(Tree *tree, Node *parent, Node node) {
    Node *added = malloc(sizeof *added);
    if (!added) {
        abort();
    }
    *added = node;
    tree->alive++;
    if (parent) {
        added->roles |= GW_ROLE_ATTACHED;
        parent->children[parent->child_count++] = added;
    }
    return added;
}

static int32_t outcome(void *user) {
    Tree *tree = user;
    return tree->fail_from > 0 && ++tree->calls >= tree->fail_from;
}

static int32_t instantiate(void *tree, uint64_t scene, GwNode *root) {
    if (outcome(tree) || scene == SCENE_NONE) {
        return scene != SCENE_NONE;
    }
    Node *top = tree_add(tree, NULL, (Node){.roles = scene == SCENE_FLAT ? 0 : GW_ROLE_SPATIAL});
    Node *body = tree_add(tree, top,
                          (Node){.name = "body",
                                 .roles = GW_ROLE_MESH,
                                 .surface_count = 2,
                                 .materials = {OLD_EYES, OLD_FUR}});
    body->loop = scene == SCENE_LOOP ? top : NULL;
    if (scene != SCENE_ROCK) {
        const GwClips clips = scene == SCENE_SILENT ? GW_CLIPS_NONE : GW_CLIPS_PLAYABLE;
        tree_add(tree, body, (Node){.roles = GW_ROLE_PLAYER, .clips = clips});
    }
    *root = id_of(top);
    return 0;
}

static int32_t free_node(void *tree, GwNode root) {
    Node *node = node_of(root);
    for (size_t i = 0; i < node->child_count; i++) {
        free_node(tree, id_of(node->children[i]));
    }
    ((Tree *)tree)->alive--;
    free(node);
    return 0;
}

static int32_t children(void *tree, GwNode id, GwNode *out, size_t capacity, size_t *count) {
    const Node *node = node_of(id);
    *count = node->child_count + (node->loop != NULL);
    for (size_t i = 0; i < *count && i < capacity; i++) {
        out[i] = id_of(i < node->child_count ? node->children[i] : node->loop);
    }
    return outcome(tree);
}

static int32_t roles(void *tree, GwNode node, GwRoles *out) {
    *out = node_of(node)->roles;
    return outcome(tree);
}

static int32_t surface_count(void *tree, GwNode mesh, uint32_t *count) {
    *count = node_of(mesh)->surface_count;
    return outcome(tree);
}

static int32_t get_material(void *tree, GwNode mesh, uint32_t surface, GwMaterial *material) {
    *material = node_of(mesh)->materials[surface];
    return outcome(tree);
}

static int32_t set_material(void *tree, GwNode mesh, uint32_t surface, GwMaterial material) {
    node_of(mesh)->materials[surface] = material;
    return outcome(tree);
}

static int32_t node_name(void *tree, GwNode node, char *name, size_t capacity) {
    (void)snprintf(name, capacity, "%s", node_of(node)->name ? node_of(node)->name : "");
    return outcome(tree);
}

static int32_t material_name(void *tree, GwMaterial material, char *name, size_t capacity) {
    (void)snprintf(name, capacity, "%s", material == FUR || material == OLD_FUR ? "fur" : "eyes");
    return outcome(tree);
}

static int32_t clips(void *tree, GwNode player, GwClips *out) {
    *out = node_of(player)->clips;
    return outcome(tree);
}

void tree_open(Tree *tree) {
    *tree = (Tree){.nodes = {sizeof(GwNodes), tree, instantiate, free_node, children, roles,
                             surface_count, get_material, set_material, node_name, material_name,
                             clips}};
}
