#include "model/scene.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/error.h"
#include "base/text.h"

enum {
    NAME_BLOCK_BYTES = 4096
};

struct SceneBlock {
    SceneBlock *next;
    void *memory;
    void (*release)(void *);
};

struct FeatureRecord {
    FeatureRecord *next;
    const void *feature;
    void *record;
};

ShoalScene *scene_create(const char *name, ShoalError *error)
{
    ShoalScene *scene = allocate(1, sizeof *scene, error);
    if (!scene)
        return NULL;
    scene->folder = "";
    scene->name = string_copy(name, error);
    if (scene->name && scene_reserve(scene, 0, error) &&
        parameter_table_set_defaults(&scene_parameters, scene, error) &&
        parameter_table_set_defaults(&ground_parameters, &scene->ground, error))
        return scene;
    shoal_scene_free(scene);
    return NULL;
}

bool scene_reserve(ShoalScene *scene, size_t body_count, ShoalError *error)
{
    SceneBody *bodies = allocate(body_count, sizeof *bodies, error);
    if (!bodies)
        return false;
    for (size_t i = 0; i < scene->body_count; i++)
        bodies[i] = scene->bodies[i];
    free(scene->bodies);
    scene->bodies = bodies;
    return true;
}

bool scene_adopt(ShoalScene *scene, void *memory, ShoalError *error)
{
    return scene_adopt_with(scene, memory, free, error);
}

bool scene_adopt_with(ShoalScene *scene, void *memory, void (*release)(void *), ShoalError *error)
{
    SceneBlock *block = allocate(1, sizeof *block, error);
    if (!block) {
        release(memory);
        return false;
    }
    *block = (SceneBlock){scene->blocks, memory, release};
    scene->blocks = block;
    return true;
}

void *scene_allocate(ShoalScene *scene, size_t bytes, ShoalError *error)
{
    void *memory = allocate(1, bytes, error);
    return memory && scene_adopt(scene, memory, error) ? memory : NULL;
}

void *scene_record(const ShoalScene *scene, const void *feature)
{
    for (const FeatureRecord *each = scene->records; each; each = each->next)
        if (each->feature == feature)
            return each->record;
    return NULL;
}

void *scene_add_record(ShoalScene *scene, const void *feature, size_t bytes, ShoalError *error)
{
    FeatureRecord *added = scene_allocate(scene, sizeof *added, error);
    if (!added)
        return NULL;
    *added = (FeatureRecord){scene->records, feature, scene_allocate(scene, bytes, error)};
    scene->records = added;
    return added->record;
}

const char *scene_printf_name(ShoalScene *scene, ShoalError *error, const char *format, ...)
{
    for (;;) {
        va_list values;
        va_start(values, format);
        const size_t size = (size_t)vsnprintf(scene->spare, scene->spare_bytes, format, values) + 1;
        va_end(values);
        if (size <= scene->spare_bytes) {
            scene->spare += size;
            scene->spare_bytes -= size;
            return scene->spare - size;
        }
        scene->spare = scene_allocate(scene, size + NAME_BLOCK_BYTES, error);
        scene->spare_bytes = scene->spare ? size + NAME_BLOCK_BYTES : 0;
        if (!scene->spare)
            return NULL;
    }
}

ShoalScene *scene_share(const ShoalScene *scene)
{
    ShoalScene *shared = (ShoalScene *)scene;
    atomic_fetch_add(&shared->sharers, 1);
    return shared;
}

double container_clearance(const Container *container, Vector point)
{
    const double x = fabs(point.at[0]), y = fabs(point.at[1]), z = point.at[2];
    const double to_wall = container->radius > 0
                               ? container->radius - hypot(x, y)
                               : fmin(0.5 * container->length - x, 0.5 * container->width - y);
    return fmin(to_wall, fmin(z, container->height - z));
}

Pose scene_body_pose(const ShoalScene *scene, size_t body)
{
    return body == WORLD_BODY
               ? POSE_IDENTITY
               : pose_of(scene->bodies[body].state.position, scene->bodies[body].state.orientation);
}

bool scene_enter_folder_of(ShoalScene *scene, const char *path, ShoalError *error)
{
    const char *slash = strrchr(path, '/');
    const size_t length = slash ? (size_t)(slash + 1 - path) : 0;
    char *folder = scene_allocate(scene, length + 1, error);
    if (folder)
        scene->folder = memcpy(folder, path, length);
    return folder != NULL;
}

const char *scene_resolve_path(ShoalScene *scene, const char *path, ShoalError *error)
{
    const char *folder = path[0] == '/' ? "" : scene->folder;
    const size_t size = strlen(folder) + strlen(path) + 1;
    char *resolved = scene_allocate(scene, size, error);
    if (resolved)
        snprintf(resolved, size, "%s%s", folder, path);
    return resolved;
}

static void free_one(ShoalScene *scene)
{
    for (SceneBlock *block = scene->blocks, *next; block; block = next) {
        next = block->next;
        block->release(block->memory);
        free(block);
    }
    text_free(&scene->warnings);
    text_free(&scene->notes);
    text_free(&scene->identity);
    free(scene->bodies);
    free(scene->name);
    free(scene);
}

void shoal_scene_free(ShoalScene *scene)
{
    if (scene && atomic_fetch_sub(&scene->sharers, 1) > 0)
        return;
    for (ShoalScene *next; scene; scene = next) {
        next = scene->next_type;
        free_one(scene);
    }
}

void scene_warn(ShoalScene *scene, const char *format, ...)
{
    char line[SCENE_MAX_WARNING_BYTES];
    const locale_t previous = c_locale_enter();
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    c_locale_leave(previous);
    text_printf(&scene->warnings, "%s: %s\n", scene->name, line);
    text_printf(&scene->notes, "%s: %s\n", scene->name, line);
    scene->notes.failed |= scene->warnings.failed;
}

const char *shoal_scene_warnings(const ShoalScene *scene)
{
    return scene->warnings.data ? scene->warnings.data : "";
}

const char *shoal_scene_notes(const ShoalScene *scene)
{
    return scene->notes.data ? scene->notes.data : "";
}

const ShoalParameter *shoal_scene_parameter(size_t index)
{
    return parameter_table_about(&scene_parameters, index);
}

bool shoal_scene_set(ShoalScene *scene, const char *key, const char *value, ShoalError *error)
{
    return parameter_table_set(&scene_parameters, scene, key, value, error);
}

double scene_steps_in(const ShoalScene *scene, double time)
{
    /* Rounding makes 0.07 / 0.01 a little over 7, which must not cost an eighth step. */
    return ceil(time / scene->timestep * (1 - 1e-14));
}

ShoalSceneInfo shoal_scene_info(const ShoalScene *scene)
{
    return (ShoalSceneInfo){
        .bodies = scene->body_count,
        .timestep = scene->timestep,
        .steps = (uint64_t)scene_steps_in(scene, scene->duration),
    };
}

const char *shoal_scene_body_name(const ShoalScene *scene, size_t body)
{
    return body < scene->body_count ? scene->bodies[body].name : NULL;
}
