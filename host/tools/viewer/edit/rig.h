/* Robots taken apart into modules and links, to be changed and put together again. Each connected
 * piece then becomes a robot, in which the module that was loaded first stays where it is. */
#ifndef SHOAL_EDIT_RIG_H
#define SHOAL_EDIT_RIG_H

#include "base/array.h"
#include "tools/viewer/edit/draft.h"

typedef struct RigModule {
    const Thing *thing;
    cJSON *settings; /* With all that it had from its robot. */
    bool is_gone;
    uint32_t leader; /* The first of its piece. These two are set while storing. */
    uint32_t number; /* In that. */
} RigModule;

typedef struct RigEnd {
    uint32_t module; /* Of the rig, or WORLD_BODY. */
    uint32_t connector;
} RigEnd;

typedef struct RigLink {
    RigEnd ends[2];
    int turn;
    bool is_gone;
} RigLink;

/* Starts zeroed but for its draft, whose names are fixed. */
typedef struct Rig {
    Draft *draft;
    ARRAY_OF(RigModule) modules;
    ARRAY_OF(RigLink) links;
} Rig;

/* Returns the place in the rig of its first module. */
uint32_t rig_load(Rig *rig, uint32_t robot);
/* Those that have a marked module. */
void rig_load_marked(Rig *rig, const bool *marks);
/* Frees the rig, sets the modules' fates, and selects those alone that were selected. */
void rig_store(Rig *rig);

/* In which two connectors can dock. One that docks at any angle counts degrees. */
int turns_between(const SceneConnector *a, const SceneConnector *b);

static inline RigModule *rig_module(const Rig *rig, uint32_t index)
{
    return rig->modules.items + index;
}

static inline const SceneConnector *rig_connector(const Rig *rig, RigEnd end)
{
    return &module_mechanism(rig_module(rig, end.module)->thing->module)->connectors[end.connector];
}

#endif
