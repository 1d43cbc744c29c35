#include "features/assembly/strategy_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "model/own_code.h"

bool strategy_is_file(const char *name)
{
    return name && strpbrk(name, "./");
}

static uint64_t with_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static bool read_opencl(StrategyFile *file, ShoalError *error)
{
    char *text = own_code_read(file->path, error);
    file->opencl = text ? arena_copy(&file->arena, text, error) : NULL;
    file->digest = text ? with_text(HASH_START, text) : 0;
    free(text);
    return file->opencl &&
           own_code_find(file->path, file->opencl, "wake", "void wake(Tank *tank)", error);
}

static bool read_lua(StrategyFile *file, ShoalError *error)
{
    char *beside = arena_copy(&file->arena, file->path, error);
    if (!beside)
        return false;
    *(strrchr(beside, '/') ? strrchr(beside, '/') + 1 : beside) = '\0';
    if (!lua_files_add(&file->lua, file->path, &file->arena, error) ||
        !lua_files_add_required(&file->lua, beside, &file->arena, error))
        return false;
    file->digest = HASH_START;
    for (const Behaviour *one = file->lua; one; one = one->next)
        file->digest = with_text(file->digest, one->source);
    return true;
}

StrategyFile *strategy_file_load(const char *path, ShoalError *error)
{
    const bool is_lua = path_ends_with(path, ".lua");
    if (!is_lua && !path_ends_with(path, ".cl")) {
        error_set(error, SHOAL_BAD_INPUT, "%.255s: a strategy's file ends with .lua or .cl%s", path,
                  path_ends_with(path, ".py") ? "; give one in Python to shoal.Tanks" : "");
        return NULL;
    }
    StrategyFile *file = strategy_file_share(allocate(1, sizeof *file, error));
    if (file && (file->path = arena_copy(&file->arena, path, error)) &&
        (is_lua ? read_lua(file, error) : read_opencl(file, error)))
        return file;
    strategy_file_free(file);
    return NULL;
}

StrategyFile *strategy_file_share(StrategyFile *file)
{
    if (file)
        file->owners++;
    return file;
}

void strategy_file_free(StrategyFile *file)
{
    if (!file || --file->owners > 0)
        return;
    arena_free(&file->arena);
    free(file);
}

void strategy_file_plan(const StrategyFile *file, BatchPlan *plan)
{
    plan_option(plan, "WITH_OPENCL_STRATEGY");
    text_printf(&plan->postlude, "#ifdef CALLS_OPENCL_STRATEGY\n");
    own_code_append(&plan->postlude, file->path, file->opencl, "tank_allows_turn(tank, __LINE__)",
                    "Tank", "tank");
    text_printf(&plan->postlude,
                "static void call_opencl_strategy(Tank *tank) { wake(tank); }\n#endif\n");
}
