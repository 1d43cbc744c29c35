/* The state in which each module starts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "features/rules/reader.h"

typedef struct Start {
    const char *name;
    size_t length;
    uint32_t state;
    bool is_used;
} Start;

static int compare_starts(const void *left, const void *right)
{
    const Start *a = left, *b = right;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : memcmp(a->name, b->name, a->length);
}

/* The least particular first: a repeated robot, one robot, and one module. */
static uint32_t state_of_module(Start *starts, size_t count, const Population *all,
                                const SceneModule *module)
{
    const char *robot = all->robots[module->robot].name, *dash = strrchr(robot, '-');
    const bool is_copy = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")];
    const Start names[] = {{.name = robot, .length = is_copy ? (size_t)(dash - robot) : 0},
                           {.name = robot, .length = strlen(robot)},
                           {.name = module->name, .length = strlen(module->name)}};
    uint32_t state = 0;
    for (const Start *name = names + !is_copy; name < names + 3; name++) {
        Start *found = bsearch(name, starts, count, sizeof *starts, compare_starts);
        if (found) {
            found->is_used = true;
            state = found->state;
        }
    }
    return state;
}

static bool read_starts(RuleReader *reader, const JsonNode *node, Start *starts, ShoalError *error)
{
    const Population *all = &reader->scene->population;
    size_t count = 0;
    for (const cJSON *member = node->value->child; member; member = member->next, count++) {
        JsonNode entry = {.value = member};
        snprintf(entry.path, sizeof entry.path, "%.30s.%.60s", node->path, member->string);
        starts[count] = (Start){.name = member->string, .length = strlen(member->string)};
        if (!name_index_read(&reader->states, &entry, &starts[count].state, error))
            return false;
    }
    qsort(starts, count, sizeof *starts, compare_starts);
    for (size_t i = 0; i < reader->rules->module_count; i++)
        reader->rules->start[i] = state_of_module(starts, count, all, &all->modules[i + 1]);
    for (size_t i = 1; i < count; i++)
        if (compare_starts(&starts[i - 1], &starts[i]) == 0)
            return JSON_BAD_INPUT(node, error, "\"%.60s\" is given twice", starts[i].name);
    for (size_t i = 0; i < count; i++)
        if (!starts[i].is_used)
            return JSON_BAD_INPUT(node, error,
                                  "no robot or module is named \"%.60s\"; the first is \"%.60s\"",
                                  starts[i].name, all->modules[1].name);
    return true;
}

bool rule_starts_read(RuleReader *reader, const JsonNode *node, ShoalError *error)
{
    Rules *rules = reader->rules;
    if (!(rules->start =
              scene_allocate(reader->scene, rules->module_count * sizeof *rules->start, error)))
        return false;
    if (!node->value)
        return true;
    if (!json_expect(node, cJSON_Object, "an object such as {\"ROBOT\": \"STATE\"}", error))
        return false;
    Start *starts = allocate((size_t)cJSON_GetArraySize(node->value), sizeof *starts, error);
    const bool ok = starts && read_starts(reader, node, starts, error);
    free(starts);
    return ok;
}
