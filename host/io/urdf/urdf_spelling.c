/* URDF lets other tools add tags and attributes, so a slip of the keyboard would pass as one. */
#include <stdio.h>
#include <string.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "io/urdf/urdf_reader.h"

enum {
    MOST_NAMES = 10
};

typedef struct Grammar {
    const char *tag;
    const char *children[MOST_NAMES];
    const char *attributes[MOST_NAMES];
} Grammar;

/* A child with no row of its own, such as <gazebo>, may hold anything. */
static const Grammar grammars[] = {
    {"robot",
     {"link", "joint", "material", "transmission", "gazebo", "sensor", "ros2_control", "mujoco"},
     {"name", "version", "xmlns"}},
    {"link", {"inertial", "visual", "collision", "contact"}, {"name", "type", "concave"}},
    {"contact", {"lateral_friction", "rolling_friction", "spinning_friction", "restitution"}, {0}},
    {"lateral_friction", {0}, {"value"}},
    {"rolling_friction", {0}, {"value"}},
    {"spinning_friction", {0}, {"value"}},
    {"restitution", {0}, {"value"}},
    {"contact_coefficients", {0}, {"mu", "restitution"}},
    {"inertial", {"origin", "mass", "inertia"}, {0}},
    {"visual", {"origin", "geometry", "material"}, {"name"}},
    {"collision", {"origin", "geometry", "material", "contact_coefficients"}, {"name", "concave"}},
    {"geometry", {"box", "sphere", "cylinder", "capsule", "mesh"}, {"name"}},
    {"material", {"color", "texture"}, {"name"}},
    {"joint",
     {"parent", "child", "origin", "axis", "limit", "dynamics", "mimic", "calibration",
      "safety_controller"},
     {"name", "type"}},
    {"origin", {0}, {"xyz", "rpy", "quat_xyzw"}},
    {"mass", {0}, {"value"}},
    {"inertia", {0}, {"ixx", "ixy", "ixz", "iyy", "iyz", "izz"}},
    {"box", {0}, {"size"}},
    {"sphere", {0}, {"radius"}},
    {"cylinder", {0}, {"radius", "length"}},
    {"capsule", {0}, {"radius", "length"}},
    {"mesh", {0}, {"filename", "scale"}},
    {"color", {0}, {"rgba"}},
    {"parent", {0}, {"link"}},
    {"child", {0}, {"link"}},
    {"axis", {0}, {"xyz"}},
    {"limit", {0}, {"lower", "upper", "effort", "velocity"}},
    {"dynamics", {0}, {"damping", "friction"}},
    {"mimic", {0}, {"joint", "multiplier", "offset"}}};

static const Grammar *grammar_of(const char *tag)
{
    for (size_t i = 0; i < COUNT_OF(grammars); i++)
        if (strcmp(grammars[i].tag, tag) == 0)
            return &grammars[i];
    return NULL;
}

static bool is_among(const char *word, const char *const *names)
{
    while (*names && strcmp(*names, word) != 0)
        names++;
    return *names != NULL;
}

/* A longer name, such as collision_checking, is another tool's. Nor is a word a slip for an
 * attribute that `owner` has as well. */
static const char *slip_for(const char *word, const char *const *names, const XmlElement *owner)
{
    const char *candidates[MOST_NAMES];
    size_t count = 0;
    for (; *names; names++)
        if (strlen(word) <= strlen(*names) + 2 && !xml_attribute(owner, *names))
            candidates[count++] = *names;
    return choice_nearest(word, candidates, count);
}

static bool is_or_resembles(const char *word, const char *const *names)
{
    return is_among(word, names) || slip_for(word, names, NULL);
}

/* Another tool's tag can be a letter away from one of URDF's, as <point> is from <joint>. A slip
 * holds what the one it stands for would. */
static bool looks_like(const XmlElement *element, const char *tag)
{
    const Grammar *grammar = grammar_of(tag);
    if (!grammar)
        return false;
    if (choice_matches(element->tag, tag) || grammar_of(element->tag))
        return true;
    if (strcmp(tag, "joint") == 0)
        return xml_attribute(element, "type") || xml_child(element, "parent") ||
               xml_child(element, "child");
    bool has_other = false;
    for (const char *const *word = element->attributes; *word; word += 2) {
        if (strcmp(*word, "name") == 0)
            continue;
        if (is_or_resembles(*word, grammar->attributes))
            return true;
        has_other = true;
    }
    for (const XmlElement *child = element->first_child; child; child = child->next) {
        if (is_or_resembles(child->tag, grammar->children) || strcmp(child->tag, tag) == 0)
            return true;
        has_other = true;
    }
    /* All that stands in <robot> has a name. */
    return !has_other && (element->parent->parent || xml_attribute(element, "name"));
}

