#include "tools/viewer/edit/revision.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/choice.h"
#include "base/error.h"
#include "features/assembly/parts.h"
#include "features/assembly/tank_scene.h"
#include "features/forces/laws.h"
#include "io/scene/scene_json.h"
#include "io/text/json_syntax.h"

const char *const thing_lists[THING_KINDS] = {"bodies",    "generators", "robots",
                                              "particles", "drains",     "joints",
                                              "gears",     "connectors", "sensors"};

/* How far the listing of things has got in the scene. */
typedef struct Listing {
    Revision *revision;
    uint32_t lump, module;
} Listing;

static uint32_t product_of(const cJSON *counts)
{
    const Vector count = tree_vector(counts, (Vector){{1, 1, 1}});
    return (uint32_t)(count.at[0] * count.at[1] * count.at[2]);
}

static uint32_t count_generated(const cJSON *generator)
{
    const cJSON *grid = tree_at(generator, "grid/count");
    return grid ? product_of(grid)
                : (uint32_t)tree_number(tree_at(generator, "fill/count"),
                                        tree_number(tree_at(generator, "emitter/count"), 0));
}

static uint32_t count_members(const cJSON *robot)
{
    const cJSON *modules = tree_member(robot, "modules");
    return (uint32_t)(cJSON_IsArray(modules) ? cJSON_GetArraySize(modules)
                                             : tree_number(modules, 1));
}

static void give_lumps(Listing *listing, size_t thing, size_t count)
{
    for (size_t i = 0; i < count; i++)
        listing->revision->owners[listing->lump++] = (uint32_t)thing;
}

static void list_modules(Listing *listing, const cJSON *robot, uint32_t index)
{
    Revision *revision = listing->revision;
    const uint32_t members = count_members(robot),
                   copies = product_of(tree_at(robot, "repeat/count"));
    const size_t first = revision->first_members[index] = revision->thing_count;
    for (uint32_t i = 0; i < members * copies; i++) {
        const SceneModule *module = &revision->scene->population.modules[listing->module++];
        const size_t bodies = module->setup->type->body_count;
        if (i < members)
            revision->things[revision->thing_count++] =
                (Thing){{THING_MODULE, index, i}, robot, module->name, module, listing->lump,
                        (uint32_t)bodies};
        give_lumps(listing, first + i % members, bodies);
    }
}

static const char *name_of(const ShoalScene *scene, ThingKind kind, const cJSON *json,
                           uint32_t index)
{
    const char *stem = cJSON_GetStringValue(tree_at(json, "body/name"));
    switch (kind) {
    case THING_BODY:
        return scene->bodies[index].name;
    case THING_GENERATOR:
        return stem ? stem : "body";
    case THING_PARTICLES:
        return scene->particles.groups[index].name;
    case THING_JOINT:
        return scene->mechanism.joints[index].name;
    case THING_CONNECTOR:
        return scene->mechanism.connectors[index].name;
    case THING_SENSOR:
        return scene->mechanism.sensors[index].name;
    default:
        return kind == THING_GEAR ? "gear" : "drain";
    }
}

static void list_item(Listing *listing, ThingKind kind, const cJSON *json, uint32_t index)
{
    Revision *revision = listing->revision;
    const uint32_t lumps = kind == THING_GENERATOR ? count_generated(json) : kind < THING_JOINT;
    revision->things[revision->thing_count] =
        (Thing){{kind, index, 0}, json, name_of(revision->scene, kind, json, index), NULL,
                listing->lump,    lumps};
    give_lumps(listing, revision->thing_count++, lumps);
}

/* They come just before the robots' bodies. */
static size_t count_plain_parts(const ShoalScene *scene)
{
    const ShoalAssembly *assembly = scene_assembly(scene);
    return assembly && !assembly->parts.first_module
               ? (size_t)part_total(assembly) + (assembly->sequel == SEQUEL_RELEASE)
               : 0;
}

static bool list_things(Revision *revision, ShoalError *error)
{
    const ShoalScene *scene = revision->scene;
    size_t most = scene->population.module_count;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++)
        most += (size_t)cJSON_GetArraySize(tree_member(revision->tree, thing_lists[kind]));
    revision->robot_count = (size_t)cJSON_GetArraySize(tree_member(revision->tree, "robots"));
    revision->lump_count =
        scene->body_count + scene->particles.group_count + scene->particles.drain_count;
    if (!(revision->things = allocate(most, sizeof(Thing), error)) ||
        !(revision->first_members = allocate(revision->robot_count + 1, sizeof(size_t), error)) ||
        !(revision->owners = allocate(revision->lump_count, sizeof(uint32_t), error)))
        return false;
    Listing listing = {revision, 0, 1};
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        const cJSON *list = tree_member(revision->tree, thing_lists[kind]);
        uint32_t index = 0;
        if (kind == THING_MODULE)
            give_lumps(&listing, NO_THING, count_plain_parts(scene));
        for (const cJSON *item = list ? list->child : NULL; item; item = item->next, index++)
            if (kind == THING_MODULE)
                list_modules(&listing, item, index);
            else
                list_item(&listing, kind, item, index);
        revision->first_things[kind + 1] = revision->thing_count;
    }
    revision->first_members[revision->robot_count] = revision->first_things[THING_MODULE + 1];
    return true;
}

