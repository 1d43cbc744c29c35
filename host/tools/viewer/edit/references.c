/* Keeps joints, gears, connectors, sensors, pins, forces and assemblies on the things that they
 * name. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/viewer/edit/draft.h"

typedef struct Settling {
    Draft *draft;
    size_t added;
} Settling;

static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1]))
        length--;
    return length;
}

Name name_apart(const cJSON *list, const char *name)
{
    const size_t stem = stem_length(name);
    unsigned long long highest = 1;
    bool is_taken = false;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        const char *other = cJSON_GetStringValue(tree_member(item, "name"));
        if (!other || strncmp(other, name, stem) != 0 || stem_length(other) != stem)
            continue;
        const unsigned long long number = strtoull(other + stem, NULL, 10);
        highest = number > highest ? number : highest;
        is_taken |= strcmp(other, name) == 0;
    }
    Name apart;
    if (is_taken)
        snprintf(apart.text, sizeof apart.text, "%.*s%llu", stem < 230 ? (int)stem : 230, name,
                 highest + 1);
    else
        snprintf(apart.text, sizeof apart.text, "%s", name);
    return apart;
}

void draft_fix_names(Draft *draft)
{
    for (size_t i = 0; i < draft->base->thing_count; i++) {
        const Thing *thing = &draft->base->things[i];
        const ThingKind kind = thing->address.kind;
        if (kind == THING_GENERATOR || kind == THING_DRAIN || kind == THING_GEAR ||
            tree_member(draft->items[i], "name"))
            continue;
        Name robot;
        snprintf(robot.text, sizeof robot.text, "robot%u", thing->address.index);
        draft_put_word(draft, draft->items[i], "name",
                       kind == THING_MODULE ? robot.text : thing->name);
    }
}

void draft_rename(Draft *draft, const Thing *thing, const char *name, size_t replaced)
{
    Fate *fate = &draft->fates[thing_number(draft->base, thing)];
    free(fate->name);
    fate->name = strdup(name);
    fate->replaced = replaced;
    draft->failed |= !fate->name;
}

/* Returns whether what it names is still there. */
static bool refer(Draft *draft, cJSON *item, const char *key, size_t thing, const char *old_name)
{
    const Fate *fate = &draft->fates[thing];
    Text name = {0};
    text_printf(&name, "%s%s", fate->name ? fate->name : "", old_name + fate->replaced);
    draft_put_word(draft, item, key, name.data);
    text_free(&name);
    return !fate->is_gone;
}

static bool refer_to_item(Draft *draft, cJSON *item, const char *key, ThingKind kind,
                          uint32_t index)
{
    const size_t thing = draft->base->first_things[kind] + index;
    return refer(draft, item, key, thing, draft->base->things[thing].name);
}

/* A generated body's name ends with its place among all bodies. */
static bool refer_to_body(const Settling *settling, cJSON *item, const char *key, uint32_t body)
{
    Draft *draft = settling->draft;
    if (body == WORLD_BODY || draft->base->owners[body] == NO_THING)
        return true;
    const Revision *base = draft->base;
    const size_t owner = base->owners[body];
    const char *name = base->scene->bodies[body].name;
    if (base->things[owner].address.kind != THING_GENERATOR)
        return refer(draft, item, key, owner, name);
    size_t place = body + settling->added;
    for (size_t i = 0; i < owner; i++)
        place -= draft->fates[i].is_gone ? base->things[i].lump_count : 0;
    Name moved;
    snprintf(moved.text, sizeof moved.text, "%.*s%zu", (int)stem_length(name), name, place);
    return refer(draft, item, key, owner, moved.text);
}

static void settle_pins(const Settling *settling, cJSON *item, const Matter *matter)
{
    cJSON *list = tree_member(item, "pins"), *pin = cJSON_GetArrayItem(list, 0);
    for (size_t i = 0; pin && i < matter->pin_count; i++) {
        cJSON *next = pin->next;
        if (!refer_to_body(settling, pin, "body", matter->pins[i].body))
            cJSON_Delete(cJSON_DetachItemViaPointer(list, pin));
        pin = next;
    }
}