/* Its reader finds the attribute missing, and leaves the picture out with a warning. */
static bool is_only_for_looks(const XmlElement *element)
{
    const XmlElement *holder = element->parent;
    return strcmp(element->tag, "color") == 0 || (holder && strcmp(holder->tag, "geometry") == 0 &&
                                                  strcmp(holder->parent->tag, "visual") == 0);
}

static void remark_on(UrdfReader *reader, const char *before, const char *word, const char *after,
                      const XmlElement *owner)
{
    char stranger[128];
    snprintf(stranger, sizeof stranger, "%s%.60s%s in <%.20s>", before, word, after, owner->tag);
    urdf_remark(reader, URDF_IGNORED, stranger);
}

static bool check_attributes(UrdfReader *reader, const XmlElement *element, const Grammar *grammar,
                             ShoalError *error)
{
    for (const char *const *word = element->attributes; *word; word += 2) {
        if (strchr(*word, ':') || is_among(*word, grammar->attributes))
            continue;
        const char *meant = slip_for(*word, grammar->attributes, element);
        if (meant)
            return XML_BAD_INPUT(element, error,
                                 "unknown attribute \"%.60s\" in <%s>; did you mean \"%s\"?", *word,
                                 element->tag, meant);
        remark_on(reader, "", *word, "=", element);
    }
    return !element->text[0] || *element->attributes || *grammar->children ||
           is_only_for_looks(element) ||
           XML_BAD_INPUT(element, error, "<%s> needs %s=\"...\", and no text between its tags",
                         element->tag, *grammar->attributes);
}

static bool is_one_too_many(const XmlElement *child)
{
    static const char *const single[] = {"origin",   "inertial", "mass",  "inertia",
                                         "geometry", "parent",   "child", "axis",
                                         "limit",    "dynamics", "mimic", NULL};
    if (strcmp(child->parent->tag, "geometry") == 0)
        return child != urdf_shape_of(child->parent);
    return is_among(child->tag, single) && xml_child(child->parent, child->tag) != child;
}

/* Whether URDF's rules hold for it: it and all above it are where they belong. */
static const Grammar *grammar_in_place(const XmlElement *element)
{
    for (const XmlElement *at = element; at->parent; at = at->parent) {
        const Grammar *above = grammar_of(at->parent->tag);
        if (!above || !is_among(at->tag, above->children))
            return NULL;
    }
    return grammar_of(element->tag);
}

static bool check_children(UrdfReader *reader, const XmlElement *element, const Grammar *grammar,
                           ShoalError *error)
{
    for (const XmlElement *child = element->first_child; child; child = child->next) {
        if (strchr(child->tag, ':'))
            continue;
        if (is_among(child->tag, grammar->children)) {
            if (is_one_too_many(child))
                remark_on(reader, "a further <", child->tag, ">", element);
            continue;
        }
        const char *meant = slip_for(child->tag, grammar->children, NULL);
        if (meant && looks_like(child, meant))
            return XML_BAD_INPUT(child, error, "unknown tag <%.60s> in <%s>; did you mean <%s>?",
                                 child->tag, element->tag, meant);
        remark_on(reader, "<", child->tag, ">", element);
    }
    return true;
}

const XmlElement *urdf_shape_of(const XmlElement *geometry)
{
    const XmlElement *shape = geometry ? geometry->first_child : NULL;
    while (shape && !is_among(shape->tag, grammar_of("geometry")->children))
        shape = shape->next;
    return shape;
}

bool urdf_check_spelling(UrdfReader *reader, ShoalError *error)
{
    for (const XmlElement *element = reader->robot; element; element = xml_following(element)) {
        const Grammar *grammar = grammar_in_place(element);
        if (grammar && !(check_attributes(reader, element, grammar, error) &&
                         check_children(reader, element, grammar, error)))
            return false;
    }
    return true;
}
