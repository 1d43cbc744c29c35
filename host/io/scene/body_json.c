#include "io/scene/body_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/space.h"
#include "io/scene/collider_json.h"
#include "io/scene/inertia_json.h"
#include "io/scene/looks_json.h"
#include "model/looks.h"
#include "model/mesh_collider.h"
#include "model/summed.h"

enum {
    MAX_NAME_BYTES = 255
};

static bool is_moving(const ShoalBodyState *state)
{
    return vector_length(vector_of(state->velocity)) +
               vector_length(vector_of(state->angular_velocity)) >
           0;
}

/* Other engines mark a static body with a mass of 0, so files often carry one. */
static bool read_settings(JsonObject *object, BodyOwner owner, BodySettings *settings,
                          ShoalError *error)
{
    SceneBody *body = &settings->body;
    const JsonNode mass = json_object_member(object, "mass");
    const bool is_massless = cJSON_GetNumberValue(mass.value) == 0;
    if (is_massless)
        json_object_drop(object, "mass");
    if (!json_object_read(object, settings, error))
        return false;
    if (body->is_static && body->is_kinematic)
        return JSON_BAD_INPUT(object->node, error,
                              "is both static and kinematic; keep \"kinematic\" if it is to move, "
                              "and \"static\" if not");
    /* Whoever weighs a body expects it to move, unless they say that it is static. */
    const bool is_scenery = owner == BODY_OF_SCENE && collider_is_terrain(&body->collider) &&
                            (!mass.value || is_massless) &&
                            !json_object_member(object, "density").value &&
                            !json_object_member(object, "static").value;
    if (is_scenery && !body->is_kinematic && is_moving(&body->state))
        return JSON_BAD_INPUT(
            object->node, error,
            "with no mass it is static, and cannot move; add \"kinematic\": true%s",
            body->collider.kind == COLLIDER_MESH ? ", a mass or a density" : "");
    body->is_static |= body->is_kinematic || is_scenery;
    if (is_massless && !body->is_static)
        return JSON_BAD_INPUT(&mass, error,
                              "must be positive, got 0; for a body that never moves, "
                              "add \"static\": true");
    return true;
}

static bool show_as_it_is(SceneBody *body, ShoalScene *scene, ShoalError *error)
{
    Looks *looks = scene_allocate(scene, sizeof *looks + sizeof(LookPart), error);
    if (looks)
        looks->parts[looks->count++].part = collider_part(&body->collider, 0);
    return (body->appearance.looks = looks);
}

static bool settle_terrain(const JsonObject *object, BodyOwner owner, BodySettings *settings,
                           ShoalScene *scene, ShoalError *error)
{
    SceneBody *body = &settings->body;
    const bool stays_terrain = body->is_static && owner == BODY_OF_SCENE;
    if (body->collider.kind == COLLIDER_HEIGHTFIELD && owner == BODY_OF_MODULE)
        return JSON_BAD_INPUT(object->node, error,
                              "a module cannot collide as a heightfield; use a mesh or a hull");
    if (body->collider.kind == COLLIDER_HEIGHTFIELD && !stays_terrain)
        return JSON_BAD_INPUT(object->node, error,
                              "a heightfield cannot move freely; remove its mass and density, or "
                              "add \"kinematic\": true");
    if (body->collider.kind != COLLIDER_MESH)
        return true;
    const bool ok =
        stays_terrain
            ? mesh_collider_join_seams(&body->collider, scene, error)
            : (body->appearance.looks || body->is_ghost || show_as_it_is(body, scene, error)) &&
                  mesh_collider_decompose(&body->collider, settings->mesh_tolerance, body->name,
                                          scene, error);
    if (!ok)
        error_prefix(error, "%s.shape", object->node->path);
    return ok;
}

static bool settle_mass(const JsonObject *object, BodySettings *settings, ShoalError *error)
{
    SceneBody *body = &settings->body;
    if (body->mass > 0)
        return !json_object_member(object, "density").value ||
               JSON_BAD_INPUT(object->node, error, "has both a mass and a density; keep one");
    body->mass = settings->density * collider_volume(&body->collider);
    const Parameter *mass = parameter_table_find(&body_parameters, "mass", error);
    if (body->is_static || parameter_check(mass, body->mass, error))
        return true;
    error_prefix(error, "%s: the mass from its density and size", object->node->path);
    return false;
}

/* Before the mass is settled. A body that could not be weighed so is in no such checkpoint. */
static bool keep_summed(const JsonObject *object, BodySettings *settings, ShoalScene *scene,
                        ShoalError *error)
{
    if (!collider_overlaps_itself(&settings->body.collider))
        return true;
    BodySettings summed = *settings;
    summed.body.collider = collider_as_summed(summed.body.collider);
    return !settle_mass(object, &summed, NULL) ||
           !inertia_json_read(object, scene, &summed.body, NULL) ||
           body_keep_summed(&settings->body, &summed.body, scene, error);
}

static bool check_at_rest(const JsonObject *object, const char *key, const double motion[3],
                          ShoalError *error)
{
    if (motion[0] == 0 && motion[1] == 0 && motion[2] == 0)
        return true;
    const JsonNode node = json_object_member(object, key);
    return JSON_BAD_INPUT(
        &node, error,
        "a static body cannot move; remove this or \"static\", or say \"kinematic\" in its place");
}