bool module_needs_fluid(const cJSON *module)
{
    const cJSON *force;
    cJSON_ArrayForEach(force, tree_member(module, "forces"))
    {
        const char *type = cJSON_GetStringValue(tree_member(force, "type"));
        for (const ForceLaw *const *law = force_laws; type && *law; law++)
            if ((*law)->needs_fluid && choice_matches(type, (*law)->name))
                return true;
    }
    return false;
}

static ShoalScene *read_as_scene(DocumentKind kind, const cJSON *tree, const char *folder,
                                 ShoalError *error)
{
    if (kind == DOCUMENT_SCENE)
        return scene_json_read(tree, "scene", folder, error);
    cJSON *plain = cJSON_Duplicate(tree, true);
    tree_remove(plain, "about");
    tree_remove(plain, "self_collision");
    if (module_needs_fluid(tree))
        cJSON_AddObjectToObject(plain, "fluid");
    ShoalScene *scene = plain || FAILURE(error, "out of memory")
                            ? scene_json_read(plain, "module", folder, error)
                            : NULL;
    cJSON_Delete(plain);
    return scene;
}

static Revision *keep_if(bool ok, Revision *revision, ShoalError *error)
{
    if (ok && text_check(&revision->text, error) &&
        (revision->text.length <= SCENE_MAX_FILE_BYTES || revision->shape ||
         BAD_INPUT(error, "the file would be over %d MiB, which is too large to open",
                   SCENE_MAX_FILE_BYTES >> 20)))
        return revision;
    revision_release(revision);
    return NULL;
}

Revision *revision_of_tree(DocumentKind kind, cJSON *tree, const char *folder, ShoalError *error)
{
    Revision *revision = allocate(1, sizeof *revision, error);
    if (!revision) {
        cJSON_Delete(tree);
        return NULL;
    }
    *revision =
        (Revision){.holders = 1, .tree = tree, .scene = read_as_scene(kind, tree, folder, error)};
    const bool ok = revision->scene && list_things(revision, error);
    if (ok)
        tree_print(&revision->text, tree);
    return keep_if(ok, revision, error);
}

Revision *revision_of_text(DocumentKind kind, const char *text, const char *folder,
                           ShoalError *error)
{
    if (kind != DOCUMENT_TARGET) {
        cJSON *tree = json_parse(text, strlen(text), "text", error);
        return tree ? revision_of_tree(kind, tree, folder, error) : NULL;
    }
    Revision *revision = allocate(1, sizeof *revision, error);
    if (!revision)
        return NULL;
    revision->holders = 1;
    text_append(&revision->text, text, strlen(text));
    return keep_if(!*text || (revision->shape = shoal_shape_parse(text, "target", error)), revision,
                   error);
}

Revision *revision_hold(Revision *revision)
{
    revision->holders++;
    return revision;
}

void revision_release(Revision *revision)
{
    if (!revision || --revision->holders > 0)
        return;
    text_free(&revision->text);
    shoal_shape_free(revision->shape);
    cJSON_Delete(revision->tree);
    shoal_scene_free(revision->scene);
    free(revision->things);
    free(revision->first_members);
    free(revision->owners);
    free(revision);
}

const Thing *revision_find(const Revision *revision, Address address)
{
    const bool is_module = address.kind == THING_MODULE;
    if (is_module && address.index >= revision->robot_count)
        return NULL;
    const size_t *range =
        is_module ? &revision->first_members[address.index] : &revision->first_things[address.kind];
    const size_t number = range[0] + (is_module ? address.member : address.index);
    return number < range[1] ? &revision->things[number] : NULL;
}

bool *revision_mark(const Revision *revision, const Addresses *addresses, ShoalError *error)
{
    bool *marks = allocate(revision->thing_count, sizeof *marks, error);
    FOR_EACH_ITEM (const Address, address, addresses) {
        const Thing *thing = revision_find(revision, *address);
        if (marks && thing)
            marks[thing_number(revision, thing)] = true;
    }
    return marks;
}

void revision_mark_robots(const Revision *revision, bool *marks)
{
    for (size_t robot = 0; robot < revision->robot_count; robot++) {
        bool *first = marks + revision->first_members[robot];
        const size_t count = revision->first_members[robot + 1] - revision->first_members[robot];
        memset(first, memchr(first, true, count) != NULL, count);
    }
}
