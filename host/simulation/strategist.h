/* The strategy of a batch's tanks, as far as the host has a part in it. */
#ifndef SHOAL_SIMULATION_STRATEGIST_H
#define SHOAL_SIMULATION_STRATEGIST_H

#include "base/quantity.h"
#include "control/lua/script.h"
#include "control/strategies/panel.h"
#include "features/assembly/assembly.h"

typedef struct Strategist {
    ShoalPanel panel;
    StrategyFile *file;
    ScriptOptions options;
    Script **scripts; /* By run, if the file is Lua. Each is made when its run starts. */
} Strategist;

/* So that a slip is reported before any kernel is compiled. `file` may be NULL. */
bool strategist_check_file(const StrategyFile *file, ShoalError *error);
Strategist *strategist_create(const ShoalAssembly *assembly, Batch *batch, ScriptOptions options,
                              ShoalError *error);
/* Before its batch. */
void strategist_free(Strategist *strategist);

/* What one run keeps on the host. Under a built-in strategy that is nothing. */
bool strategist_save(Strategist *strategist, uint32_t run, Text *bytes, ShoalError *error);
bool strategist_restore(Strategist *strategist, uint32_t run, Cursor *cursor, ShoalError *error);

/* As a checkpoint's section. */
const RecordType *strategist_record_type(void);

#endif
