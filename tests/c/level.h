// The test host's physics: rectangles at various heights, tilted about their centres.
#ifndef LEVEL_H
#define LEVEL_H

#include <groundwork.h>
#include <stdbool.h>

typedef struct Slab {
    const char *name;
    GwArea area;
    double y;
    bool moves;
    GwPoint slope;
} Slab;

typedef struct Level {
    GwGround ground;
    GwRays rays;
    GwShapes shapes;
    // What the shape callbacks lend.
    GwBody bodies[8];
    GwShape shape;
    Slab slabs[8];
    size_t count;
} Level;

// Starts a ground service, with default settings if `settings` is null, over a floor at y = 1.
void level_open(Level *level, const GwGroundSettings *settings);
void level_add(Level *level, Slab slab);
GwHit level_hit(const Level *level, const GwRay *ray);
void level_fill(Level *level, GwArea area);
GwGroundSettings default_settings(void);
GwGroundSettings sampling_settings(void);
GwGroundStats stats_of(const Level *level);

#endif
