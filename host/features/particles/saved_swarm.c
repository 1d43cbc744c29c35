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

bool swarm_save(const Swarm *swarm, SavedSwarms *saved, ShoalError *error)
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

static bool has_items_left(const Swarm *swarm, const RecordList *lists, const size_t *taken)
{
    bool ok = taken[SAVED_SLOTS] < lists[SAVED_SLOTS].records->count;
    for (size_t i = 0; i < SAVED_SLOTS; i++)
        ok &= lists[i].records->count >= taken[i] + count_in(swarm, lists, i) ||
              (lists[i].records->count == 0 && i >= SAVED_TOUCHES);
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

static bool upload(Swarm *swarm, const RecordList *lists, size_t *taken, ShoalError *error)
{
    for (size_t i = SAVED_TOUCHES; i < SAVED_SLOTS; i++)
        buffer_free(&swarm->buffers[fields[i]]);
    bool ok = swarm_fit(swarm, error);
    for (size_t i = 0; ok && i < SAVED_SLOTS; i++) {
        if (lists[i].records->count == 0)
            continue;
        const size_t count = count_in(swarm, lists, i), size = lists[i].type->size;
        ok = buffer_write(swarm->batch->storage.device, swarm->buffers[fields[i]],
                          (const char *)lists[i].records->items + taken[i] * size, count * size,
                          error);
        taken[i] += count;
    }
    return ok;
}

static bool refuse(ShoalError *error)
{
    return BAD_INPUT(error, "the checkpoint's particles do not fit this run; use an earlier one");
}

bool swarm_restore(Swarm *swarm, SavedSwarms *saved, size_t taken[SWARM_LISTS], ShoalError *error)
{
    RecordList lists[SWARM_LISTS];
    swarm_list_saved(saved, lists);
    const bool fits =
        has_items_left(swarm, lists, taken) &&
        (saved->haste.count == 0 || is_possible(&saved->haste.items[taken[SAVED_HASTE]])) &&
        take_slots(swarm, saved->slots.items[taken[SAVED_SLOTS]++]);
    return fits ? upload(swarm, lists, taken, error) : refuse(error);
}

bool swarms_check_all_taken(SavedSwarms *saved, const size_t taken[SWARM_LISTS], ShoalError *error)
{
    RecordList lists[SWARM_LISTS];
    swarm_list_saved(saved, lists);
    for (size_t i = 0; i < SWARM_LISTS; i++)
        if (taken[i] != lists[i].records->count)
            return refuse(error);
    return true;
}
