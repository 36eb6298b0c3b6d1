// The test host's scene tree. Nodes come from malloc, so the leak checker sees any that is lost.
#ifndef TREE_H
#define TREE_H

#include <groundwork.h>

#define MAX_CHILDREN 40

typedef struct Node {
    const char *name;
    GwRoles roles;
    GwClips clips;
    uint32_t surface_count;
    GwMaterial materials[2];
    size_t child_count;
    struct Node *children[MAX_CHILDREN];
    // Reported as one more child, but not owned.
    struct Node *loop;
} Node;

typedef struct Tree {
    GwNodes nodes;
    int alive;
    // The callbacks fail from this many calls on, if it is positive.
    int fail_from;
    int calls;
} Tree;

enum Scene { SCENE_NONE, SCENE_FLAT, SCENE_ROCK, SCENE_WOLF, SCENE_SILENT, SCENE_LOOP };
enum Material { FUR = 1, EYES, OLD_FUR, OLD_EYES };

void tree_open(Tree *tree);
Node *tree_add(Tree *tree, Node *parent, Node node);
GwNode id_of(const Node *node);
Node *node_of(GwNode id);

#endif
