/* What a trajectory says once: which run it is of, and the shapes of its bodies. Every format
 * carries it as the same line of JSON. */
#ifndef SHOAL_SHAPES_LEGEND_H
#define SHOAL_SHAPES_LEGEND_H

#include "base/text.h"
#include "model/scene.h"

enum {
    LEGEND_MAX_BYTES = 1 << 26
};

typedef struct Legend {
    char *json;
    char *identity;    /* As model/identity.h has it. */
    ShoalScene *kinds; /* One body for each kind, with the run's timestep and ground. */
    bool is_scaled;    /* Whether a body's scale can differ from 1. */
    double tank_radius, tank_height;       /* 0 for a scene. */
    size_t group_count;                    /* The last kinds are groups of particles, */
    MatterKind matters[MATTER_MAX_GROUPS]; /* and are these. */
} Legend;

typedef struct LegendPlan {
    const char *identity;
    double timestep;
    bool has_ground;
    bool is_scaled;
    double tank_radius, tank_height;
    size_t kind_count;
    const Collider *colliders;
    const Appearance *appearances; /* May be NULL. */
    const char *const *names;      /* NULL names the kinds after their shapes. */
    size_t group_count;            /* As in a Legend. */
    const MatterKind *matters;
} LegendPlan;

/* Both leave a legend that needs freeing, even after a failure. */
bool legend_create(Legend *legend, const LegendPlan *plan, ShoalError *error);
bool legend_parse(Legend *legend, const char *json, size_t size, ShoalError *error);
void legend_free(Legend *legend);

/* MATTER_KINDS for a kind of body. */
MatterKind legend_matter(const Legend *legend, size_t kind);

#endif
