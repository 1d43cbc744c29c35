/* Making, turning and undoing the connections between modules. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/rig.h"

/* In the radius of the smaller module. A misfit counts the distance, and the turn that is needed.
 */
#define SNAP_REACH 0.7
#define MISFIT_PER_RADIAN 0.25

enum {
    DEGREES_PER_TURN = 15 /* For connectors that dock at any angle. */
};

/* A free connector. */
typedef struct Face {
    const Thing *thing;
    uint32_t connector;
    Pose pose;
    double radius; /* Of its module. */
} Face;

typedef ARRAY_OF(Face) Faces;

static const SceneConnector *connector_of(const Face *face)
{
    return &module_mechanism(face->thing->module)->connectors[face->connector];
}

static bool fit(const SceneConnector *a, const SceneConnector *b)
{
    return strcmp(a->standard, b->standard) == 0 &&
           (a->gender == GENDER_NEUTRAL || a->gender != b->gender);
}

static void list_faces(const Revision *revision, const Thing *thing, const bool *is_taken,
                       Pose motion, Faces *faces)
{
    const SceneModule *module = thing->module;
    const Mechanism *own = module_mechanism(module);
    Bounds bounds = NO_BOUNDS;
    thing_include(revision, thing, &bounds);
    for (uint32_t i = 0; i < own->connector_count; i++) {
        if (is_taken[module->first_connector + i])
            continue;
        const Mounting *mounting = &own->connectors[i].mounting;
        const Pose pose =
            revision_mounted_pose(revision, module_body(module, mounting->body), mounting->pose);
        const Face face = {thing, i, pose_product(motion, pose), bounds_radius(bounds)};
        ARRAY_ADD(faces, face);
    }
}

/* Those of the robot that moves, and those of the others. One that repeats has none. */
static bool list_free_faces(const Revision *revision, uint32_t mover, Pose motion, Faces faces[2],
                            ShoalError *error)
{
    const Population *all = &revision->scene->population;
    bool *is_taken = allocate(all->connector_count, sizeof *is_taken, error);
    if (!is_taken)
        return false;
    for (const SceneConnection *dock = all->connections;
         dock < all->connections + all->connection_count; dock++)
        is_taken[dock->a] = is_taken[dock->b == WORLD_BODY ? dock->a : dock->b] = true;
    FOR_EACH_THING (thing, revision, THING_MODULE) {
        const bool moves = thing->address.index == mover;
        if (!tree_member(thing->json, "repeat"))
            list_faces(revision, thing, is_taken, moves ? motion : POSE_IDENTITY, &faces[!moves]);
    }
    free(is_taken);
    return array_check(&faces[0].any, error) && array_check(&faces[1].any, error);
}

static int compare_x(const void *left, const void *right)
{
    const double a = ((const Face *)left)->pose.at.at[0], b = ((const Face *)right)->pose.at.at[0];
    return (a > b) - (a < b);
}

static size_t first_from(const Face *sorted, size_t count, double x)
{
    size_t low = 0;
    while (low < count)
        if (sorted[(low + count) / 2].pose.at.at[0] < x)
            low = (low + count) / 2 + 1;
        else
            count = (low + count) / 2;
    return low;
}

static double misfit_of(const Face *own, const Face *other)
{
    const Vector apart = vector_sub(own->pose.at, other->pose.at);
    const double radius = fmin(own->radius, other->radius), reach = SNAP_REACH * radius;
    if (vector_dot(apart, apart) > reach * reach || !fit(connector_of(own), connector_of(other)))
        return INFINITY;
    const double opposition = -vector_dot(pose_axis(own->pose, 2), pose_axis(other->pose, 2));
    return vector_length(apart) / radius + MISFIT_PER_RADIAN * acos(fmin(fmax(opposition, -1), 1));
}

static bool find_nearest(Faces faces[2], Face pair[2])
{
    Face *others = faces[1].items;
    const size_t count = faces[1].count;
    if (count == 0)
        return false;
    qsort(others, count, sizeof *others, compare_x);
    double least = SNAP_REACH;
    FOR_EACH_ITEM (const Face, own, &faces[0]) {
        const double x = own->pose.at.at[0], reach = SNAP_REACH * own->radius;
        for (size_t i = first_from(others, count, x - reach);
             i < count && others[i].pose.at.at[0] < x + reach; i++) {
            const double misfit = misfit_of(own, &others[i]);
            if (misfit >= least)
                continue;
            least = misfit;
            pair[0] = *own;
            pair[1] = others[i];
        }
    }
    return pair[0].thing && pair[1].thing;
}

static int nearest_turn(const Face *own, const Face *host)
{
    const int turns = turns_between(connector_of(own), connector_of(host));
    double least = INFINITY;
    int nearest = 0;
    for (int turn = 0; turn < turns; turn++) {
        const Pose seat = pose_product(host->pose, dock_travel(2 * M_PI * turn / turns));
        const double angle = rotation_angle(pose_within(seat, own->pose).turn);
        nearest = angle < least ? turn : nearest;
        least = fmin(least, angle);
    }
    return nearest;
}

static bool open_rig(Rig *rig, Draft *draft, const Document *document, ShoalError *error)
{
    if (!draft_open(draft, document, error))
        return false;
    draft_fix_names(draft);
    *rig = (Rig){.draft = draft};
    return true;
}

static bool commit_rig(Rig *rig, Document *document, ShoalError *error)
{
    rig_store(rig);
    draft_settle(rig->draft, 0);
    return draft_commit(rig->draft, document, error);
}

