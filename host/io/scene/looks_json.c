#include "io/scene/looks_json.h"

#include <stdlib.h>
#include <string.h>

#include "io/scene/collider_json.h"
#include "io/text/json_names.h"
#include "model/looks.h"

/* A compound adds each of its parts. */
static bool read_look(const JsonNode *node, ShoalScene *scene, LookParts *parts, ShoalError *error)
{
    static const char *const other_keys[] = {"shape", "colour", NULL};
    JsonObject object;
    LookPart whole = {0};
    if (!json_read_settings(&object, node, &part_parameters, other_keys, &whole.part, error) ||
        !collider_json_read(&object, scene, &whole.part.collider, error) ||
        !json_read_colour(&object, &whole.colour, error))
        return false;
    for (size_t i = 0; i < collider_part_count(&whole.part.collider); i++) {
        LookPart look = {collider_part(&whole.part.collider, i), whole.colour};
        const Pose pose = pose_product(pose_of(whole.part.position, whole.part.orientation),
                                       pose_of(look.part.position, look.part.orientation));
        vector_store(pose.at, look.part.position);
        rotation_store(pose.turn, look.part.orientation);
        ARRAY_ADD(parts, look);
    }
    return true;
}

static bool read_looks(const JsonNode *list, ShoalScene *scene, LookParts *parts, ShoalError *error)
{
    if (!json_expect(list, cJSON_Array, "a list such as [{\"shape\": {\"sphere\": 0.5}}]", error))
        return false;
    FOR_EACH_JSON_ITEM (item, i, list)
        if (parts->count <= LOOKS_MAX_PARTS && !read_look(&item, scene, parts, error))
            return false;
    return true;
}

bool looks_json_read(const JsonObject *body, ShoalScene *scene, Appearance *appearance,
                     ShoalError *error)
{
    const JsonNode list = json_object_member(body, "looks");
    if (!json_read_colour(body, &appearance->colour, error))
        return false;
    if (!list.value)
        return true;
    LookParts parts = {0};
    if (read_looks(&list, scene, &parts, error) &&
        !(appearance->looks = looks_create(scene, &parts, error)))
        json_locate_error(&list, error);
    array_free(&parts.any);
    return appearance->looks != NULL;
}
