// The scenarios that every host runs.
#include "check.h"
#include "level.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Step {
    char verb[32];
    char name[32];
    double n[7];
} Step;

static Step parse(const char *line) {
    Step step = {0};
    int used = 0;
    size_t count = 0;
    for (char word[32]; count < 7 && sscanf(line, "%31s%n", word, &used) == 1; line += used) {
        char *end = NULL;
        step.n[count] = strtod(word, &end);
        if (*end == '\0') {
            count++;
        } else {
            memcpy(step.verb[0] ? step.name : step.verb, word, sizeof word);
        }
    }
    return step;
}

static bool is(const Step *step, const char *verb) { return strcmp(step->verb, verb) == 0; }

static bool is_near(double a, double b) { return fabs(a - b) <= 0.01; }

static void add_slab(Level *level, const Step *step) {
    static char names[8][32];
    const double *n = step->n;
    memcpy(names[level->count], step->name, sizeof step->name);
    level_add(
        level,
        (Slab){
            names[level->count], {n[0], n[1], n[2], n[3]}, n[4], is(step, "mover"), {n[5], n[6]}});
}

static bool changes_level(Level *level, const Step *step) {
    if (is(step, "scenario")) {
        GwGroundSettings settings = default_settings();
        settings.ignore = (const char *[]){"roof"};
        settings.ignore_count = 1;
        OK(gw_ground_destroy(level->ground));
        level_open(level, &settings);
        level->count = 0;
    } else if (is(step, "slab") || is(step, "mover")) {
        add_slab(level, step);
    } else if (is(step, "remove")) {
        for (size_t i = 0; i < level->count; i++) {
            if (strcmp(level->slabs[i].name, step->name) == 0) {
                level->slabs[i].y = -INFINITY;
            }
        }
    } else if (is(step, "tick")) {
        for (int tick = 0; tick < step->n[0]; tick++) {
            OK(gw_ground_tick_with_shapes(level->ground, &level->shapes, &level->rays));
        }
    } else if (is(step, "fill")) {
        level_fill(level, (GwArea){step->n[0], step->n[1], step->n[2], step->n[3]});
    } else {
        return false;
    }
    return true;
}

static bool holds(Level *level, const Step *step) {
    const double *n = step->n;
    const uint64_t cached = stats_of(level).cached;
    GwHeight height = {0};
    if (is(step, "invalidate")) {
        size_t tiles = 0;
        OK(gw_ground_invalidate(level->ground, &(GwArea){n[0], n[1], n[2], n[3]}, &tiles));
        return (double)tiles == n[4];
    }
    if (is(step, "below")) {
        const GwVec3 position = {n[0], n[1], n[2]};
        GwHeight in_batch = {0};
        OK(gw_ground_y_below(level->ground, &level->rays, &position, &height));
        OK(gw_ground_y_below_many(level->ground, &level->rays, &position, 1, &in_batch));
        return is_near(height.y, n[3]) && is_near(in_batch.y, n[3]) &&
               stats_of(level).cached == cached + 2;
    }
    if (is(step, "normal")) {
        GwGroundHit at = {0};
        OK(gw_ground_at(level->ground, &level->rays, n[0], n[1], &at));
        return is_near(at.normal.x, n[2]) && is_near(at.normal.y, n[3]) &&
               is_near(at.normal.z, n[4]);
    }
    OK(gw_ground_y(level->ground, &level->rays, n[0], n[1], &height));
    if (is(step, "none")) {
        return height.answer == GW_ANSWER_NO_GROUND;
    }
    return is_near(height.y, n[2]) &&
           is(step, stats_of(level).cached > cached ? "cached" : "exact");
}

static void the_shared_scenarios_hold(void) {
    FILE *file = fopen("tests/scenarios.txt", "r");
    CHECK(file != NULL);
    Level level;
    level_open(&level, NULL);
    for (char line[256]; file && fgets(line, sizeof line, file);) {
        const Step step = parse(line);
        if (step.verb[0] && !is(&step, "#") && !changes_level(&level, &step)) {
            check(holds(&level, &step), line, __FILE__, __LINE__);
        }
    }
    OK(gw_ground_destroy(level.ground));
    CHECK(file && fclose(file) == 0);
}

void scenario_tests(void) { RUN(the_shared_scenarios_hold); }
