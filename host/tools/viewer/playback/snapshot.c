#include "tools/viewer/playback/snapshot.h"

#include <string.h>

#include "base/records.h"

static Text emptied(Text list)
{
    list.length = 0;
    return list;
}

void snapshot_clear(Snapshot *snapshot)
{
    Snapshot cleared = {.groups = emptied(snapshot->groups),
                        .placed_groups = emptied(snapshot->placed_groups),
                        .tallies = emptied(snapshot->tallies),
                        .speck_groups = emptied(snapshot->speck_groups),
                        .triangles = emptied(snapshot->triangles),
                        .readings = emptied(snapshot->readings),
                        .printed = emptied(snapshot->printed),
                        .fault = emptied(snapshot->fault),
                        .kinetic_energy = NAN,
                        .inspection.body = NO_BODY};
    memcpy(cleared.outlets, snapshot->outlets, sizeof cleared.outlets);
    for (Fixture fixture = 0; fixture < FIXTURES; fixture++)
        cleared.fixtures[fixture] = emptied(snapshot->fixtures[fixture]);
    *snapshot = cleared;
}

void snapshot_free(Snapshot *snapshot)
{
    text_free(&snapshot->groups);
    text_free(&snapshot->placed_groups);
    text_free(&snapshot->tallies);
    text_free(&snapshot->speck_groups);
    text_free(&snapshot->triangles);
    text_free(&snapshot->readings);
    text_free(&snapshot->printed);
    text_free(&snapshot->fault);
    for (Fixture fixture = 0; fixture < FIXTURES; fixture++)
        text_free(&snapshot->fixtures[fixture]);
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
        if (!text_check(&snapshot->fixtures[fixture], error))
            return false;
    return text_check(&snapshot->groups, error) && text_check(&snapshot->placed_groups, error) &&
           text_check(&snapshot->tallies, error) && text_check(&snapshot->speck_groups, error) &&
           text_check(&snapshot->triangles, error) && text_check(&snapshot->readings, error) &&
           text_check(&snapshot->printed, error) && text_check(&snapshot->fault, error);
}

void snapshot_take_pieces(Snapshot *snapshot, const Pieces *pieces)
{
    snapshot->counts[CHANNEL_BODIES] = pieces->count;
    snapshot->needs[CHANNEL_BODIES] = pieces->count * sizeof(Instance);
    if (pieces->count > 0 && snapshot_has_room(snapshot))
        memcpy(snapshot->outlets[CHANNEL_BODIES].mapped, pieces->instances,
               snapshot->needs[CHANNEL_BODIES]);
    text_append(&snapshot->groups, pieces->groups.data, pieces->groups.length);
}

/* Tanks of like parts share one group, and so one draw. */
void snapshot_add_placed(Snapshot *snapshot, const Pieces *pieces)
{
    Text *groups = &snapshot->placed_groups, *instances = &snapshot->fixtures[FIXTURE_PLACED];
    FOR_EACH_RECORD (const PieceGroup, own, &pieces->groups) {
        PieceGroup group = *own;
        PieceGroup *last =
            groups->length ? (PieceGroup *)(groups->data + groups->length) - 1 : NULL;
        group.first = (uint32_t)(instances->length / sizeof(Instance));
        text_append(instances, (const char *)(pieces->instances + own->first),
                    own->count * sizeof(Instance));
        if (last && last->solid == group.solid && last->geometry == group.geometry &&
            last->colour == group.colour)
            last->count += group.count;
        else
            TEXT_APPEND_RECORD(groups, group);
    }
}
