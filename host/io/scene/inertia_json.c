#include "io/scene/inertia_json.h"

#include "geometry/inertia.h"
#include "io/text/json_names.h"

static bool read_tensor(const JsonNode *list, double tensor[TENSOR_ENTRIES], ShoalError *error)
{
    static const Parameter entry = {{"inertia", "", "", ""}, PARAMETER_NUMBER, -1e24, 1e24, 0};
    const int count = cJSON_IsArray(list->value) ? cJSON_GetArraySize(list->value) : 0;
    if (count != 3 && count != TENSOR_ENTRIES)
        return JSON_BAD_INPUT(list, error,
                              "expected [xx, yy, zz] or [xx, yy, zz, xy, xz, yz], in kg.m2");
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!json_read_value(&item, &entry, &tensor[i], error))
            return false;
    return true;
}

static bool check_frame(const PrincipalFrame *frame, double mass, ShoalError *error)
{
    if (!inertia_check_possible(frame, mass, error))
        return false;
    for (int i = 0; i < 3; i++) {
        const double gyration = sqrt(fmax(frame->inertia.at[i], 0));
        if (gyration < SCENE_LEAST_GYRATION || gyration > SCENE_MAX_SIZE)
            return BAD_INPUT(error, "gives a radius of gyration of %g m, which must be %g to %g m",
                             gyration, SCENE_LEAST_GYRATION, SCENE_MAX_SIZE);
    }
    return true;
}

bool inertia_json_read(const JsonObject *object, ShoalScene *scene, SceneBody *body,
                       ShoalError *error)
{
    const JsonNode centre = json_object_member(object, "centre_of_mass");
    const JsonNode inertia = json_object_member(object, "inertia");
    if (!centre.value && !inertia.value)
        return true;
    if (collider_is_terrain(&body->collider))
        return JSON_BAD_INPUT(
            centre.value ? &centre : &inertia, error,
            "a heightfield or a mesh that nothing pushes has no mass; remove this");
    Moments moments = collider_moments(&body->collider);
    double tensor[TENSOR_ENTRIES] = {0};
    if ((centre.value &&
         !json_read_value(&centre, &hull_point_parameter, moments.centre.at, error)) ||
        (inertia.value && !read_tensor(&inertia, tensor, error)))
        return false;
    if (inertia.value)
        moments = moments_of_tensor(body->mass, moments.centre, tensor);
    PrincipalFrame *frame = scene_allocate(scene, sizeof *frame, error);
    if (!frame)
        return false;
    *frame = principal_frame(&moments);
    body->inertia = frame;
    if (!inertia.value || check_frame(frame, body->mass, error))
        return true;
    json_locate_error(&inertia, error);
    return false;
}
