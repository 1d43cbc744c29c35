#include "io/checkpoint/version1_host.h"

#include "io/checkpoint/version1.h"

#define LAST(array) ((array).items[(array).count - 1])

static bool read_team(Cursor *cursor, SavedMinds *minds)
{
    RecordList lists[MINDS_LISTS];
    minds_list_saved(minds, lists);
    if (!version1_take("Team", cursor, 1, lists[MINDS_TEAMS]))
        return false;
    const SavedTeam team = LAST(minds->teams);
    bool ok = true;
    for (uint64_t i = 0; ok && i < team.letters; i++)
        ok = version1_take("Envelope", cursor, 1, lists[MINDS_LETTERS]) &&
             version1_take("char", cursor, LAST(minds->letters).size, lists[MINDS_CONTENTS]);
    for (uint64_t i = 0; ok && i < team.modules; i++)
        ok = version1_take("Module", cursor, 1, lists[MINDS_MODULES]) &&
             version1_take("char", cursor, LAST(minds->modules).memory_size, lists[MINDS_MEMORY]) &&
             version1_take("Action", cursor, LAST(minds->modules).actions, lists[MINDS_ACTIONS]);
    return ok;
}

bool version1_read_minds(Cursor cursor, SavedMinds *minds)
{
    while (cursor.left > 0)
        if (!read_team(&cursor, minds))
            return false;
    return true;
}

/* Those of snags are the high half of the brushes' word, or 0 if they had none yet. */
static bool read_slots(Cursor *cursor, const Swarm *swarm, SavedSwarms *saved)
{
    uint32_t words[3];
    if (!CURSOR_READ(cursor, words))
        return false;
    const uint32_t snags = words[2] >> 16 ? words[2] >> 16 : swarm->plan.slots[LIST_OF_SNAGS];
    ARRAY_ADD(&saved->slots, (SavedSlots){words[0], words[1], words[2] & 0xffff, snags});
    return saved->slots.count > 0;
}

static void measure_from_origin(const Swarm *swarm, SavedSwarms *saved)
{
    for (size_t i = 0; i < swarm->particle_count; i++) {
        Float4 *position = &saved->samples.items[i].position;
        position->x -= swarm->plan.origin.x;
        position->y -= swarm->plan.origin.y;
        position->z -= swarm->plan.origin.z;
    }
}

/* Earlier releases end after three arrays or five, and with three measure from the world's origin.
 */
bool version1_read_particles(Cursor cursor, const Swarm *swarm, SavedSwarms *saved)
{
    RecordList lists[SWARM_LISTS];
    swarm_list_saved(saved, lists);
    const size_t count = swarm->plan.count, solids = swarm->plan.has_solids ? count : 0;
    if (!read_slots(&cursor, swarm, saved) ||
        !version1_take("Sample", &cursor, count, lists[SAVED_SAMPLES]) ||
        !version1_take("uint32_t", &cursor, count, lists[SAVED_FIRST_STEPS]) ||
        !version1_take("Float4", &cursor, 16 * solids, lists[SAVED_GRIPS]))
        return false;
    if (cursor.left == 0) {
        measure_from_origin(swarm, saved);
        return true;
    }
    const size_t bodies = swarm->batch->body_count;
    const size_t spare_slots = swarm->batch->storage.layout.body_slots - bodies;
    return version1_take("float", &cursor, bodies, lists[SAVED_TOUCHES]) &&
           cursor_take(&cursor, spare_slots * sizeof(float)) &&
           version1_take("Haste", &cursor, 1, lists[SAVED_HASTE]) &&
           version1_take("Float4", &cursor, cursor.left ? count : 0, lists[SAVED_SEEPS]) &&
           cursor.left == 0;
}
