#include "tools/viewer/edit/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/viewer/edit/members.h"

int turns_between(const SceneConnector *a, const SceneConnector *b)
{
    const int steps = a->symmetry > b->symmetry ? a->symmetry : b->symmetry;
    return steps ? steps : 360;
}

static RigEnd end_of(const Population *all, uint32_t connector, uint32_t first)
{
    if (connector == WORLD_BODY)
        return (RigEnd){WORLD_BODY, 0};
    const SceneModule *module = &all->modules[MODULE_WITH(all, connector, connector)];
    return (RigEnd){first + module->place, connector - module->first_connector};
}

static void load_links(Rig *rig, const SceneModule *head, const SceneModule *tail, uint32_t first)
{
    const Population *all = &rig->draft->base->scene->population;
    const size_t end = tail->first_connector + module_mechanism(tail)->connector_count;
    for (size_t i = 0; i < all->connection_count; i++) {
        const SceneConnection *dock = &all->connections[i];
        if (dock->a < head->first_connector || dock->a >= end)
            continue;
        RigLink link = {.ends = {end_of(all, dock->a, first), end_of(all, dock->b, first)}};
        if (dock->b != WORLD_BODY)
            link.turn = (int)round(
                dock->twist / (2 * M_PI) *
                turns_between(rig_connector(rig, link.ends[0]), rig_connector(rig, link.ends[1])));
        ARRAY_ADD(&rig->links, link);
    }
}

uint32_t rig_load(Rig *rig, uint32_t robot)
{
    Draft *draft = rig->draft;
    const uint32_t first = (uint32_t)rig->modules.count;
    const Thing *head = &draft->base->things[draft->base->first_members[robot]];
    const Thing *end = &draft->base->things[draft->base->first_members[robot + 1]];
    members_spread(draft, robot, NULL);
    cJSON *list = members_list(draft, robot);
    for (const Thing *thing = head; thing < end; thing++) {
        const RigModule module = {.thing = thing, .settings = cJSON_DetachItemFromArray(list, 0)};
        tree_remove(module.settings, "position");
        tree_remove(module.settings, "orientation");
        ARRAY_ADD(&rig->modules, module);
    }
    if (!rig->modules.any.failed)
        load_links(rig, head->module, end[-1].module, first);
    return first;
}

void rig_load_marked(Rig *rig, const bool *marks)
{
    const size_t *firsts = rig->draft->base->first_members;
    for (uint32_t robot = 0; robot < rig->draft->base->robot_count; robot++)
        if (memchr(marks + firsts[robot], true, firsts[robot + 1] - firsts[robot]))
            rig_load(rig, robot);
}

static uint32_t leader_of(const Rig *rig, uint32_t index)
{
    for (RigModule *module; (module = rig_module(rig, index))->leader != index;
         index = module->leader)
        module->leader = rig_module(rig, module->leader)->leader;
    return index;
}

static void find_pieces(const Rig *rig, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        rig_module(rig, i)->leader = i;
    FOR_EACH_ITEM (RigLink, link, &rig->links) {
        const uint32_t a = link->ends[0].module,
                       b = link->ends[1].module == WORLD_BODY ? a : link->ends[1].module;
        if ((link->is_gone |= rig_module(rig, a)->is_gone || rig_module(rig, b)->is_gone))
            continue;
        const uint32_t one = leader_of(rig, a), other = leader_of(rig, b);
        rig_module(rig, one > other ? one : other)->leader = one > other ? other : one;
    }
    for (uint32_t i = 0; i < count; i++)
        rig_module(rig, i)->leader = leader_of(rig, i);
}

/* A copy of the robot that the leader was in, without its modules. The first piece of a robot takes
 * its name and its place in the list, and the others go at the end. */
static cJSON *start_robot(Draft *draft, const Thing *leader, cJSON *list, bool is_first_piece)
{
    static const char *const structure[] = {"modules", "connections", "chain"};
    const Revision *base = draft->base;
    cJSON *old = draft_item(draft, leader);
    for (size_t i = 0; i < sizeof structure / sizeof *structure; i++)
        tree_remove(old, structure[i]);
    const char *name = cJSON_GetStringValue(tree_member(old, "name"));
    cJSON *robot = is_first_piece ? old : cJSON_Duplicate(old, true);
    if (!is_first_piece && name) {
        draft_put_word(draft, robot, "name", name_apart(list, name).text);
        robot = draft_push(draft, list, robot);
    }
    if (leader->address.member > 0)
        tree_remove(robot, "fixed");
    const Pose copy = base->scene->population.robots[leader->module->robot].pose;
    draft_put_pose(
        draft, robot,
        pose_product(tree_pose(leader->json), pose_within(copy, thing_pose(base, leader))));
    return robot;
}

