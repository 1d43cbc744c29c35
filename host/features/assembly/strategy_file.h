/* A strategy that a user wrote, as text. */
#ifndef SHOAL_ASSEMBLY_STRATEGY_FILE_H
#define SHOAL_ASSEMBLY_STRATEGY_FILE_H

#include <stdatomic.h>

#include "engine/batch.h"
#include "model/lua_files.h"

typedef struct StrategyFile {
    const char *path;
    const char *opencl; /* One of these two is NULL. */
    Behaviour *lua;     /* With what it requires, the last first. */
    uint64_t digest;
    Arena arena;
    atomic_size_t owners;
} StrategyFile;

bool strategy_is_file(const char *name);
/* Lua may require files in its own folder. */
StrategyFile *strategy_file_load(const char *path, ShoalError *error);
/* Both take NULL. */
StrategyFile *strategy_file_share(StrategyFile *file);
void strategy_file_free(StrategyFile *file);

/* Has one in OpenCL C compiled into the step. */
void strategy_file_plan(const StrategyFile *file, BatchPlan *plan);

#endif
