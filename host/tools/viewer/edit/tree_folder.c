/* Keeps the files that a scene names within reach when the scene moves to another folder. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/error.h"
#include "tools/viewer/edit/tree.h"

enum {
    MOST_CLIMBS = 2 /* Beyond this, the two have nothing to do with each other. */
};

static bool names_shape(const char *owner, const char *key)
{
    return owner && (choice_matches(owner, "assembly")
                         ? choice_matches(key, "target") || choice_matches(key, "from")
                         : choice_matches(owner, "bonds") && choice_matches(key, "structure"));
}

/* A module, a behaviour or a shape with no dot or slash is a built-in one. */
static bool names_file(const cJSON *owner, const cJSON *member)
{
    if (!cJSON_IsString(member) || !member->string || member->valuestring[0] == '/')
        return false;
    const char *key = member->string;
    return choice_matches(key, "file") ||
           (strpbrk(member->valuestring, "./") &&
            (choice_matches(key, "type") || choice_matches(key, "behaviour") ||
             choice_matches(key, "script") || names_shape(owner->string, key)));
}

static void write_relative(Text *text, const char *path, const char *folder)
{
    size_t shared = 0, climbs = 0;
    for (size_t i = 0; path[i] && path[i] == folder[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    for (const char *at = folder + shared; *at; at++)
        climbs += *at == '/';
    if (climbs > MOST_CLIMBS || (climbs > 0 && shared == 1))
        climbs = shared = 0;
    for (size_t i = 0; i < climbs; i++)
        text_printf(text, "../");
    text_printf(text, "%s", path + shared);
}

/* The file itself may be a link, whose own name and ending must stay. */
static bool move_name(cJSON *member, const char *from, const char *to, ShoalError *error)
{
    const char *name = member->valuestring, *slash = strrchr(name, '/');
    const char *leaf = slash ? slash + 1 : name;
    char folder[PATH_MAX], real[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%.*s", from, (int)(leaf - name), name);
    if (!realpath(folder, real))
        return BAD_INPUT(error, "%s%s is no longer there; put it back first", from, name);
    Text path = {0}, moved = {0};
    text_printf(&path, "%s%s%s", real, real[1] ? "/" : "", leaf);
    if (!path.failed)
        write_relative(&moved, path.data, to);
    const bool ok = text_check(&path, error) && text_check(&moved, error) &&
                    (cJSON_SetValuestring(member, moved.data) || FAILURE(error, "out of memory"));
    text_free(&path);
    text_free(&moved);
    return ok;
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth. */
bool tree_move_folder(cJSON *tree, const char *from, const char *to, ShoalError *error)
{
    if (strcmp(from, to) == 0)
        return true;
    for (cJSON *item = tree->child; item; item = item->next) {
        const bool is_users_own = item->string && choice_matches(item->string, "parameters");
        if (names_file(tree, item)
                ? !move_name(item, from, to, error)
                : item->child && !is_users_own && !tree_move_folder(item, from, to, error))
            return false;
    }
    return true;
}
