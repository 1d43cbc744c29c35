/* Prints the source that the host would compile for a scene on a GPU, for scripts/compile-for-gpus.
 * It needs no device. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "features/scene_batch.h"
#include "shoal/scene.h"

static bool write_program(const ShoalScene *scene, const char *schedule, Text *text,
                          ShoalError *error)
{
    ScenePlan plan = {0};
    Colliders colliders = {0};
    const bool ok =
        scene_plan(scene, 0, &plan, &colliders, error) && text_check(&plan.batch.prelude, error);
    const Storage storage = {.layout = plan.batch.layout,
                             .sorts = strcmp(schedule, "grid") == 0,
                             .has_convex = plan.batch.has_convex,
                             .prelude = plan.batch.prelude.length ? plan.batch.prelude.data : "",
                             .postlude =
                                 plan.batch.postlude.length ? plan.batch.postlude.data : ""};
    text_printf(text, "#define GROUP_SIZE %u\n", storage_gpu_group_size(&storage, &storage.layout));
    storage_write_program(&storage, "launches", text);
    batch_plan_free(&plan.batch);
    colliders_free(&colliders);
    return ok && text_check(text, error);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("Usage: print-program SCENE SCHEDULE\n", stderr);
        return 2;
    }
    ShoalError error;
    Text text = {0};
    shoal_allow_opencl(true);
    ShoalScene *scene = shoal_scene_load(arguments[1], &error);
    const bool ok = scene && write_program(scene, arguments[2], &text, &error);
    fprintf(ok ? stdout : stderr, "%s\n", ok ? text.data : error.message);
    text_free(&text);
    shoal_scene_free(scene);
    return !ok;
}