static void add_member(Draft *draft, RigModule *module, cJSON *robot, uint32_t *member_count)
{
    cJSON *list = draft_list(draft, robot, "modules");
    const char *name = cJSON_GetStringValue(tree_member(module->settings, "name"));
    if (name)
        draft_put_word(draft, module->settings, "name", name_apart(list, name).text);
    module->number = (*member_count)++;
    module->settings = draft_push(draft, list, module->settings);
}

static void add_link(const Rig *rig, const RigLink *link, cJSON *robot)
{
    cJSON *item =
        draft_push(rig->draft, draft_list(rig->draft, robot, "connections"), cJSON_CreateObject());
    for (int i = 0; i < 2; i++) {
        const RigEnd end = link->ends[i];
        char name[300] = "world";
        if (end.module != WORLD_BODY)
            snprintf(name, sizeof name, "%u.%s", rig_module(rig, end.module)->number + 1,
                     rig_connector(rig, end)->name);
        draft_put_word(rig->draft, item, i ? "b" : "a", name);
    }
    if (link->turn)
        draft_put(rig->draft, item, "turn", cJSON_CreateNumber(link->turn));
}

static void rename_module(Draft *draft, const RigModule *module, const cJSON *robot, bool is_alone)
{
    const char *own = cJSON_GetStringValue(tree_member(module->settings, "name"));
    Text name = {0};
    text_printf(&name, "%s", cJSON_GetStringValue(tree_member(robot, "name")));
    if (own)
        text_printf(&name, ".%s", own);
    else if (!is_alone)
        text_printf(&name, ".%u", module->number + 1);
    if (!name.failed && !tree_member(module->thing->json, "repeat"))
        draft_rename(draft, module->thing, name.data, strlen(module->thing->name));
    text_free(&name);
}

/* By its leader. */
typedef struct Piece {
    cJSON *robot;
    uint32_t member_count, index;
} Piece;

static void start_pieces(const Rig *rig, Piece *pieces, uint32_t count, cJSON *list)
{
    Draft *draft = rig->draft;
    for (uint32_t i = 0, end; i < count; i = end) {
        const uint32_t index = rig_module(rig, i)->thing->address.index;
        bool has_piece = false;
        for (end = i; end < count && rig_module(rig, end)->thing->address.index == index; end++) {
            const RigModule *module = rig_module(rig, end);
            if (module->is_gone || module->leader != end)
                continue;
            pieces[end].robot = start_robot(draft, module->thing, list, !has_piece);
            has_piece = true;
        }
        if (!has_piece)
            cJSON_Delete(
                cJSON_DetachItemViaPointer(list, draft_item(draft, rig_module(rig, i)->thing)));
    }
}

static uint32_t place_in(const cJSON *list, const cJSON *item)
{
    uint32_t place = 0;
    for (const cJSON *at = list->child; at && at != item; at = at->next)
        place++;
    return place;
}

static void build_pieces(const Rig *rig, Piece *pieces, uint32_t count)
{
    Draft *draft = rig->draft;
    cJSON *list = tree_member(draft->tree, "robots");
    find_pieces(rig, count);
    start_pieces(rig, pieces, count, list);
    FOR_EACH_ITEM (RigModule, module, &rig->modules)
        if (!module->is_gone)
            add_member(draft, module, pieces[module->leader].robot,
                       &pieces[module->leader].member_count);
    FOR_EACH_ITEM (const RigLink, link, &rig->links)
        if (!link->is_gone)
            add_link(rig, link, pieces[rig_module(rig, link->ends[0].module)->leader].robot);
    for (uint32_t i = 0; i < count && !draft->failed; i++) {
        const RigModule *module = rig_module(rig, i);
        Piece *piece = &pieces[module->leader];
        if (module->is_gone)
            continue;
        piece->index = module->leader == i ? place_in(list, piece->robot) : piece->index;
        rename_module(draft, module, piece->robot, piece->member_count == 1);
        const Address address = {THING_MODULE, piece->index, module->number};
        if (draft->is_selected[thing_number(draft->base, module->thing)])
            ARRAY_ADD(&draft->selection, address);
    }
    for (uint32_t i = 0; i < count; i++)
        members_gather(draft, pieces[i].robot);
}

void rig_store(Rig *rig)
{
    Draft *draft = rig->draft;
    const uint32_t count = (uint32_t)rig->modules.count;
    Piece *pieces = calloc(count + 1, sizeof *pieces);
    const bool can_build =
        pieces && !rig->modules.any.failed && !rig->links.any.failed && !draft->failed;
    draft->failed = !can_build;
    draft->selection.count = 0;
    if (can_build && count > 0)
        build_pieces(rig, pieces, count);
    FOR_EACH_ITEM (const RigModule, module, &rig->modules) {
        draft->fates[thing_number(draft->base, module->thing)].is_gone = module->is_gone;
        if (module->is_gone || !can_build)
            cJSON_Delete(module->settings);
    }
    free(pieces);
    array_free(&rig->modules.any);
    array_free(&rig->links.any);
}
