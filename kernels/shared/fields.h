/* Every device array, declared once. Allocation, growth, kernel arguments and read-back all come
 * from this table.
 *
 * X(type, name, extent, lifetime). The host fills GIVEN arrays, which no step changes, and STARTED
 * ones. Those and the KEPT ones, which start as zeros, carry state from step to step, and make up
 * a checkpoint: host/io/checkpoint/checkpoint.h says how they may change. A SCRATCH array is zeroed
 * when buffers grow; one that must be zero when a step begins is left so by each step. Between
 * steps, schedule/reorder.cl moves each body's items, and rewrites to_id and to_slot.
 */
#ifndef SHOAL_SHARED_FIELDS_H
#define SHOAL_SHARED_FIELDS_H

#include "features/fields.h"
#include "shared/collider.h"
#include "shared/contact.h"
#include "shared/gauge.h"
#include "shared/pack.h"
#include "shared/sort.h"
#include "shared/world.h"

/* clang-format off */
#define SHOAL_FIELDS(X)                                                                            \
    X(WorldSettings, settings,      PER_WORLD,        GIVEN)                                       \
    X(WorldSettings, sliced,        PER_LIST,         GIVEN)    /* By halvings of the step. */     \
    X(Gauge,         gauges,        PER_LOADED_WORLD, KEPT)                                        \
    X(WorldState,    worlds,        PER_WORLD,        STARTED)                                     \
    X(uint32_t,      queue,         PER_WORLD,        SCRATCH)  /* The worlds to step. */          \
                                                                                                   \
    X(uint32_t,      to_id,         PER_SORTED_SLOT,  GIVEN)    /* See id_of in core/state.cl. */  \
    X(uint32_t,      to_slot,       PER_SORTED_SLOT,  GIVEN)                                       \
    X(uint32_t,      next_slots,    PER_SORTED_SLOT,  SCRATCH)  /* Plus one; 0 to stay. */         \
                                                                                                   \
    X(uint32_t,      world_of,      PER_BODY,         GIVEN)                                       \
    X(int32_t,       role,          PER_BODY,         STARTED)                                     \
    X(Float4,        position,      PER_BODY,         STARTED)                                     \
    X(Float4,        position_low,  PER_FINE_BODY,    STARTED)  /* What rounding left out. */      \
    X(Float4,        orientation,   PER_BODY,         STARTED)                                     \
    X(Float4,        velocity,      PER_BODY,         STARTED)  /* w is the inverse mass. */       \
    X(Float4,        spin,          PER_BODY,         STARTED)                                     \
    X(Float4,        mobility,      PER_BODY,         GIVEN)    /* 1/inertia, 1/mass. */           \
    X(Float4,        shape,         PER_BODY,         GIVEN)    /* Half edges; radius in w. */     \
    X(Float4,        material,      PER_BODY,         GIVEN)    /* See packed_material. */        \
    X(Float4,        belts,         PER_RICH_BODY,    GIVEN)    /* Surface speed; w, roll radius. */\
    X(float,         inner_radius,  PER_BODY,         GIVEN)                                       \
    X(float,         outer_radius,  PER_BODY,         GIVEN)                                       \
    X(uint32_t,      birth_step,    PER_LATE_BODY,    GIVEN)                                       \
    X(Birth,         births,        PER_LATE_BODY,    GIVEN)                                       \
    COLLIDER_FIELDS(X)                                                                             \
    X(float,         odometer,      PER_BODY,         KEPT)     /* Of its fastest point. */        \
    X(float,         slack,         PER_BODY,         KEPT)     /* Broad-phase margin left. */     \
    X(float,         knock,         PER_BODY,         KEPT)     /* Leeway for a repeated step. */  \
    X(uint32_t,      first_cached,  PER_BODY,         KEPT)                                        \
    X(float,         speed2_sum,    PER_BODY,         KEPT)     /* Squared speed, over steps. */   \
    X(float,         speed2_excess, PER_BODY,         KEPT)     /* That sum's rounding error. */   \
    X(Float4,        nudges,        PER_LOADED_BODY,  KEPT)                                        \
    X(uint32_t,      is_stuck,      PER_LOADED_BODY,  KEPT)                                        \
    X(LoadPath,      load_paths,    PER_LOADED_BODY,  KEPT)                                        \
    X(Speeds,        last_speeds,   PER_SENSED_BODY,  KEPT)     /* Before the last step. */        \
    X(Push,          pushes,        PER_FEATURE_BODY, KEPT)     /* See batch_allow_pushes. */      \
    X(Pair,          pairs,         PER_PAIR,         KEPT)                                        \
    X(CachedContact, contact_cache, PER_CONTACT,      KEPT)                                        \
    X(Float4,        last_normals,  PER_LOADED_CONTACT, KEPT)     /* By entry; w counts bounces.*/  \
    X(float,         last_depths,   PER_LOADED_CONTACT, KEPT)   /* Along those, from a's centre. */\
    X(Float4,        last_torques,  PER_RICH_CONTACT,  KEPT)     /* Of rolling and twisting. */     \
                                                                                                   \
    FEATURE_FIELDS(X)                                                                              \
                                                                                                   \
    X(uint32_t,      hub_of,        PER_HUB_BODY,     GIVEN)    /* Plus one. */                    \
    X(uint32_t,      hub_bodies,    PER_HUB,          GIVEN)                                       \
    X(Hub,           hubs,          PER_HUB,          SCRATCH)                                     \
                                                                                                   \
    X(uint32_t,      rest_steps,    PER_SLEEPER,      KEPT)                                        \
    X(uint32_t,      island,        PER_SLEEPER,      KEPT)     /* Leads to its lowest id. */      \
    X(uint32_t,      is_held,       PER_SLEEP_CONTACT, KEPT)     /* A sleeper keeps the entry. */  \
    X(uint32_t,      is_stirred,    PER_SLEEPER,      SCRATCH)  /* By island. */                   \
    X(uint32_t,      vacancies,     PER_SLEEP_CONTACT, SCRATCH)  /* Cached contacts that are not held. */  \
                                                                                                   \
    X(Motion,        motion,        PER_BODY,         SCRATCH)                                     \
    X(Speeds,        substep_start, PER_SUBSTEPPED,   SCRATCH)  /* Before contacts acted. */       \
    X(Speeds,        accelerations, PER_FEATURE_BODY, SCRATCH)  /* Beside gravity. */              \
    X(Float4,        travel,        PER_BODY,         SCRATCH)                                     \
    X(float,         horizon,       PER_BODY,         SCRATCH)  /* Odometer plus sweep. */         \
    X(Colouring,     colouring,     PER_BODY,         SCRATCH)                                     \
                                                                                                   \
    X(SortPlan,      sort_plan,     PER_PACK,         SCRATCH)                                     \
    X(SortKey,       sort_keys,     PER_SORTED,       SCRATCH)                                     \
    X(SortKey,       order_keys,    PER_SORTED,       SCRATCH)                                     \
    X(uint32_t,      cell_starts,   PER_SORT_KEY,     SCRATCH)                                     \
    X(Float4,        sorted_balls,  PER_SORTED,       SCRATCH)  /* Centre and reach. */            \
    X(Member,        members,       PER_SORTED,       SCRATCH)                                     \
                                                                                                   \
    X(uint32_t,      tile_places,   PER_TILED_BODY,   SCRATCH)                                     \
    X(TileRanks,     tile_ranks,    PER_TILED_BODY,   SCRATCH)                                     \
    X(TileRanks,     tiled_bodies,  PER_TILED_BODY,   SCRATCH)                                     \
    X(Tile,          tiles,         PER_TILE,         SCRATCH)                                     \
                                                                                                   \
    X(Crew,          crew,          PER_BATCH,        SCRATCH)                                     \
    X(CrewSeat,      seats,         PER_GROUP,        SCRATCH)                                     \
    X(GroupState,    groups,        PER_GROUP,        SCRATCH)                                     \
    X(uint32_t,      due_pairs,     PER_GROUP_LISTED, SCRATCH)                                     \
    X(Facing,        facing,        PER_GROUP_PAIR,   SCRATCH)                                     \
    X(Contact,       staged,        PER_GROUP_STAGED, SCRATCH)                                     \
    X(WorkspaceStorage, workspaces, PER_GROUP_LANE,   SCRATCH)                                     \
    X(PackState,     packs,         PER_PACK,         SCRATCH)                                     \
    X(Contact,       contacts,      PER_PACK_CONTACT, SCRATCH)                                     \
    X(uint32_t,      waiting_even,  PER_PACK_CONTACT, SCRATCH)  /* For a colour, by round. */      \
    X(uint32_t,      waiting_odd,   PER_PACK_CONTACT, SCRATCH)                                     \
    X(Placing,       placings,      PER_PACK_CONTACT, SCRATCH)                                     \
    X(Colour,        colours,       PER_PACK_COLOUR,  SCRATCH)                                     \
    X(uint32_t,      row_contact,   PER_PACK_ROW,     SCRATCH)                                     \
    X(LeapStorage,   leaps,         PER_PACK_LEAP,    SCRATCH)                                     \
    X(RowStorage,    rows,          PER_PACK_ROW,     SCRATCH)
/* clang-format on */

#endif
