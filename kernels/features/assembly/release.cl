/* A finished structure leaves the lattice, and goes on among the bodies. */
#include "features/assembly/locks.cl"

/* Each wakes where it locked. Their connectors are then face to face, and dock. */
INLINE void release_modules(const State *s, uint world)
{
    __global const PartSettings *parts = parts_of(s, world);
    const uint first = first_body(s, world);
    for (uint i = 0; i < s->tanks[world].absent_cubes; i++) {
        const uint slot = first + s->absent_cubes[first + i];
        const uint port = first_port_of_part(s, world, slot);
        for (uint body = slot; body < slot + parts->body_count; body++)
            set_free(s, body);
        for (uint k = 0; k < parts->connector_count; k++)
            s->docking[port + k] = s->part_docking[k];
    }
    s->tanks[world].absent_cubes = 0;
}

STAGE void release_structure(const State *s, uint world)
{
    for (uint cell = 0; sink_total(s, world) && cell < s->layout.cell_slots; cell++)
        close_cell(s, world, cell);
    if (parts_of(s, world)->is_module)
        release_modules(s, world);
    else
        set_free(s, first_body(s, world) + s->tank_settings[world].structure_body);
    s->tanks[world].release_step = s->worlds[world].step;
    s->worlds[world].pairs_are_stale = STALE_NOW;
    forgive_overlaps(s, world);
}
