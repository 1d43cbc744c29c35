#include "features/particles/saved_swarm.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    MOST_SAVED_SLOTS = 1 << 16
};

#define SLOTS_MEMBERS(M) M(liquid) M(grains) M(brushes) M(snags)

DEFINE_RECORD_TYPE(sample_type, Sample, "particle", SAVED_Sample)
DEFINE_RECORD_TYPE(first_step_type, uint32_t, "particle.first_step", WHOLE_RECORD)
DEFINE_RECORD_TYPE(grip_type, Float4, "particle.grips", WHOLE_RECORD)
DEFINE_RECORD_TYPE(touch_type, float, "swarm.touch", WHOLE_RECORD)
DEFINE_RECORD_TYPE(haste_type, Haste, "swarm.haste", SAVED_Haste)
DEFINE_RECORD_TYPE(seep_type, Float4, "particle.seep", WHOLE_RECORD)
DEFINE_RECORD_TYPE(slots_type, SavedSlots, "swarm.slots", SLOTS_MEMBERS)

static const SwarmField fields[SAVED_SLOTS] = {SWARM_FIELD_settled,    SWARM_FIELD_first_step,
                                               SWARM_FIELD_kept_grips, SWARM_FIELD_touches,
                                               SWARM_FIELD_haste,      SWARM_FIELD_kept_seeps};

void swarm_list_saved(SavedSwarms *saved, RecordList lists[SWARM_LISTS])
{
    lists[SAVED_SAMPLES] = (RecordList){sample_type(), &saved->samples.any};
    lists[SAVED_FIRST_STEPS] = (RecordList){first_step_type(), &saved->first_steps.any};
    lists[SAVED_GRIPS] = (RecordList){grip_type(), &saved->grips.any};
    lists[SAVED_TOUCHES] = (RecordList){touch_type(), &saved->touches.any};
    lists[SAVED_HASTE] = (RecordList){haste_type(), &saved->haste.any};
    lists[SAVED_SEEPS] = (RecordList){seep_type(), &saved->seeps.any};
    lists[SAVED_SLOTS] = (RecordList){slots_type(), &saved->slots.any};
}

/* Of one run. Spare body slots depend on the device, and are left out. */
static size_t count_in(const Swarm *swarm, const RecordList *lists, size_t list)
{
    return list == SAVED_TOUCHES ? swarm->batch->body_count
                                 : swarm->buffers[fields[list]].size / lists[list].type->size;
}

static bool save_swarm(const Swarm *swarm, SavedSwarms *saved, ShoalError *error)
{
    RecordList lists[SWARM_LISTS];
    swarm_list_saved(saved, lists);
    const uint32_t *slots = swarm->plan.slots;
    ARRAY_ADD(&saved->slots, (SavedSlots){slots[LIST_OF_LIQUID], slots[LIST_OF_GRAINS],
                                          slots[LIST_OF_BRUSHES], slots[LIST_OF_SNAGS]});
    for (size_t i = 0; i < SAVED_SLOTS; i++) {
        void *array = swarm_read_array(swarm, fields[i], error);
        if (!array)
            return false;
        array_append(lists[i].records, array, count_in(swarm, lists, i), lists[i].type->size);
        free(array);
    }
    return true;
}

bool swarms_save(const Swarms *swarms, SavedSwarms *saved, ShoalError *error)
{
    for (uint32_t run = 0; run < swarms->count; run++)
        if (!save_swarm(&swarms->each[run], saved, error))
            return false;
    return true;
}

static bool has_every_run(const Swarms *swarms, const RecordList *lists)
{
    bool ok = lists[SAVED_SLOTS].records->count == swarms->count;
    for (size_t i = 0; i < SAVED_SLOTS; i++) {
        size_t total = 0;
        for (uint32_t run = 0; run < swarms->count; run++)
            total += count_in(&swarms->each[run], lists, i);
        ok &= lists[i].records->count == total ||
              (lists[i].records->count == 0 && i >= SAVED_TOUCHES);
    }
    return ok;
}

static bool is_possible(const Haste *haste)
{
    return haste->rung <= MOST_HASTE_RUNG && haste->widening >= 0 &&
           haste->widening <= MOST_WIDENING && haste->next_widening == 0;
}

static bool take_slots(Swarm *swarm, SavedSlots saved)
{
    const uint32_t slots[PARTICLE_LISTS] = {[LIST_OF_LIQUID] = saved.liquid,
                                            [LIST_OF_GRAINS] = saved.grains,
                                            [LIST_OF_BRUSHES] = saved.brushes,
                                            [LIST_OF_SNAGS] = saved.snags};
    for (size_t i = 0; i < PARTICLE_LISTS; i++)
        if (slots[i] >= MOST_SAVED_SLOTS || (slots[i] == 0) != (swarm->plan.slots[i] == 0))
            return false;
    memcpy(swarm->plan.slots, slots, sizeof slots);
    return true;
}

/* `starts` is where its items are in each list, in bytes, and moves on to the next run's. */
static bool upload(Swarm *swarm, const RecordList *lists, size_t *starts, ShoalError *error)
{
    for (size_t i = SAVED_TOUCHES; i < SAVED_SLOTS; i++)
        buffer_free(&swarm->buffers[fields[i]]);
    bool ok = swarm_fit(swarm, error);
    for (size_t i = 0; ok && i < SAVED_SLOTS; i++) {
        const size_t size = count_in(swarm, lists, i) * lists[i].type->size;
        ok = lists[i].records->count == 0 ||
             buffer_write(swarm->batch->storage.device, swarm->buffers[fields[i]],
                          (const char *)lists[i].records->items + starts[i], size, error);
        starts[i] += size;
    }
    return ok;
}

bool swarms_restore(Swarms *swarms, SavedSwarms *saved, ShoalError *error)
{
    RecordList lists[SWARM_LISTS];
    swarm_list_saved(saved, lists);
    size_t starts[SAVED_SLOTS] = {0};
    bool fits = has_every_run(swarms, lists);
    for (uint32_t run = 0; fits && run < swarms->count; run++) {
        fits = (saved->haste.count == 0 || is_possible(&saved->haste.items[run])) &&
               take_slots(&swarms->each[run], saved->slots.items[run]);
        if (fits && !upload(&swarms->each[run], lists, starts, error))
            return false;
    }
    return fits ||
           BAD_INPUT(error, "the checkpoint's particles do not fit this run; use an earlier one");
}
