/* The attributes of a URDF file. */
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "io/urdf/urdf_reader.h"

enum {
    MAX_TEXT_BYTES = 1023
};

static bool refuse_xacro(const XmlElement *element, const char *text, ShoalError *error)
{
    return XML_BAD_INPUT(
        element, error,
        "\"%.100s\" is xacro that was not expanded; run \"xacro FILE > robot.urdf\" and load that",
        text);
}

static bool is_xacro(const char *text)
{
    return strstr(text, "${") || strstr(text, "$(");
}

bool urdf_holds_xacro(const XmlElement *element)
{
    const XmlElement *last = element;
    while (last->last_child)
        last = last->last_child;
    for (;; element = xml_following(element)) {
        for (const char *const *word = element->attributes; *word; word += 2)
            if (is_xacro(word[1]))
                return true;
        if (element == last)
            return false;
    }
}

static bool check_text_expanded(const XmlElement *element, const char *text, ShoalError *error)
{
    return !is_xacro(text) || refuse_xacro(element, text, error);
}

bool urdf_check_expanded(const XmlElement *robot, ShoalError *error)
{
    for (const XmlElement *element = robot; element; element = xml_following(element))
        if (strncmp(element->tag, "xacro:", strlen("xacro:")) == 0)
            return refuse_xacro(element, element->tag, error);
    return true;
}

static bool parse_numbers(const char *text, size_t count, double *values)
{
    const locale_t previous = c_locale_enter();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        ok = end != text && strchr(" \t\n", *end) && !isnan(values[i]);
        text = end;
    }
    c_locale_leave(previous);
    return ok && !text[strspn(text, " \t\n")];
}

bool urdf_numbers(const XmlElement *element, const char *attribute, size_t count, double low,
                  double high, double *values, ShoalError *error)
{
    const char *text = xml_attribute(element, attribute);
    if (!text)
        return true;
    if (!check_text_expanded(element, text, error))
        return false;
    if (!parse_numbers(text, count, values))
        return XML_BAD_INPUT(element, error, "<%s %s>: expected %zu %s, got \"%.100s\"",
                             element->tag, attribute, count,
                             count == 1 ? "number" : "numbers with spaces between", text);
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 0 && low >= 0)
            return XML_BAD_INPUT(element, error, "<%s %s> must not be negative, got %g",
                                 element->tag, attribute, values[i]);
        if (values[i] < low || values[i] > high)
            return XML_BAD_INPUT(element, error, "<%s %s> must be %g to %g, got %g", element->tag,
                                 attribute, low, high, values[i]);
    }
    return true;
}

bool urdf_amount(const XmlElement *element, const char *attribute, double *value, ShoalError *error)
{
    const char *text = xml_attribute(element, attribute);
    text = text ? text : element->text;
    return check_text_expanded(element, text, error) &&
           ((parse_numbers(text, 1, value) && *value >= 0) ||
            XML_BAD_INPUT(element, error,
                          "<%s>: expected a number that is not negative, got \"%.100s\"",
                          element->tag, text));
}

const char *urdf_need_text(const XmlElement *element, const char *attribute, ShoalError *error)
{
    if (!element)
        return NULL;
    const char *text = xml_attribute(element, attribute);
    if (text && *text && strlen(text) <= MAX_TEXT_BYTES)
        return check_text_expanded(element, text, error) ? text : NULL;
    (void)XML_BAD_INPUT(element, error, "<%s> needs %s=\"...\", of 1 to %d bytes", element->tag,
                        attribute, MAX_TEXT_BYTES);
    return NULL;
}

bool urdf_need_numbers(const XmlElement *element, const char *attribute, size_t count, double low,
                       double high, double *values, ShoalError *error)
{
    return urdf_need_text(element, attribute, error) &&
           urdf_numbers(element, attribute, count, low, high, values, error);
}

const XmlElement *urdf_need_child(const XmlElement *element, const char *tag, ShoalError *error)
{
    const XmlElement *child = xml_child(element, tag);
    if (!child)
        (void)XML_BAD_INPUT(element, error, "<%s> needs a <%s>", element->tag, tag);
    return child;
}

static bool read_quaternion(const XmlElement *origin, Rotation *turn, ShoalError *error)
{
    double q[4] = {0};
    if (xml_attribute(origin, "rpy"))
        return XML_BAD_INPUT(origin, error, "<origin> has both rpy and quat_xyzw; keep one");
    if (!urdf_need_numbers(origin, "quat_xyzw", 4, -1e6, 1e6, q, error))
        return false;
    const double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    if (!isnormal(length))
        return XML_BAD_INPUT(origin, error,
                             "<origin quat_xyzw> must not be zero; no rotation is \"0 0 0 1\"");
    *turn = rotation_of((double[]){q[3] / length, q[0] / length, q[1] / length, q[2] / length});
    return true;
}

bool urdf_origin(const XmlElement *owner, Pose *pose, ShoalError *error)
{
    const XmlElement *origin = xml_child(owner, "origin");
    double angles[3] = {0};
    *pose = POSE_IDENTITY;
    if (!urdf_numbers(origin, "xyz", 3, -SCENE_MAX_SIZE, SCENE_MAX_SIZE, pose->at.at, error) ||
        !urdf_numbers(origin, "rpy", 3, -1e6, 1e6, angles, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        pose->turn = rotation_product(rotation_about(vector_axis(axis), angles[axis]), pose->turn);
    return !xml_attribute(origin, "quat_xyzw") || read_quaternion(origin, &pose->turn, error);
}
