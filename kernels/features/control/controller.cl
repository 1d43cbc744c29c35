/* Works off the agendas of a pack's controllers. */
#include "core/pack.cl"
#include "features/assembly/events.cl"

#define RUN_TASK(name)                                                                             \
    case TASK_##name:                                                                              \
        name(s, world, errand.given);                                                              \
        return true;
#define RUN_ANY_OF(TASKS)                                                                          \
    switch (errand.task) {                                                                         \
        TASKS(RUN_TASK)                                                                            \
    default:                                                                                       \
        break;                                                                                     \
    }

/* Each of these two returns whether the task was of its kind. */
STAGE bool run_led_task(const State *s, uint world, TankErrand errand, bool with_events)
{
    RUN_ANY_OF(LED_VALVE_TASKS)
    if (with_events)
        RUN_ANY_OF(LED_EVENT_TASKS)
    if (WITH_CONTROLS && !with_events)
        RUN_ANY_OF(LED_OWN_TASKS)
    return false;
}

STAGE bool run_shared_task(const State *s, uint world, TankErrand errand, bool with_events)
{
    RUN_ANY_OF(SHARED_VALVE_TASKS)
    if (with_events)
        RUN_ANY_OF(SHARED_EVENT_TASKS)
    if (WITH_CONTROLS && !with_events)
        RUN_ANY_OF(SHARED_OWN_TASKS)
    return false;
}

/* Runs led tasks, and returns whether it came to a shared one. */
INLINE bool lead_controller(const State *s, uint world, bool with_events)
{
    __global Agenda *agenda = agenda_of(s, world);
    agenda->shared.task = NO_TASK;
    while (agenda->depth) {
        const uint place = --agenda->depth;
        const TankErrand errand = agenda->waiting[place];
        if (!run_led_task(s, world, errand, with_events)) {
            agenda->shared = errand;
            agenda->found = NOT_FOUND;
            return true;
        }
        /* The first that it named goes on top. */
        for (uint low = place, high = agenda->depth; low + 1 < high; low++, high--) {
            const TankErrand lower = agenda->waiting[low];
            agenda->waiting[low] = agenda->waiting[high - 1];
            agenda->waiting[high - 1] = lower;
        }
    }
    return false;
}

/* By the whole of one group. */
INLINE void run_controllers(const State *s, Pack pack, bool with_events)
{
    __global uint *is_busy = agenda_of(s, pack.worlds[0])->pack_is_busy;
    group_barrier();
    for (uint round = 0;; round ^= 1) {
        FOR_OWN_ITEMS (place, 0, pack.size)
            if (lead_controller(s, pack.worlds[place], with_events))
                group_max(is_busy + round, 1);
        group_barrier();
        const bool goes_on = is_busy[round];
        if (WORK_ITEM == 0)
            is_busy[round ^ 1] = 0;
        ROLLED
        for (uint place = 0; goes_on && place < pack.size; place++) {
            const uint world = pack.worlds[place];
            if (agenda_of(s, world)->shared.task)
                run_shared_task(s, world, agenda_of(s, world)->shared, with_events);
        }
        group_barrier();
        if (!goes_on)
            return;
    }
}
