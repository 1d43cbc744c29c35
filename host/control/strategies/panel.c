#include "control/strategies/panel.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    MOST_MEMORY = 1 << 30
};

void *controller_fetch(const ShoalController *tank, Field field, ShoalError *error)
{
    return storage_fetch_world(&tank->panel->batch->storage, field, tank->world, error);
}

void *controller_change(const ShoalController *tank, Field field, ShoalError *error)
{
    return storage_change_world(&tank->panel->batch->storage, field, tank->world, error);
}

static bool call_strategy(ShoalController *tank, uint32_t causes, ShoalError *error)
{
    ShoalPanel *panel = tank->panel;
    void *memory = panel->memory + tank->run * panel->memory_size;
    ShoalError own = {SHOAL_BAD_INPUT, "the strategy failed"};
    if (causes & WOKEN_BY_START)
        memset(memory, 0, panel->memory_size);
    if (panel->strategy(tank, memory, panel->context, &own))
        return true;
    if (!(tank->fault = allocate(1, sizeof own, error)))
        return false;
    *tank->fault = own;
    panel->has_fault = true;
    panel->batch->worlds[tank->world].end = END_OWN_FAULT;
    return true;
}

static bool wake(ShoalController *tank, ShoalError *error)
{
    ShoalPanel *panel = tank->panel;
    const TankState *state = controller_fetch(tank, FIELD_tanks, error);
    Controls *controls = state ? controller_change(tank, FIELD_controls, error) : NULL;
    panel->batch->worlds[tank->world].end = END_NONE;
    controller_forget_fault(tank);
    if (!controls || (panel->strategy && !call_strategy(tank, controls->causes, error)))
        return false;
    controls->causes = 0;
    controls->locks_seen = state->placed;
    return true;
}

static bool attend(void *context, ShoalError *error)
{
    ShoalPanel *panel = context;
    Batch *batch = panel->batch;
    const Controls *controls = storage_fetch(&batch->storage, FIELD_controls, error);
    bool ok = controls && storage_flush(&batch->storage, error), has_news = false;
    for (uint32_t run = 0; ok && run < batch->run_count; run++) {
        ShoalController *tank = &panel->controllers[run];
        const uint32_t end = batch->worlds[tank->world].end;
        if (!controls[tank->world].causes || (end != END_NONE && end != END_WAITING))
            continue;
        has_news = true;
        if (panel->is_interrupted || (panel->stops_at_fault && panel->has_fault))
            batch->worlds[tank->world].end = END_WAITING;
        else if (end == END_NONE || !panel->holds)
            ok = wake(tank, error);
    }
    return ok && (!has_news ||
                  (storage_flush(&batch->storage, error) && batch_send_worlds(batch, error)));
}

void controller_forget_fault(ShoalController *tank)
{
    free(tank->fault);
    tank->fault = NULL;
}

bool panel_start(ShoalPanel *panel, Batch *batch, ShoalError *error)
{
    panel->batch = batch;
    if (!(panel->controllers = allocate(batch->run_count, sizeof *panel->controllers, error)))
        return false;
    for (uint32_t run = 0; run < batch->run_count; run++)
        panel->controllers[run] = (ShoalController){panel, run, .world = batch_world(batch, run)};
    if (panel->takes_orders)
        batch->attendant = (Attendant){panel, attend};
    return true;
}

void panel_free(ShoalPanel *panel)
{
    for (uint32_t run = 0; panel->controllers && run < panel->batch->run_count; run++) {
        free(panel->controllers[run].fault);
        free(panel->controllers[run].place);
    }
    free(panel->controllers);
    free(panel->memory);
}

bool panel_hold_from(ShoalPanel *panel, uint64_t last_step, uint64_t *steps, ShoalError *error)
{
    Batch *batch = panel->batch;
    bool holds_any = false, any_goes_on = false;
    /* One that had news would be woken from its wait. */
    if (!batch_step(batch, 0, error))
        return false;
    for (uint32_t run = 0; run < batch->run_count; run++) {
        WorldState *world = &batch->worlds[batch_world(batch, run)];
        if (world->end != END_NONE)
            continue;
        if (world->step >= last_step) {
            world->end = END_WAITING;
            holds_any = true;
        } else {
            *steps = *steps < last_step - world->step ? *steps : last_step - world->step;
            any_goes_on = true;
        }
    }
    *steps = any_goes_on ? *steps : 0;
    return !holds_any || batch_send_worlds(batch, error);
}

void shoal_panel_interrupt(ShoalPanel *panel)
{
    panel->is_interrupted = true;
}

bool panel_end_waits(ShoalPanel *panel, ShoalError *error)
{
    Batch *batch = panel->batch;
    panel->is_interrupted = false;
    bool has_any = false;
    for (uint32_t run = 0; run < batch->run_count; run++) {
        WorldState *world = &batch->worlds[batch_world(batch, run)];
        if (world->end != END_WAITING)
            continue;
        world->end = END_NONE;
        world->lead = world->step - batch->step;
        has_any = true;
    }
    return !has_any || batch_send_worlds(batch, error);
}

bool panel_check_run(ShoalPanel *panel, uint32_t run, ShoalError *error)
{
    const ShoalController *tank = &panel->controllers[run];
    if (panel->batch->worlds[tank->world].end != END_OWN_FAULT ||
        !panel->batch->storage.buffers[FIELD_controls].size)
        return true;
    const Controls *controls = controller_fetch(tank, FIELD_controls, error);
    if (!controls)
        return false;
    if (controls->slip) {
        slip_explain(controls->slip, controls->slip_cell, error);
        if (panel->opencl_path)
            error_prefix(error, "%s:%u", panel->opencl_path, controls->slip_line);
        else if (tank->place)
            error_prefix(error, "%s", tank->place);
    } else if (tank->fault) {
        error_set(error, tank->fault->status, "%s", tank->fault->message);
    }
    return !controls->slip && !tank->fault;
}

ShoalController *shoal_panel_controller(ShoalPanel *panel, uint32_t run, ShoalError *error)
{
    if (run < panel->batch->run_count)
        return &panel->controllers[run];
    error_set(error, SHOAL_BAD_INPUT, "there is no run %u; they go from 0 to %u", run,
              panel->batch->run_count - 1);
    return NULL;
}

bool shoal_panel_set_strategy(ShoalPanel *panel, ShoalStrategy *strategy, size_t memory_size,
                              void *context, ShoalError *error)
{
    if (!panel->takes_orders || panel->is_set)
        return BAD_INPUT(error, "these tanks have a strategy already; make them with \"manual\"");
    if (memory_size > MOST_MEMORY)
        return BAD_INPUT(error, "a strategy's memory is 1 GiB at most");
    char *memory = allocate(panel->batch->run_count * memory_size, 1, error);
    if (!memory)
        return false;
    free(panel->memory);
    panel->strategy = strategy;
    panel->context = context;
    panel->memory = memory;
    panel->memory_size = memory_size;
    return true;
}
