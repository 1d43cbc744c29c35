#include "engine/capacity.h"

#include <math.h>

#include "engine/compact.h"
#include "engine/packs.h"

/* Long lists grow by less, since they are what fills the device. */
#define LONG_LIST 100000.0

enum {
    CPU_DUE_SLOTS = 2048,
    GPU_DUE_SLOTS = 1024
};

static uint32_t slots_for(double count)
{
    return (uint32_t)fmin(ceil(count), INT32_MAX - ROW_TILE);
}

static void derive(const Storage *storage, Layout *layout)
{
    layout->row_slots = (layout->row_slots + ROW_TILE - 1) / ROW_TILE * ROW_TILE;
    layout->joint_row_slots = (layout->joint_row_slots + ROW_TILE - 1) / ROW_TILE * ROW_TILE;
    const bool is_cpu = has_cpu_form(storage->device);
    layout->due_slots = !storage->sorts
                            ? slots_for((double)layout->largest_pack * layout->pair_slots)
                        : is_cpu ? CPU_DUE_SLOTS
                                 : GPU_DUE_SLOTS;
    layout->staged_slots = storage->group_count > 1 && !is_cpu ? layout->due_slots / 2 : 0;
}

void capacity_for_contacts(const Storage *storage, Layout *layout, double contacts_per_body)
{
    layout->pair_slots = slots_for(4.0 * fmax(contacts_per_body, 1.0) * layout->body_slots);
    layout->row_slots = slots_for(contacts_per_body * layout->body_slots);
    layout->joint_row_slots = layout->joint_slots - layout->connector_slots;
    layout->dock_slots = compact_first_dock_slots(storage, layout);
    layout->contact_slots = slots_for((double)layout->row_slots + layout->joint_row_slots);
    derive(storage, layout);
}

static void make_room(uint32_t *slots, double needed)
{
    if (needed > *slots)
        *slots = slots_for(needed * (needed < LONG_LIST ? 1.5 : 1.125));
}

Layout capacity_for_lists(const Storage *storage, uint64_t pairs, uint64_t contacts)
{
    Layout layout = storage->layout;
    make_room(&layout.pair_slots, (double)pairs);
    /* Sleepers' cached contacts are saved with the spare ones, which must not add up over resumes.
     */
    layout.contact_slots = slots_for(fmax(layout.contact_slots, (double)contacts));
    derive(storage, &layout);
    return layout;
}

Layout capacity_after_overflow(const Storage *storage, const WorldState *worlds,
                               const PackState *packs)
{
    Layout layout = storage->layout;
    const double pack = layout.largest_pack;
    uint32_t most_contacts = 0, most_joints = 0;
    for (uint32_t i = 0; i < storage->pack_count; i++) {
        const double extra_colours = (double)packs[i].colour_count - MASK_COLOURS;
        most_contacts =
            packs[i].contact_count > most_contacts ? packs[i].contact_count : most_contacts;
        layout.has_strays |= packs[i].has_strays > 0;
        make_room(&layout.contact_slots, packs[i].capture_count / pack);
        make_room(&layout.row_slots, packs[i].row_count / pack);
        make_room(&layout.joint_row_slots, packs[i].joint_row_count / pack);
        make_room(&layout.dock_slots, (double)layout.dock_slots + packs[i].reserved_dock_count -
                                          packs[i].vacant_dock_count);
        make_room(&layout.row_slots, extra_colours * ROW_TILE / pack);
    }
    for (uint32_t i = 0; i < storage->world_count; i++) {
        /* A pack of one world counts its contacts for it. */
        const double contacts = fmax(worlds[i].contact_count, most_contacts / pack);
        make_room(&layout.pair_slots, worlds[i].pair_count);
        most_joints = worlds[i].joint_count > most_joints ? worlds[i].joint_count : most_joints;
        layout.has_leaps |= worlds[i].refinement.iteration_rung > 0;
        make_room(&layout.contact_slots, contacts + worlds[i].held_count);
    }
    /* Joints count among the contacts, but have rows of their own. */
    make_room(&layout.row_slots, most_contacts / pack - most_joints);
    derive(storage, &layout);
    return layout;
}
