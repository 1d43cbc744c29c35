#include "simulation/strategist.h"

#include <stdlib.h>

#include "base/error.h"

DEFINE_RECORD_TYPE(record_type, char, "strategy", WHOLE_RECORD)

const RecordType *strategist_record_type(void)
{
    return record_type();
}

bool strategist_check_file(const StrategyFile *file, ShoalError *error)
{
    return !file || !file->lua || script_check_strategy(file->lua, error);
}

static bool start_script(Strategist *strategist, uint32_t run, ShoalError *error)
{
    script_free(strategist->scripts[run]);
    strategist->scripts[run] = script_start_strategy(
        strategist->file->lua, &strategist->panel.controllers[run], strategist->options, error);
    return strategist->scripts[run];
}

static bool wake_script(ShoalController *tank, void *memory, void *context, ShoalError *error)
{
    (void)memory;
    Strategist *strategist = context;
    ShoalControllerInfo info;
    return shoal_controller_info(tank, &info, error) &&
           ((strategist->scripts[tank->run] && !(info.causes & SHOAL_WOKEN_BY_START)) ||
            start_script(strategist, tank->run, error)) &&
           script_wake(strategist->scripts[tank->run], error);
}

static bool take_lua(Strategist *strategist, ShoalError *error)
{
    ShoalPanel *panel = &strategist->panel;
    panel->is_set =
        (strategist->scripts = allocate(panel->batch->run_count, sizeof(Script *), error)) &&
        shoal_panel_set_strategy(panel, wake_script, 0, strategist, error);
    return panel->is_set;
}

Strategist *strategist_create(const ShoalAssembly *assembly, Batch *batch, ScriptOptions options,
                              ShoalError *error)
{
    Strategist *strategist = allocate(1, sizeof *strategist, error);
    if (!strategist)
        return NULL;
    StrategyFile *file = strategy_file_share(assembly->file);
    const int *size = assembly->shape->size;
    *strategist = (Strategist){.panel = {.size = {size[0], size[1], size[2]},
                                         .timestep = assembly->tank.timestep,
                                         .takes_orders = assembly->strategy == STRATEGY_MANUAL,
                                         .opencl_path = file && file->opencl ? file->path : NULL},
                               .file = file,
                               .options = options};
    if (panel_start(&strategist->panel, batch, error) &&
        (!file || !file->lua || take_lua(strategist, error)))
        return strategist;
    strategist_free(strategist);
    return NULL;
}

void strategist_free(Strategist *strategist)
{
    if (!strategist)
        return;
    for (uint32_t run = 0; strategist->scripts && run < strategist->panel.batch->run_count; run++)
        script_free(strategist->scripts[run]);
    free(strategist->scripts);
    panel_free(&strategist->panel);
    strategy_file_free(strategist->file);
    free(strategist);
}

/* It comes before the run's memory, and then its script if that has started. */
typedef struct SavedStrategy {
    uint32_t memory_size, has_script;
} SavedStrategy;

bool strategist_save(Strategist *strategist, uint32_t run, Text *bytes, ShoalError *error)
{
    const ShoalPanel *panel = &strategist->panel;
    if (!panel->takes_orders)
        return true;
    /* One that has failed may be in no state to be saved, and will never run again. */
    Script *script =
        strategist->scripts && !panel->controllers[run].fault ? strategist->scripts[run] : NULL;
    const SavedStrategy head = {(uint32_t)panel->memory_size, script != NULL};
    TEXT_APPEND_RECORD(bytes, head);
    if (head.memory_size)
        text_append(bytes, panel->memory + run * panel->memory_size, panel->memory_size);
    return (!script || script_save(script, bytes, error)) && text_check(bytes, error);
}

bool strategist_restore(Strategist *strategist, uint32_t run, Cursor *cursor, ShoalError *error)
{
    ShoalPanel *panel = &strategist->panel;
    SavedStrategy head;
    if (!panel->takes_orders)
        return true;
    if (!CURSOR_READ(cursor, head) || head.memory_size > cursor->left ||
        (head.has_script && !strategist->scripts))
        return BAD_INPUT(error, "the strategy's state does not fit this run; use an earlier one");
    if (head.memory_size != panel->memory_size)
        return BAD_INPUT(error,
                         "the strategy has %zu bytes of memory, but had %u when it was saved",
                         panel->memory_size, head.memory_size);
    if (head.memory_size)
        cursor_read(cursor, panel->memory + run * panel->memory_size, panel->memory_size);
    panel->has_fault = false;
    controller_forget_fault(&panel->controllers[run]);
    return !head.has_script ||
           ((strategist->scripts[run] || start_script(strategist, run, error)) &&
            script_restore(strategist->scripts[run], cursor, error));
}
