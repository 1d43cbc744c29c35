#include "tools/viewer/playback/snapshot.h"

#include <string.h>

#include "base/array.h"

static Text emptied(Text text)
{
    text.length = 0;
    return text;
}

static Array unfilled(Array list)
{
    list.count = 0;
    return list;
}

void snapshot_clear(Snapshot *snapshot)
{
    Snapshot cleared = {.groups.any = unfilled(snapshot->groups.any),
                        .placed_groups.any = unfilled(snapshot->placed_groups.any),
                        .tallies.any = unfilled(snapshot->tallies.any),
                        .speck_groups.any = unfilled(snapshot->speck_groups.any),
                        .triangles.any = unfilled(snapshot->triangles.any),
                        .readings = emptied(snapshot->readings),
                        .printed = emptied(snapshot->printed),
                        .fault = emptied(snapshot->fault),
                        .kinetic_energy = NAN,
                        .inspection.body = NO_BODY};
    memcpy(cleared.outlets, snapshot->outlets, sizeof cleared.outlets);
    for (Fixture fixture = 0; fixture < FIXTURES; fixture++)
        cleared.fixtures[fixture].any = unfilled(snapshot->fixtures[fixture].any);
    *snapshot = cleared;
}

void snapshot_free(Snapshot *snapshot)
{
    array_free(&snapshot->groups.any);
    array_free(&snapshot->placed_groups.any);
    array_free(&snapshot->tallies.any);
    array_free(&snapshot->speck_groups.any);
    array_free(&snapshot->triangles.any);
    text_free(&snapshot->readings);
    text_free(&snapshot->printed);
    text_free(&snapshot->fault);
    for (Fixture fixture = 0; fixture < FIXTURES; fixture++)
        array_free(&snapshot->fixtures[fixture].any);
}

bool snapshot_has_room(const Snapshot *snapshot)
{
    for (Channel channel = 0; channel < CHANNELS; channel++) {
        const Outlet *outlet = &snapshot->outlets[channel];
        if (outlet->size < snapshot->needs[channel] || (outlet->shared.handle && outlet->must_copy))
            return false;
    }
    return true;
}

bool snapshot_check(const Snapshot *snapshot, ShoalError *error)
{
    for (Fixture fixture = 0; fixture < FIXTURES; fixture++)
        if (!array_check(&snapshot->fixtures[fixture].any, error))
            return false;
    return array_check(&snapshot->groups.any, error) &&
           array_check(&snapshot->placed_groups.any, error) &&
           array_check(&snapshot->tallies.any, error) &&
           array_check(&snapshot->speck_groups.any, error) &&
           array_check(&snapshot->triangles.any, error) && text_check(&snapshot->readings, error) &&
           text_check(&snapshot->printed, error) && text_check(&snapshot->fault, error);
}

void snapshot_take_pieces(Snapshot *snapshot, const Pieces *pieces)
{
    snapshot->counts[CHANNEL_BODIES] = pieces->count;
    snapshot->needs[CHANNEL_BODIES] = pieces->count * sizeof(Instance);
    if (pieces->count > 0 && snapshot_has_room(snapshot))
        memcpy(snapshot->outlets[CHANNEL_BODIES].mapped, pieces->instances,
               snapshot->needs[CHANNEL_BODIES]);
    ARRAY_APPEND(&snapshot->groups, pieces->groups.items, pieces->groups.count);
}

/* Tanks of like parts share one group, and so one draw. */
void snapshot_add_placed(Snapshot *snapshot, const Pieces *pieces)
{
    PieceGroups *groups = &snapshot->placed_groups;
    Instances *instances = &snapshot->fixtures[FIXTURE_PLACED];
    FOR_EACH_ITEM (const PieceGroup, own, &pieces->groups) {
        PieceGroup group = *own;
        PieceGroup *last = groups->count ? groups->items + groups->count - 1 : NULL;
        group.first = (uint32_t)instances->count;
        ARRAY_APPEND(instances, pieces->instances + own->first, own->count);
        if (last && last->solid == group.solid && last->geometry == group.geometry &&
            last->colour == group.colour)
            last->count += group.count;
        else
            ARRAY_ADD(groups, group);
    }
}
