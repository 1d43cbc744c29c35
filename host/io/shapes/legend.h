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
    bool is_tank;      /* A run of `assemble`, not of a scene. */
    Container container;
    size_t locked_kinds;  /* The last kinds are those of an assembly's placed parts, */
    uint32_t part_bodies; /* each of which is this many bodies. */
    size_t group_count;   /* Or the last kinds are groups of particles, */
    MatterKind matters[MATTER_MAX_GROUPS]; /* and are these. */
} Legend;

typedef struct LegendPlan {
    const char *identity;
    double timestep;
    bool has_ground;
    bool is_scaled;
    bool is_tank; /* These four are as in a Legend. */
    Container container;
    size_t locked_kinds;
    uint32_t part_bodies;
    size_t kind_count;
    const Collider *colliders;
    const Appearance *appearances; /* May be NULL. */
    size_t group_count;            /* As in a Legend. */
    const MatterKind *matters;
} LegendPlan;

/* Both leave a legend that needs freeing, even after a failure. */
bool legend_create(Legend *legend, const LegendPlan *plan, ShoalError *error);
bool legend_parse(Legend *legend, const char *json, size_t size, ShoalError *error);
void legend_free(Legend *legend);

bool legend_is_locked(const Legend *legend, size_t kind);
/* MATTER_KINDS for a kind of body. */
MatterKind legend_matter(const Legend *legend, size_t kind);

#endif
