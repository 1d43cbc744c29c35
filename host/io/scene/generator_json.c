#include "io/scene/generator_json.h"

#include <stdlib.h>
#include <string.h>

#include "io/scene/body_json.h"
#include "model/generator.h"

enum {
    MAX_GENERATORS = 1024
};

/* The rules come first, in the order of GeneratorKind. */
static const char *const other_keys[] = {"grid", "fill", "emitter", "body", NULL};

static bool read_rule(const JsonObject *object, Generator *generator, ShoalError *error)
{
    int found = 0;
    for (int kind = 0; kind < GENERATOR_KINDS; kind++) {
        if (json_object_member(object, other_keys[kind]).value) {
            generator->kind = (GeneratorKind)kind;
            found++;
        }
    }
    if (found != 1)
        return JSON_BAD_INPUT(object->node, error,
                              "expected exactly one of \"grid\", \"fill\" and \"emitter\"");
    const JsonNode node = json_object_member(object, other_keys[generator->kind]);
    return json_read_record(&node, &rule_parameters[generator->kind], &generator->rule, error);
}

static bool read_template(const JsonObject *object, ShoalScene *scene, Generator *generator,
                          ShoalError *error)
{
    const JsonNode node = json_object_member(object, "body");
    if (!node.value)
        return JSON_BAD_INPUT(&node, error,
                              "missing; give one such as {\"shape\": {\"sphere\": 0.5}}");
    if (!body_json_read_template(&node, scene, &generator->body, error))
        return false;
    if (generator->kind == GENERATOR_FILL && cJSON_GetObjectItem(node.value, "position"))
        return JSON_BAD_INPUT(&node, error,
                              "a fill chooses the position; remove it, and move min and max");
    if (generator->size_spread > 0 && (generator->body.inertia || generator->body.appearance.looks))
        return JSON_BAD_INPUT(&node, error,
                              "size_spread cannot resize looks, an inertia or a centre of mass; "
                              "use a generator for each size");
    if (generator->size_spread > 0 && !collider_is_primitive(&generator->body.collider))
        return JSON_BAD_INPUT(
            &node, error,
            "size_spread cannot resize a hull or a compound; use a generator for each size");
    if (generator->kind == GENERATOR_EMITTER && generator->body.is_kinematic)
        return JSON_BAD_INPUT(&node, error,
                              "a kinematic body cannot be emitted; use a grid or a fill");
    const bool moves = generator->kind == GENERATOR_EMITTER || generator->velocity_spread > 0 ||
                       generator->spin_spread > 0;
    return !(moves && body_stays_put(&generator->body)) ||
           JSON_BAD_INPUT(&node, error,
                          "a static body cannot be emitted or given a random velocity or spin");
}

static bool read_generator(const JsonNode *node, ShoalScene *scene, Generator *generator,
                           ShoalError *error)
{
    JsonObject object;
    return json_object_open(&object, node, &generator_parameters, other_keys, error) &&
           parameter_table_set_defaults(&generator_parameters, generator, error) &&
           json_object_read(&object, generator, error) && read_rule(&object, generator, error) &&
           read_template(&object, scene, generator, error);
}

/* All are read before any runs, so that a slip in the last one is reported at once. */
static bool read_all(const JsonNode *list, ShoalScene *scene, Generator *generators,
                     ShoalError *error)
{
    double total = (double)scene->body_count;
    uint32_t index = 0;
    for (const cJSON *item = list->value->child; item; item = item->next, index++) {
        const JsonNode node = json_item(list, item, index);
        generators[index].index = index;
        if (!read_generator(&node, scene, &generators[index], error))
            return false;
        total += generator_body_count(&generators[index]);
        if (total > SCENE_MAX_BODIES)
            return JSON_BAD_INPUT(&node, error, "brings the scene to %.0f bodies; the limit is %d",
                                  total, SCENE_MAX_BODIES);
    }
    return scene_reserve(scene, (size_t)total, error);
}

static bool run_all(const JsonNode *list, ShoalScene *scene, const Generator *generators,
                    size_t count, ShoalError *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!generator_run(&generators[i], scene, error)) {
            error_prefix(error, "%s[%zu]", list->path, i);
            return false;
        }
    }
    return true;
}

/* A generated name ends in its body's index, so a listed name can clash with only that body. */
static bool check_names_differ(const ShoalScene *scene, size_t listed, ShoalError *error)
{
    for (size_t i = 0; i < listed; i++) {
        const char *name = scene->bodies[i].name, *digits = name + strlen(name);
        while (digits > name && digits[-1] >= '0' && digits[-1] <= '9')
            digits--;
        const unsigned long other = strtoul(digits, NULL, 10);
        if (other >= listed && other < scene->body_count &&
            strcmp(name, scene->bodies[other].name) == 0)
            return BAD_INPUT(error, "bodies[%zu].name: \"%s\" is also the name of a generated body",
                             i, name);
    }
    return true;
}

bool generator_json_read_list(const JsonNode *list, ShoalScene *scene, ShoalError *error)
{
    if (!json_expect(list, cJSON_Array, "a list", error))
        return false;
    const size_t count = (size_t)cJSON_GetArraySize(list->value), listed = scene->body_count;
    if (count > MAX_GENERATORS)
        return JSON_BAD_INPUT(list, error, "has %zu generators; the limit is %d", count,
                              MAX_GENERATORS);
    Generator *generators = allocate(count, sizeof *generators, error);
    const bool ok = generators && read_all(list, scene, generators, error) &&
                    run_all(list, scene, generators, count, error) &&
                    check_names_differ(scene, listed, error);
    free(generators);
    return ok;
}
