#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/units.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/draft.h"
#include "tools/viewer/edit/property.h"

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool starts_number(const char *text)
{
    return *text && strchr("+-.0123456789", *text);
}

/* Up to a comma, a semicolon, or the blanks before another number. "5 mm" is one item. */
static const char *read_item(const char *text, Name *item)
{
    size_t length = 0;
    text += strspn(text, " \t");
    while (text[length] && !strchr(",;", text[length]) &&
           !(text[length] == ' ' && starts_number(text + length + 1)))
        length++;
    const char *rest = text + length + (text[length] != '\0');
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    snprintf(item->text, sizeof item->text, "%.*s", (int)length, text);
    return rest;
}

/* What is no plain number stays text, for the scene's reader to judge. */
static cJSON *value_of_item(const char *item)
{
    char *end;
    const double number = strtod(item, &end);
    if (starts_number(item) && !*end && isfinite(number))
        return cJSON_CreateNumber(number);
    return is(item, "true") || is(item, "false") ? cJSON_CreateBool(is(item, "true"))
                                                 : cJSON_CreateString(item);
}

static cJSON *value_of_numbers(Draft *draft, const char *text)
{
    Name item;
    text = read_item(text, &item);
    if (!*text)
        return value_of_item(item.text);
    cJSON *list = cJSON_CreateArray();
    draft_push(draft, list, value_of_item(item.text));
    while (*text) {
        text = read_item(text, &item);
        draft_push(draft, list, value_of_item(item.text));
    }
    return list;
}

/* A bare number is in `usual_unit`, which is that many of the SI one. */
static bool parse_triple(const char *text, const char *si_unit, double usual_unit, Vector *triple,
                         ShoalError *error)
{
    const char *rest = *text ? text : "0, 0, 0";
    for (int axis = 0; axis < 3; axis++) {
        Name item;
        rest = read_item(rest, &item);
        if (!*item.text || (axis == 2 && *rest))
            return BAD_INPUT(error, "expected three numbers such as 0, 0.5, 1, got \"%s\"", text);
        if (!units_parse(item.text, si_unit, &triple->at[axis], error))
            return false;
        triple->at[axis] *= units_written_in(item.text, si_unit) ? 1 : usual_unit;
    }
    return true;
}

static bool parse_turn(const char *text, Rotation *turn, ShoalError *error)
{
    Vector angles;
    if (!parse_triple(text, "rad", M_PI / 180, &angles, error))
        return false;
    *turn = (Rotation){.w = 1};
    for (int axis = 0; axis < 3; axis++)
        *turn = rotation_product(rotation_about(vector_axis(axis), angles.at[axis]), *turn);
    return true;
}

static bool set_pose(Document *document, const Thing *lead, const Property *property,
                     const char *text, ShoalError *error)
{
    const Pose old = tree_pose(lead->json);
    Pose pose = old;
    return (property->kind == PROPERTY_TURN ? parse_turn(text, &pose.turn, error)
                                            : parse_triple(text, "m", 1, &pose.at, error)) &&
           edit_move(document, pose_product(pose, pose_inverse(old)), error);
}

static bool set_name(Document *document, const Thing *lead, const char *name, ShoalError *error)
{
    Draft draft;
    if (!*name)
        return BAD_INPUT(error, "a name cannot be empty");
    if (!draft_open(&draft, document, error))
        return false;
    draft_fix_names(&draft);
    cJSON *item = draft_item(&draft, lead);
    const char *old = cJSON_GetStringValue(tree_member(item, "name"));
    FOR_EACH_THING (thing, draft.base, lead->address.kind)
        if (old && thing->json == lead->json)
            draft_rename(&draft, thing, name, strlen(old));
    draft_put_word(&draft, item, "name", name);
    draft_settle(&draft, 0);
    return draft_commit(&draft, document, error);
}

/* Keys of which an object may have only one. */
static void remove_rivals(cJSON *object, const Property *property)
{
    static const char *const rivals[][5] = {{"mass", "density"},
                                            {"position", "velocity", "torque", "force"}};
    const char *const *keys = rivals[strncmp(property->path, "motor/", 6) == 0];
    bool is_among = false;
    for (size_t i = 0; keys[i]; i++)
        is_among |= is(keys[i], property_key(property));
    for (size_t i = 0; is_among && keys[i]; i++)
        if (!is(keys[i], property_key(property)))
            tree_remove(object, keys[i]);
}

static void set_value(Draft *draft, cJSON *item, const Property *property, const char *text,
                      Rotation turn)
{
    const char *key = property_key(property);
    Name folder;
    snprintf(folder.text, sizeof folder.text, "%.*s", (int)(key - property->path), property->path);
    cJSON *object = is(folder.text, "parameters/") ? draft_object(draft, item, "parameters")
                                                   : tree_at(item, folder.text);
    if (property->kind == PROPERTY_TURN)
        draft_put_pose(draft, object, (Pose){tree_pose(object).at, turn});
    else if (property->kind == PROPERTY_PART && is(text, "true"))
        draft_object(draft, object, key);
    else if (property->kind == PROPERTY_PART || (!*text && !is(key, "about")))
        tree_remove(object, key);
    else if (property->kind == PROPERTY_WORD || property->kind == PROPERTY_CHOICE)
        draft_put_word(draft, object, key, text);
    else if (draft_put(draft, object, key, value_of_numbers(draft, text)))
        remove_rivals(object, property);
}

static bool has_property(const Document *document, const Thing *thing, const Property *wanted)
{
    Properties properties = {0};
    bool is_found = false;
    properties_of_thing(document, thing, &properties);
    FOR_EACH_ITEM (const Property, property, &properties)
        is_found |= is(property->path, wanted->path);
    array_free(&properties.any);
    return is_found;
}

bool edit_property(Document *document, const Property *property, const char *text,
                   ShoalError *error)
{
    const Thing *lead = document_lead(document);
    text += strspn(text, " \t");
    if (lead && is(property->path, "name"))
        return set_name(document, lead, text, error);
    if (lead && (lead->address.kind == THING_BODY || lead->module) &&
        (is(property->path, "position") || is(property->path, "orientation")))
        return set_pose(document, lead, property, text, error);
    Draft draft;
    Rotation turn = {.w = 1};
    if ((property->kind == PROPERTY_TURN && !parse_turn(text, &turn, error)) ||
        !draft_open(&draft, document, error))
        return false;
    if (!lead)
        set_value(&draft, draft.tree, property, text, turn);
    const cJSON *last = NULL;
    FOR_EACH_THING (thing, draft.base, lead ? lead->address.kind : THING_BODY) {
        if (!draft.is_selected[thing_number(draft.base, thing)] || thing->json == last ||
            !has_property(document, thing, property))
            continue;
        set_value(&draft, draft_item(&draft, thing), property, text, turn);
        last = thing->json;
    }
    return draft_commit(&draft, document, error);
}
