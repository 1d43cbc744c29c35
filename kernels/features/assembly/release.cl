/* A finished structure leaves the lattice, and goes on among the bodies. */
#include "features/assembly/locks.cl"

/* Each wakes where it locked. Their connectors are then face to face, and dock. */
SHARED_TASK(release_modules)
{
    __global const PartSettings *parts = parts_of(s, world);
    const uint first = first_body(s, world);
    FOR_TASK_ITEMS (i, 0, s->tanks[world].absent_cubes) {
        const uint slot = numbered_body(s, world, s->absent_cubes[first + i]);
        const uint port = first_port_of_part(s, world, slot);
        for (uint k = 0; k < parts->body_count; k++)
            set_free(s, body_of_part(s, slot, k));
        for (uint k = 0; k < parts->connector_count; k++)
            s->docking[port + k] = s->part_docking[k];
    }
}

LED_TASK(count_afloat)
{
    s->tanks[world].absent_cubes = 0;
}

LED_TASK(release_structure)
{
    s->tanks[world].release_step = s->worlds[world].step;
    s->worlds[world].pairs_are_stale = STALE_NOW;
    forgive_overlaps(s, world);
    then_close_cells(s, world, 0);
    if (parts_of(s, world)->is_module) {
        then(release_modules, 0);
        then(count_afloat, 0);
    } else {
        set_free(s, numbered_body(s, world, s->tank_settings[world].structure_body));
    }
}