/* A module that has no behaviour takes that of the one that it joins. */
static void share_behaviour(const Rig *rig, uint32_t host, uint32_t first_guest)
{
    static const char *const keys[] = {"behaviour", "parameters"};
    for (uint32_t i = first_guest; i < rig->modules.count; i++) {
        cJSON *guest = rig_module(rig, i)->settings;
        const bool has_own = tree_member(guest, "behaviour");
        for (size_t k = 0; k < 2 && !has_own; k++) {
            const cJSON *value = tree_member(rig_module(rig, host)->settings, keys[k]);
            if (value)
                draft_put(rig->draft, guest, keys[k], cJSON_Duplicate(value, true));
        }
    }
}

static bool dock(Document *document, const Face *own, const Face *host, ShoalError *error)
{
    Draft draft;
    Rig rig;
    if (!open_rig(&rig, &draft, document, error))
        return false;
    const uint32_t host_module =
        rig_load(&rig, host->thing->address.index) + host->thing->address.member;
    const uint32_t first_guest = rig_load(&rig, own->thing->address.index);
    const RigLink link = {{{host_module, host->connector},
                           {first_guest + own->thing->address.member, own->connector}},
                          nearest_turn(own, host),
                          false};
    ARRAY_ADD(&rig.links, link);
    share_behaviour(&rig, host_module, first_guest);
    return commit_rig(&rig, document, error);
}

static bool selects_one_robot(const Document *document)
{
    const Thing *lead = document_lead(document);
    FOR_EACH_ITEM (const Address, address, &document->selection)
        if (!lead || address->kind != THING_MODULE || address->index != lead->address.index)
            return false;
    return lead != NULL;
}

bool edit_move_and_dock(Document *document, Pose motion, bool *has_docked, ShoalError *error)
{
    Faces faces[2] = {0};
    Face pair[2] = {{0}};
    const bool may_dock = selects_one_robot(document);
    const bool ok =
        !may_dock || list_free_faces(document->now, document_lead(document)->address.index, motion,
                                     faces, error);
    *has_docked = ok && may_dock && find_nearest(faces, pair);
    array_free(&faces[0].any);
    array_free(&faces[1].any);
    return ok && (*has_docked ? dock(document, &pair[0], &pair[1], error)
                              : edit_move(document, motion, error));
}

/* Its link to the module with the lowest number, which in a robot that was built up is its host. */
static RigLink *holding_link(const Rig *rig, uint32_t module, int *side)
{
    RigLink *found = NULL;
    FOR_EACH_ITEM (RigLink, link, &rig->links)
        for (int i = 0; i < 2; i++)
            if (link->ends[i].module == module &&
                link->ends[!i].module < (found ? found->ends[!*side].module : WORLD_BODY)) {
                found = link;
                *side = i;
            }
    return found;
}

static bool is_in_use(const Rig *rig, RigEnd end)
{
    FOR_EACH_ITEM (const RigLink, link, &rig->links)
        for (int i = 0; i < 2; i++)
            if (link->ends[i].module == end.module && link->ends[i].connector == end.connector)
                return true;
    return false;
}

static void take_next_turn(const Rig *rig, RigLink *link, int side)
{
    const int turns =
        turns_between(rig_connector(rig, link->ends[side]), rig_connector(rig, link->ends[!side]));
    link->turn = (link->turn + turns + (turns == 360 ? DEGREES_PER_TURN : 1)) % turns;
}

static void take_next_face(const Rig *rig, RigLink *link, int side)
{
    RigEnd end = link->ends[side];
    const size_t count =
        module_mechanism(rig_module(rig, end.module)->thing->module)->connector_count;
    for (size_t tried = 1; tried < count; tried++) {
        end.connector = (uint32_t)((end.connector + 1) % count);
        if (!is_in_use(rig, end) &&
            fit(rig_connector(rig, end), rig_connector(rig, link->ends[!side]))) {
            link->ends[side] = end;
            link->turn = 0;
            return;
        }
    }
}

static bool change_dock(Document *document, void (*change)(const Rig *, RigLink *, int),
                        ShoalError *error)
{
    const Thing *lead = document_lead(document);
    if (!lead || !lead->module)
        return BAD_INPUT(error, "select a module that is docked to another");
    Draft draft;
    Rig rig;
    if (!open_rig(&rig, &draft, document, error))
        return false;
    int side = 0;
    rig_load(&rig, lead->address.index);
    RigLink *link = holding_link(&rig, lead->address.member, &side);
    if (link) {
        change(&rig, link, side);
        return commit_rig(&rig, document, error);
    }
    rig_store(&rig);
    draft_free(&draft);
    return BAD_INPUT(error, "\"%s\" is docked to nothing; drag it to a free connector first",
                     lead->name);
}

bool edit_next_turn(Document *document, ShoalError *error)
{
    return change_dock(document, take_next_turn, error);
}

bool edit_next_face(Document *document, ShoalError *error)
{
    return change_dock(document, take_next_face, error);
}

static bool is_selected(const Rig *rig, RigEnd end)
{
    return end.module != WORLD_BODY &&
           rig->draft
               ->is_selected[thing_number(rig->draft->base, rig_module(rig, end.module)->thing)];
}

bool edit_disconnect(Document *document, ShoalError *error)
{
    Draft draft;
    Rig rig;
    if (!open_rig(&rig, &draft, document, error))
        return false;
    rig_load_marked(&rig, draft.is_selected);
    bool has_border = false;
    FOR_EACH_ITEM (RigLink, link, &rig.links)
        has_border |= link->is_gone =
            is_selected(&rig, link->ends[0]) != is_selected(&rig, link->ends[1]);
    FOR_EACH_ITEM (RigLink, link, &rig.links)
        link->is_gone |= !has_border && is_selected(&rig, link->ends[0]);
    return commit_rig(&rig, document, error);
}
