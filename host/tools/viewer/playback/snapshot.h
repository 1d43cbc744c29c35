/* One moment of a session, with all that is needed to draw and describe it. */
#ifndef SHOAL_PLAYBACK_SNAPSHOT_H
#define SHOAL_PLAYBACK_SNAPSHOT_H

#include "base/array.h"
#include "device/outlet.h"
#include "features/assembly/records.h"
#include "model/matter.h"
#include "model/tank.h"
#include "shoal/sim.h"
#include "tools/viewer/playback/pieces.h"

/* What goes straight into OpenGL's buffers: Instances, then Marks, and Specks in the last. */
typedef enum Channel {
    CHANNEL_BODIES,
    CHANNEL_FORCES,
    CHANNEL_CONTACTS,
    CHANNEL_FLOW,
    CHANNEL_SPECKS,
    CHANNELS
} Channel;

/* Instances that the host places. Those of the target and the sinks are flat, and face along z. */
typedef enum Fixture {
    FIXTURE_PLACED,
    FIXTURE_PLANNED, /* Cubes that a plan has yet to place. */
    FIXTURE_TARGET,
    FIXTURE_HOLES,
    FIXTURE_SINKS,
    FIXTURE_CONNECTORS, /* That are free. */
    FIXTURE_DOCKS,
    FIXTURE_RAYS,
    FIXTURES
} Fixture;

#define NO_BODY UINT32_MAX

typedef struct Wishes {
    bool wants[CHANNELS]; /* Bodies and specks are always given. */
    bool wants_docks, wants_rays;
    uint32_t inspected; /* A body's number, counted over all runs. */
    double lag;         /* Show the bodies as they were this long ago; less than a step. */
} Wishes;

typedef struct Inspection {
    uint32_t body; /* NO_BODY if there is none, or it has left. */
    const char *name;
    enum Guise guise;
    double mass; /* NaN if it is not known. */
    Vector position, velocity, spin;
    bool is_held;
    Vector grip;
} Inspection;

typedef struct SessionClock {
    uint64_t step;
    uint64_t first_step, last_step; /* Of a recording. */
    double seconds;
    double timestep;
    bool is_over;
} SessionClock;

typedef struct TankTally {
    uint64_t seed;
    uint32_t placed, target_cubes; /* Of the shape that is being grown. */
} TankTally;

typedef ARRAY_OF(TankTally) TankTallies;

typedef struct SpeciesKey {
    const char *name; /* NULL past the last. */
    uint32_t colour;
} SpeciesKey;

/* Specks of one kind and colour. Cloth or a soft body with no triangles is drawn as grains. */
typedef struct SpeckGroup {
    MatterKind kind;
    uint32_t colour; /* As in geometry/looks.h. */
    uint32_t first, count;
    uint32_t first_triangle, triangle_count;
} SpeckGroup;

typedef ARRAY_OF(SpeckGroup) SpeckGroups;

typedef struct Snapshot {
    Outlet outlets[CHANNELS];
    size_t needs[CHANNELS]; /* In bytes. If an outlet was smaller, the snapshot is not filled. */
    bool is_filled;
    uint32_t counts[CHANNELS];
    PieceGroups groups;
    PieceGroups placed_groups; /* Likewise, of FIXTURE_PLACED. */
    Instances fixtures[FIXTURES];
    TankTallies tallies; /* By run. */
    SpeckGroups speck_groups;
    ARRAY_OF(uint32_t) triangles; /* Three specks each. */

    Backdrop backdrop;
    SessionClock clock;
    uint32_t numbers;       /* That bodies can have. */
    uint32_t moving_bodies; /* Awake or asleep. */
    uint32_t particles;     /* That are present. */
    double particle_radius; /* Half their spacing. */
    double kinetic_energy;  /* Translational, per moving body; NaN if it is not known. */
    double rms_speed;       /* Of bodies and particles. */
    uint64_t placed;        /* Summed over runs. */
    uint64_t target_cubes;  /* Likewise; 0 if there is no target. */
    const char *part_noun;  /* Such as "cube". NULL if nothing is being assembled. */
    SpeciesKey species[MOST_SPECIES];
    bool is_released; /* The structure has left the lattice. */
    double last_lock_seconds;
    uint32_t plan_steps;         /* 0 if there is no plan. */
    bool has_guise[GUISE_COUNT]; /* Among the structure's cubes and the plan's. */
    const char *strategy;        /* NULL if there is none to name. */
    const char *strategy_file;   /* That can be chosen, and is then read again. May be NULL. */
    ShoalTank tank;              /* Of running tanks, as it was set. */
    Inspection inspection;
    Text readings; /* Of its module: a name, a value, a name and so on, each ending with a NUL. */
    ShoalSimInfo sim; /* Of a running scene. */
    Text printed;     /* The last lines that its scripts printed. */
    Text fault;       /* Why a script stopped the run. */
} Snapshot;

/* Forgets what it showed, but keeps its memory and its outlets. */
void snapshot_clear(Snapshot *snapshot);
/* Leaves the outlets to their owner. */
void snapshot_free(Snapshot *snapshot);

/* For bodies that the host has posed. It copies them if there is room. */
void snapshot_take_pieces(Snapshot *snapshot, const Pieces *pieces);
/* Adds them to FIXTURE_PLACED. */
void snapshot_add_placed(Snapshot *snapshot, const Pieces *pieces);

/* Whether every outlet is as large as `needs` says. */
bool snapshot_has_room(const Snapshot *snapshot);
bool snapshot_check(const Snapshot *snapshot, ShoalError *error);

#endif
