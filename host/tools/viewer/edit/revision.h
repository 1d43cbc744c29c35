/* One state of a document: its text, and what the engine's own readers make of that. It never
 * changes, and exists only if it could be read, so no edit can leave a file that does not open. */
#ifndef SHOAL_EDIT_REVISION_H
#define SHOAL_EDIT_REVISION_H

#include "base/array.h"
#include "model/scene.h"
#include "shoal/shape.h"
#include "tools/viewer/edit/tree.h"
#include "tools/viewer/playback/backdrop.h"

typedef enum DocumentKind {
    DOCUMENT_SCENE,
    DOCUMENT_MODULE, /* Read as a scene, so that it may be in pieces for a while. */
    DOCUMENT_TARGET,
    DOCUMENT_KINDS
} DocumentKind;

/* Each is an item of one of a scene's lists, but for a module, which is a part of one. */
typedef enum ThingKind {
    THING_BODY,
    THING_GENERATOR,
    THING_MODULE,
    THING_PARTICLES,
    THING_DRAIN,
    THING_JOINT,
    THING_GEAR,
    THING_CONNECTOR,
    THING_SENSOR,
    THING_KINDS
} ThingKind;

extern const char *const thing_lists[THING_KINDS]; /* Their keys. */

typedef struct Address {
    ThingKind kind;
    uint32_t index;  /* In the list. */
    uint32_t member; /* Of a robot. */
} Address;

typedef ARRAY_OF(Address) Addresses;

/* A module of a robot that repeats is one thing for all copies, and has the first one's lumps. */
typedef struct Thing {
    Address address;
    const cJSON *json; /* For a module, its robot's. */
    const char *name;
    const SceneModule *module;
    uint32_t first_lump, lump_count;
} Thing;

/* What takes up room: the bodies, then the groups of particles, then the drains. */
typedef struct Lump {
    Collider collider;
    Pose pose;
} Lump;

/* The owner of an assembly's plain parts, and of the structure that they become. */
#define NO_THING UINT32_MAX

typedef struct Revision {
    unsigned holders;
    Text text;
    ShoalShape *shape; /* Of a target, unless it is empty. It has none of the rest. */

    cJSON *tree;
    ShoalScene *scene;
    Thing *things; /* By kind. */
    size_t thing_count, robot_count, lump_count;
    size_t first_things[THING_KINDS + 1];
    size_t *first_members; /* Among the things: of each robot, and one more. */
    uint32_t *owners;      /* Likewise: of each lump, or NO_THING. */
} Revision;

/* `folder` is the one that file names are relative to. The tree is taken, even on failure. */
Revision *revision_of_tree(DocumentKind kind, cJSON *tree, const char *folder, ShoalError *error);
Revision *revision_of_text(DocumentKind kind, const char *text, const char *folder,
                           ShoalError *error);
/* For one of its forces. It is then read and played in water. */
bool module_needs_fluid(const cJSON *module);
Revision *revision_hold(Revision *revision);
void revision_release(Revision *revision);

/* NULL if there is no such thing. */
const Thing *revision_find(const Revision *revision, Address address);
/* For each thing, whether it is in a list of Address. The caller frees the result. */
bool *revision_mark(const Revision *revision, const Addresses *addresses, ShoalError *error);
/* Marks every module of a robot that has one marked. */
void revision_mark_robots(const Revision *revision, bool *marks);

Lump revision_lump(const Revision *revision, size_t index);
/* An assembly's spare parts and its structure are not in the world at the start. */
bool revision_lump_is_absent(const Revision *revision, size_t index);
Pose thing_pose(const Revision *revision, const Thing *thing);
void thing_include(const Revision *revision, const Thing *thing, Bounds *bounds);
/* Of a joint, a connector or a sensor, from its pose on a body of the scene. */
Pose revision_mounted_pose(const Revision *revision, uint32_t body, Pose pose);

static inline size_t thing_number(const Revision *revision, const Thing *thing)
{
    return (size_t)(thing - revision->things);
}

/* What an item of "forces" is on. Either may be WORLD_BODY. */
typedef struct ForceMount {
    const char *name;
    uint32_t body, connector;
} ForceMount;

ForceMount revision_force(const Revision *revision, size_t index);
/* The first of the modules that are an assembly's parts, or NULL. */
const Thing *revision_part_module(const Revision *revision);

/* `marks` is by thing. */
static inline bool lump_is_marked(const Revision *revision, const bool *marks, size_t lump)
{
    return revision->owners[lump] != NO_THING && marks[revision->owners[lump]];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name. */
#define FOR_EACH_THING(thing, revision, kind)                                                      \
    for (const Thing *thing = (revision)->things + (revision)->first_things[kind];                 \
         thing < (revision)->things + (revision)->first_things[(kind) + 1]; thing++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