static bool check_motion(const JsonObject *object, const SceneBody *body, ShoalError *error)
{
    return !body_stays_put(body) ||
           (check_at_rest(object, "velocity", body->state.velocity, error) &&
            check_at_rest(object, "angular_velocity", body->state.angular_velocity, error));
}

static bool read_name(const JsonObject *object, const char *fallback, ShoalScene *scene,
                      SceneBody *body, ShoalError *error)
{
    const JsonNode node = json_object_member(object, "name");
    if (node.value && !json_expect(&node, cJSON_String, "a string", error))
        return false;
    const char *text = node.value ? node.value->valuestring : fallback;
    const size_t length = strlen(text);
    if (length == 0 || length > MAX_NAME_BYTES)
        return JSON_BAD_INPUT(&node, error, "must be 1 to %d bytes long", MAX_NAME_BYTES);
    char *name = scene_allocate(scene, length + 1, error);
    if (!name)
        return false;
    body->name = memcpy(name, text, length + 1);
    return true;
}

static bool read_collider(const JsonObject *object, ShoalScene *scene, SceneBody *body,
                          ShoalError *error)
{
    const Looks *looks = body->appearance.looks;
    if (!looks || json_object_member(object, "shape").value)
        return collider_json_read(object, scene, &body->collider, error);
    scene_warn(scene, "\"%s\" has no shape; took it from its looks", body->name);
    if (collider_of_looks(looks, scene, &body->collider, error))
        return true;
    error_prefix(error, "%s: has no \"shape\", and its looks cannot stand in", object->node->path);
    return false;
}

static bool keep_drive(BodySettings *settings, ShoalScene *scene, ShoalError *error)
{
    const BodyDrive *given = &settings->drive;
    if (vector_length(vector_of(given->surface_velocity)) + vector_length(vector_of(given->force)) +
            vector_length(vector_of(given->torque)) ==
        0)
        return true;
    BodyDrive *kept = scene_allocate(scene, sizeof *kept, error);
    if (kept)
        *kept = *given;
    return (settings->body.drive = kept);
}

/* `settings` holds the defaults on entry. */
static bool read_body(const JsonNode *node, const char *default_name, BodyOwner owner,
                      ShoalScene *scene, BodySettings *settings, ShoalError *error)
{
    static const char *const other_keys[] = {"name",           "shape",   "looks", "colour",
                                             "centre_of_mass", "inertia", NULL};
    SceneBody *body = &settings->body;
    JsonObject object;
    const bool ok =
        json_object_open(&object, node, &body_parameters, other_keys, error) &&
        read_name(&object, default_name, scene, body, error) &&
        looks_json_read(&object, scene, &body->appearance, error) &&
        read_collider(&object, scene, body, error) &&
        read_settings(&object, owner, settings, error) && keep_drive(settings, scene, error) &&
        settle_terrain(&object, owner, settings, scene, error) &&
        keep_summed(&object, settings, scene, error) && settle_mass(&object, settings, error) &&
        inertia_json_read(&object, scene, body, error) && check_motion(&object, body, error);
    if (body->is_ghost && !body->appearance.looks)
        body->appearance.looks = &no_looks;
    return ok;
}

bool body_json_read_template(const JsonNode *node, ShoalScene *scene, SceneBody *body,
                             ShoalError *error)
{
    BodySettings settings = {.density = 0};
    const bool ok = parameter_table_set_defaults(&body_parameters, &settings, error) &&
                    read_body(node, "body", BODY_OF_SCENE, scene, &settings, error);
    *body = settings.body;
    return ok;
}

typedef struct NamedIndex {
    const char *name;
    size_t index;
} NamedIndex;

static int compare_names(const void *left, const void *right)
{
    const NamedIndex *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool check_names_differ(const JsonNode *list, const ShoalScene *scene, ShoalError *error)
{
    NamedIndex *sorted = allocate(scene->body_count, sizeof *sorted, error);
    if (!sorted)
        return false;
    for (size_t i = 0; i < scene->body_count; i++)
        sorted[i] = (NamedIndex){scene->bodies[i].name, i};
    qsort(sorted, scene->body_count, sizeof *sorted, compare_names);
    bool ok = true;
    for (size_t i = 1; ok && i < scene->body_count; i++)
        if (strcmp(sorted[i - 1].name, sorted[i].name) == 0)
            ok = BAD_INPUT(error, "%s[%zu].name: \"%s\" is already the name of %s[%zu]", list->path,
                           sorted[i].index, sorted[i].name, list->path, sorted[i - 1].index);
    free(sorted);
    return ok;
}

bool body_json_read_list(const JsonNode *list, BodyOwner owner, ShoalScene *scene,
                         ShoalError *error)
{
    if (!json_expect(list, cJSON_Array, "a list", error))
        return false;
    BodySettings defaults = {.density = 0};
    if (!scene_reserve(scene, (size_t)cJSON_GetArraySize(list->value), error) ||
        !parameter_table_set_defaults(&body_parameters, &defaults, error))
        return false;
    for (const cJSON *item = list->value->child; item; item = item->next) {
        const JsonNode node = json_item(list, item, scene->body_count);
        BodySettings settings = defaults;
        char name[32];
        snprintf(name, sizeof name, "body%zu", scene->body_count);
        if (!read_body(&node, name, owner, scene, &settings, error))
            return false;
        scene->bodies[scene->body_count++] = settings.body;
    }
    return check_names_differ(list, scene, error);
}
