#include "desk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/viewer/edit/clearance.h"
#include "tools/viewer/edit/property.h"

Document desk;
ShoalError desk_error;

int desk_enter(void **state)
{
    char here[PATH_MAX];
    return scratch_enter(state) || !getcwd(here, sizeof here) || setenv("XDG_DATA_HOME", here, 1) ||
           setenv("XDG_STATE_HOME", here, 1);
}

int desk_leave(void **state)
{
    document_free(&desk);
    return scratch_leave(state);
}

void desk_start(const char *json)
{
    char text[4096];
    snprintf(text, sizeof text, "%s", json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    DO(document_parse, &desk, DOCUMENT_SCENE, text, NULL);
}

const Thing *desk_thing(const char *name)
{
    const Thing *thing = desk.now->things, *end = thing + desk.now->thing_count;
    while (thing < end && strcmp(thing->name, name) != 0)
        thing++;
    if (thing == end)
        fail_msg("there is no \"%s\" in %s", name, desk.now->text.data);
    return thing;
}

void desk_select(const char *names)
{
    char words[256];
    snprintf(words, sizeof words, "%s", names);
    document_select_none(&desk);
    for (const char *name = strtok(words, " "); name; name = strtok(NULL, " "))
        document_select(&desk, desk_thing(name)->address, true);
}

bool desk_try_set(const char *path, const char *text, ShoalError *error)
{
    Properties properties = {0};
    Property wanted = {0};
    properties_list(&desk, &properties);
    FOR_EACH_ITEM (const Property, property, &properties)
        wanted = strcmp(property->path, path) == 0 ? *property : wanted;
    array_free(&properties.any);
    assert_string_equal(wanted.path, path);
    return edit_property(&desk, &wanted, text, error);
}

void desk_set(const char *path, const char *text)
{
    DO(desk_try_set, path, text);
}

Pose desk_body(const char *name)
{
    const ShoalScene *scene = desk.now->scene;
    for (size_t i = 0; i < scene->body_count; i++)
        if (strcmp(scene->bodies[i].name, name) == 0)
            return scene_body_pose(scene, i);
    fail_msg("there is no body \"%s\" in %s", name, desk.now->text.data);
    return POSE_IDENTITY;
}

size_t desk_overlaps(void)
{
    bool *overlaps = clearance_find_overlaps(desk.now, &desk_error);
    size_t count = 0;
    for (size_t i = 0; overlaps && i < desk.now->scene->body_count; i++)
        count += overlaps[i];
    free(overlaps);
    return count;
}

Pose shift_by(double x, double y, double z)
{
    return (Pose){{{x, y, z}}, {.w = 1}};
}

void assert_same_pose(Pose pose, Pose expected)
{
    assert_below(vector_length(vector_sub(pose.at, expected.at)), 1e-7);
    assert_below(rotation_angle(pose_within(expected, pose).turn), 1e-7);
}
