#include "features/forces/own_law.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "device/source.h"
#include "io/text/json_names.h"

#define LARGEST_KEY 1e15

enum {
    LONGEST_NAME = 48
};

static bool is_identifier(const char *word)
{
    const size_t length = strspn(word, WORD_LETTERS);
    return length > 0 && length <= LONGEST_NAME && !word[length] && !isdigit((unsigned char)*word);
}

/* After its file, with "_" for "-". */
static bool name_law(const JsonNode *type, ShoalScene *owner, ForceLaw *law, ShoalError *error)
{
    const char *path = type->value->valuestring, *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    char name[LONGEST_NAME + 2];
    snprintf(name, sizeof name, "%.*s", (int)(strlen(file) - strlen(OWN_LAW_ENDING)), file);
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    if (!is_identifier(name))
        return JSON_BAD_INPUT(type, error,
                              "the file's name is its law's, so it must start with a letter and "
                              "have up to %d letters, digits, \"_\" or \"-\"",
                              LONGEST_NAME);
    for (size_t i = 0; force_laws[i]; i++)
        if (strcmp(force_laws[i]->name, name) == 0)
            return JSON_BAD_INPUT(type, error, "\"%s\" is a built-in law; rename the file", name);
    return (law->name = scene_printf_name(owner, error, "%s", name));
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const Parameter *)a)->about.name, ((const Parameter *)b)->about.name);
}

static bool declare_keys(const JsonNode *keys, ShoalScene *owner, OwnLaw *own, ShoalError *error)
{
    size_t count = 0;
    if (keys->value && !json_expect(keys, cJSON_Object, "an object of numbers and vectors", error))
        return false;
    for (const cJSON *key = keys->value ? keys->value->child : NULL; key; key = key->next) {
        if (count == COUNT_OF(own->keys))
            return JSON_BAD_INPUT(keys, error, "a law has %zu keys at most; use vectors", count);
        if (!is_identifier(key->string))
            return JSON_BAD_INPUT(
                keys, error, "\"%.60s\" must be a name in C, of up to %d letters, digits or \"_\"",
                key->string, LONGEST_NAME);
        if (choice_matches(key->string, "strength"))
            return JSON_BAD_INPUT(
                keys, error,
                "every force has a \"strength\"; put it beside \"keys\", or rename it");
        const char *name = scene_printf_name(owner, error, "%s", key->string);
        if (!name)
            return false;
        own->keys[count++] = (Parameter){{name, "", "", ""},
                                         cJSON_IsArray(key) ? PARAMETER_VECTOR : PARAMETER_NUMBER,
                                         -LARGEST_KEY,
                                         LARGEST_KEY,
                                         0};
    }
    qsort(own->keys, count, sizeof *own->keys, compare_keys);
    for (size_t i = 0; i < count; i++)
        own->keys[i].offset = i * sizeof(double[3]);
    own->law.keys = (ParameterTable){own->keys, count};
    return true;
}

bool own_law_read(const JsonNode *type, const JsonNode *keys, ShoalScene *owner, SceneForce *force,
                  ShoalError *error)
{
    OwnLaw *own = scene_allocate(owner, sizeof *own, error);
    if (!own || !name_law(type, owner, &own->law, error) ||
        !declare_keys(keys, owner, own, error) ||
        (keys->value && !json_read_record(keys, &own->law.keys, force->keys, error)))
        return false;
    own->law.own = own;
    force->law = &own->law;
    char function[2 * LONGEST_NAME], signature[5 * LONGEST_NAME];
    snprintf(function, sizeof function, "%s_effect", own->law.name);
    snprintf(signature, sizeof signature,
             "Effect %s(const Subject *body, __global const %s_keys *keys)", function,
             own->law.name);
    if (own_file_read(&own->file, type->value->valuestring, function, signature, owner, error))
        return true;
    json_locate_error(type, error);
    return false;
}

static size_t place_among_own(const SceneForces *all, const ForceLaw *law)
{
    size_t place = 0;
    while (place < all->own_count && strcmp(all->own[place].law.name, law->name) != 0)
        place++;
    return place;
}

static bool check_alike(const OwnLaw *first, const SceneForce *force, ShoalError *error)
{
    const OwnLaw *own = force->law->own;
    if (own->file.text != first->file.text && strcmp(own->file.text, first->file.text) != 0)
        return BAD_INPUT(error, "%s and %s would both be the law \"%s\"; rename one",
                         first->file.path, own->file.path, own->law.name);
    bool are_alike = own->law.keys.count == first->law.keys.count;
    for (size_t i = 0; are_alike && i < own->law.keys.count; i++)
        are_alike = compare_keys(&own->keys[i], &first->keys[i]) == 0 &&
                    own->keys[i].type == first->keys[i].type;
    return are_alike || BAD_INPUT(error,
                                  "the force \"%s\" has other \"keys\" than another of %s; give "
                                  "all of them the same",
                                  force->name, own->file.path);
}

bool own_laws_enlist(SceneForces *all, ShoalScene *scene, ShoalError *error)
{
    for (size_t i = 0; i < all->placed_count; i++) {
        const SceneForce *force = all->placed[i].given;
        if (!force->law->own || (i > 0 && force == all->placed[i - 1].given))
            continue;
        if (!all->own &&
            !(all->own = scene_allocate(scene, MOST_OWN_FILES * sizeof *all->own, error)))
            return false;
        const size_t place = place_among_own(all, force->law);
        OwnLaw first = *force->law->own;
        if (place < all->own_count ? !check_alike(&all->own[place], force, error)
                                   : !own_file_enlist(&first.file, scene, error))
            return false;
        if (place == all->own_count)
            all->own[all->own_count++] = first;
    }
    return true;
}

uint32_t law_number(const SceneForces *all, const ForceLaw *law)
{
    size_t number = 0;
    while (force_laws[number] && force_laws[number] != law)
        number++;
    return (uint32_t)(number + (law->own ? place_among_own(all, law) : 0));
}

/* A compiler blames the calls on the line of their function, since only that can be at fault. */
void own_laws_plan(const SceneForces *all, BatchPlan *plan)
{
    Text *source = &plan->postlude;
    if (all->own_count == 0)
        return;
    plan_option(plan, "WITH_OWN_LAWS");
    text_printf(source, "#ifdef CALLS_OWN_LAWS\n");
    for (const OwnLaw *own = all->own; own < all->own + all->own_count; own++) {
        const char *name = own->law.name;
        source_begin_own_file(source, own->file.path);
        law_declare_keys(source, &own->law);
        own_file_append(source, &own->file, "const Subject", "body",
                        "body->state, body->world, body->turns_left");
        text_printf(source,
                    "#line %u\nINLINE Effect call_%s_law(const Subject *body, uint force) { return "
                    "checked_effect(body, %s_effect(body, (__global const %s_keys *)"
                    "(slots_of_force(body, force) + 1)), %uu); }\n",
                    own->file.line, name, name, name, own_file_place(&own->file));
    }
    text_printf(source, "INLINE Effect call_own_law(const Subject *body, uint force) {\n");
    for (const OwnLaw *own = all->own; own < all->own + all->own_count; own++)
        text_printf(source,
                    "if (body->state->forces[force].law == %u) return call_%s_law(body, force);\n",
                    law_number(all, &own->law), own->law.name);
    text_printf(source, "return (Effect){(float3)(0.0f)};\n}\n#endif\n");
}
