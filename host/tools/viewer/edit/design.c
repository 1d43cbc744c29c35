/* Making a module, or any other mechanism, out of bodies. */
#include <string.h>

#include "base/error.h"
#include "geometry/region.h"
#include "io/scene/module_file.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/draft.h"

/* What a new motor bears: the weight of this many of its bodies, at their own reach. */
#define MOTOR_LOAD (20 * 9.81)
/* A cosine. A direction that is this near to an axis is taken to mean it. */
#define SQUARE_ENOUGH 0.9

static cJSON *add_named(Draft *draft, ThingKind kind, const char *name)
{
    draft_fix_names(draft);
    const Name apart = name_apart(tree_member(draft->tree, thing_lists[kind]), name);
    draft->selection.count = 0;
    cJSON *item = draft_add(draft, kind, cJSON_CreateObject());
    draft_put_word(draft, item, "name", apart.text);
    return item;
}

static double two_digits(double value)
{
    const double unit = pow(10, floor(log10(value)) - 1);
    return round(value / unit) * unit;
}

static Vector squared_up(Vector direction)
{
    for (int axis = 0; axis < 3; axis++)
        if (fabs(direction.at[axis]) > SQUARE_ENOUGH)
            return vector_scale(vector_axis(axis), copysign(1, direction.at[axis]));
    return direction;
}

/* Where the two face each other. A hinge turns about a level axis, across the line between them. */
static void place_joint(Draft *draft, cJSON *item, const Lump *a, const Lump *b, bool slides)
{
    const Vector apart = vector_sub(b->pose.at, a->pose.at);
    const Vector along =
        vector_length(apart) > 0 ? squared_up(vector_direction(apart)) : vector_axis(2);
    const Vector level = vector_cross(vector_axis(2), along);
    const double near =
        collider_reach(&a->collider, rotation_apply(rotation_inverse(a->pose.turn), along).at);
    const double far = collider_reach(
        &b->collider, rotation_apply(rotation_inverse(b->pose.turn), vector_scale(along, -1)).at);
    draft_put_vector(draft, item, "anchor",
                     vector_add_scaled(a->pose.at, apart, near / (near + far)));
    draft_put_vector(draft, item, "axis",
                     slides || vector_length(level) < 0.1 ? along : vector_direction(level));
}

bool edit_add_joint(Document *document, const char *type, ShoalError *error)
{
    const Address *ends = document->selection.items;
    const size_t count = document->selection.count;
    const size_t fewest = document->kind == DOCUMENT_MODULE ? 2 : 1;
    if (count < fewest || count > 2 || ends[0].kind != THING_BODY ||
        ends[count - 1].kind != THING_BODY)
        return BAD_INPUT(error, "select the two bodies to join%s",
                         fewest == 1 ? ", or one to join to the world" : "");
    Draft draft;
    if (!draft_open(&draft, document, error))
        return false;
    const SceneBody *bodies = draft.base->scene->bodies, *moved = &bodies[ends[count - 1].index];
    const Lump a = revision_lump(draft.base, ends[0].index),
               b = revision_lump(draft.base, ends[count - 1].index);
    const bool slides = strcmp(type, "slider") == 0;
    cJSON *item = add_named(&draft, THING_JOINT, type);
    draft_put_word(&draft, item, "type", type);
    draft_put_word(&draft, item, "a", count == 2 ? bodies[ends[0].index].name : "world");
    draft_put_word(&draft, item, "b", moved->name);
    place_joint(&draft, item, &a, &b, slides);
    const double reach = slides ? 1 : collider_radius_about(&b.collider, (double[3]){0});
    if (document->kind == DOCUMENT_MODULE && (slides || strcmp(type, "hinge") == 0))
        draft_put(&draft, draft_object(&draft, item, "motor"), slides ? "max_force" : "max_torque",
                  tree_of_number(two_digits(MOTOR_LOAD * moved->mass * reach)));
    return draft_commit(&draft, document, error);
}

/* Both in the body's frame. */
static Vector find_face(const Collider *collider, Vector *point)
{
    const double step = 1e-3 * collider_inner_radius(collider);
    Vector normal;
    int steepest = 0;
    for (int axis = 0; axis < 3; axis++) {
        normal.at[axis] =
            collider_distance(collider, vector_add_scaled(*point, vector_axis(axis), step)) -
            collider_distance(collider, vector_add_scaled(*point, vector_axis(axis), -step));
        steepest = fabs(normal.at[axis]) > fabs(normal.at[steepest]) ? axis : steepest;
    }
    normal = vector_direction(normal);
    if (collider->kind != COLLIDER_BOX &&
        !(collider_is_primitive(collider) && fabs(normal.at[steepest]) > SQUARE_ENOUGH))
        return normal;
    normal = vector_scale(vector_axis(steepest), copysign(1, normal.at[steepest]));
    *point = vector_scale(normal, collider_reach(collider, normal.at));
    return normal;
}

bool edit_add_connector(Document *document, uint32_t body, Vector point, ShoalError *error)
{
    const Revision *revision = document->now;
    if (body >= revision->first_things[THING_BODY + 1] ||
        collider_is_terrain(&revision->scene->bodies[body].collider))
        return BAD_INPUT(error, "a connector goes on a plain body; a module's own are in its file");
    const Lump lump = revision_lump(revision, body);
    point = pose_apply(pose_inverse(lump.pose), point);
    const Vector normal = find_face(&lump.collider, &point);
    if (!isfinite(vector_length(normal)))
        return BAD_INPUT(error, "that point is on no face; choose one on the surface");
    Draft draft;
    if (!draft_open(&draft, document, error))
        return false;
    const Mechanism *own = &revision->scene->mechanism;
    const char *standard =
        own->connector_count > 0 ? own->connectors[own->connector_count - 1].standard : "";
    /* The built-in gaits look for the first two. */
    cJSON *item = add_named(&draft, THING_CONNECTOR,
                            own->connector_count == 0   ? "front"
                            : own->connector_count == 1 ? "back"
                                                        : "side");
    draft_put_word(&draft, item, "body", revision->scene->bodies[body].name);
    draft_put_vector(&draft, item, "position", pose_apply(lump.pose, point));
    draft_put_vector(&draft, item, "normal", rotation_apply(lump.pose.turn, normal));
    if (*standard)
        draft_put_word(&draft, item, "standard", standard);
    return draft_commit(&draft, document, error);
}

bool document_check_module(const Document *document, ShoalError *error)
{
    ShoalScene *holder = scene_create("module", error);
    const bool ok = holder && scene_enter_folder_of(holder, document->folder, error) &&
                    module_type_read(&(JsonNode){document->now->tree, "module"}, holder, error);
    shoal_scene_free(holder);
    return ok;
}

bool document_stage_module(const Document *module, Document *stage, ShoalError *error)
{
    Text text = {0};
    text_printf(&text, "{\"ground\": {}, %s\"robots\": [{\"name\": \"module\", \"type\": %s}]}",
                module_needs_fluid(module->now->tree) ? "\"fluid\": {}, " : "",
                module->now->text.data);
    const bool ok = document_check_module(module, error) && text_check(&text, error) &&
                    document_parse(stage, DOCUMENT_SCENE, text.data, module->folder, error);
    text_free(&text);
    if (ok)
        document_select(stage, (Address){.kind = THING_MODULE}, true);
    return ok && edit_rest(stage, error);
}
