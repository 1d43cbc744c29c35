/* Where the free cubes start: each in a random box of a grid that fills the tank, so that none
 * overlap at any concentration. */
#ifndef SHOAL_ASSEMBLY_SITES_H
#define SHOAL_ASSEMBLY_SITES_H

#include <stdint.h>

#include "features/assembly/blueprint.h"
#include "model/tank.h"
#include "shoal/body.h"

/* A scene's bodies other than those from `first` to `end`, which are its parts. */
typedef struct Obstacles {
    const ShoalScene *scene; /* May be NULL. */
    size_t first, end;
} Obstacles;

typedef struct Sites {
    const Blueprint *built; /* If its first stage stands in the tank. */
    Obstacles obstacles;
    double spacing;
    Vector reach;  /* How far a part extends from its middle along each axis. */
    bool can_turn; /* Whether a box has room for a cube in any orientation. */
    int across;    /* Boxes along a diameter; those that meet anything are not used.
                    */
    int layers;
    uint64_t count;
} Sites;

/* Picks one run's sites in order. */
typedef struct SitePicker {
    const Sites *sites;
    const ShoalTank *tank;
    uint64_t seed;
    uint64_t draws;
    uint64_t next_box;
    uint64_t sites_left;
    uint32_t cubes_left;
} SitePicker;

/* `built` may be NULL. */
bool sites_find(const ShoalTank *tank, const Blueprint *built, Obstacles obstacles, uint32_t cubes,
                Sites *sites, ShoalError *error);

SitePicker sites_picker(const Sites *sites, const ShoalTank *tank, uint32_t cubes, uint64_t seed);
/* The next cube, with no spin. Its velocity is a thermal one for a mass of 1 kg. */
ShoalBodyState sites_pick(SitePicker *picker);

/* The lone cube of a tank with a `probe_distance`: upright and at rest. */
bool sites_probe(const ShoalTank *tank, const Blueprint *blueprint, bool is_built,
                 ShoalBodyState *probe, ShoalError *error);

#endif