static bool settle_sensor(const Settling *settling, cJSON *item, const SceneSensor *sensor)
{
    if (sensor->kind == SENSOR_JOINT)
        return refer_to_item(settling->draft, item, "joint", THING_JOINT, sensor->subject);
    if (sensor->kind == SENSOR_DOCK)
        return refer_to_item(settling->draft, item, "connector", THING_CONNECTOR, sensor->subject);
    return refer_to_body(settling, item, "body", sensor->mounting.body);
}

static bool keeps_its_hold(const Settling *settling, const Thing *thing)
{
    Draft *draft = settling->draft;
    const Mechanism *own = &draft->base->scene->mechanism;
    const uint32_t index = thing->address.index;
    cJSON *item = draft_item(draft, thing);
    switch (thing->address.kind) {
    case THING_PARTICLES:
        settle_pins(settling, item, &draft->base->scene->particles.groups[index]);
        return true;
    case THING_JOINT:
        return refer_to_body(settling, item, "a", own->joints[index].a) &&
               refer_to_body(settling, item, "b", own->joints[index].b);
    case THING_GEAR:
        return refer_to_item(draft, item, "driver", THING_JOINT, own->gears[index].driver) &&
               refer_to_item(draft, item, "driven", THING_JOINT, own->gears[index].driven);
    case THING_CONNECTOR:
        return refer_to_body(settling, item, "body", own->connectors[index].mounting.body);
    case THING_SENSOR:
        return settle_sensor(settling, item, &own->sensors[index]);
    default:
        return true;
    }
}

static void settle_forces(const Settling *settling)
{
    Draft *draft = settling->draft;
    cJSON *list = tree_member(draft->tree, "forces"), *item = cJSON_GetArrayItem(list, 0);
    bool has_shifted = false;
    for (size_t i = 0; item; i++) {
        const ForceMount force = revision_force(draft->base, i);
        cJSON *next = item->next;
        /* Scripts know it by its name, which may follow from its place. */
        if (has_shifted && !tree_member(item, "name"))
            draft_put_word(draft, item, "name", force.name);
        if (!(force.connector == WORLD_BODY
                  ? refer_to_body(settling, item, "body", force.body)
                  : refer_to_item(draft, item, "connector", THING_CONNECTOR, force.connector))) {
            cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
            has_shifted = true;
        }
        item = next;
    }
    if (list && !list->child)
        tree_remove(draft->tree, "forces");
}

static void settle_parts(Draft *draft)
{
    const Thing *module = revision_part_module(draft->base);
    if (!module)
        return;
    const size_t thing = thing_number(draft->base, module);
    const cJSON *name = draft->fates[thing].name && !draft->fates[thing].is_gone
                            ? tree_member(draft->items[thing], "name")
                            : NULL;
    if (name)
        draft_put_word(draft, tree_member(draft->tree, "assembly"), "parts", name->valuestring);
}

/* A thing refers only to those before it. */
void draft_settle(Draft *draft, size_t added)
{
    const Settling settling = {draft, added};
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        cJSON *list = tree_member(draft->tree, thing_lists[kind]);
        FOR_EACH_THING (thing, draft->base, kind) {
            const size_t number = thing_number(draft->base, thing);
            if (kind == THING_MODULE ||
                !(draft->fates[number].is_gone |= !keeps_its_hold(&settling, thing)))
                continue;
            cJSON_Delete(cJSON_DetachItemViaPointer(list, draft->items[number]));
            draft->items[number] = NULL;
        }
        if (list && !list->child)
            tree_remove(draft->tree, thing_lists[kind]);
    }
    settle_forces(&settling);
    settle_parts(draft);
}
