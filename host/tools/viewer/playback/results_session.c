/* A session on a saved run, whose structure grows again from its list of locks. */
#include <stdlib.h>

#include "base/error.h"
#include "features/assembly/lattice.h"
#include "features/assembly/parts.h"
#include "tools/viewer/playback/saved_run.h"
#include "tools/viewer/playback/session.h"
#include "tools/viewer/playback/structure.h"

typedef struct ResultsSession {
    Session session;
    SavedRun saved;
    ShoalAssembly assembly; /* It borrows the saved blueprint. */
    ShoalScene *scene;      /* Of one part. */
    uint32_t *cells;
} ResultsSession;

static bool start(Session *session, ShoalError *error)
{
    ResultsSession *own = (ResultsSession *)session;
    if (!saved_run_load(&own->saved, session->subject.name, session->subject.run, error))
        return false;
    if (*own->saved.shape_name)
        session->subject.name = own->saved.shape_name;
    session->clock =
        (SessionClock){.last_step = own->saved.steps, .timestep = own->saved.tank.timestep};
    own->assembly = (ShoalAssembly){
        .blueprint = own->saved.blueprint, .tank = own->saved.tank, .free_cubes = 1};
    return (own->scene = scene_create("the tank", error)) &&
           parts_add_bodies(&own->assembly, own->scene, false, error) &&
           (own->cells = allocate(own->saved.layout.cell_slots, sizeof *own->cells, error)) &&
           recording_step(session, 0, error);
}

static void stop(Session *session)
{
    ResultsSession *own = (ResultsSession *)session;
    saved_run_free(&own->saved);
    shoal_scene_free(own->scene);
    free(own->cells);
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    (void)wishes;
    ResultsSession *own = (ResultsSession *)session;
    const SavedRun *saved = &own->saved;
    const ShoalTank *tank = &saved->tank;
    Structure structure = {
        .assembly = &own->assembly,
        .scene = own->scene,
        .layout = &saved->layout,
        .cells = own->cells,
        .timestep = tank->timestep,
        .seed = saved->seed,
        .is_final = saved->is_final && session->clock.is_over,
    };
    lattice_fill(&saved->blueprint, &saved->layout, false, own->cells);
    for (uint32_t i = 0; i < saved->placed && saved->locks[i].step <= session->clock.step; i++) {
        own->cells[saved->locks[i].cell] |= CELL_FILLED;
        ARRAY_ADD(&structure.placed, placed_part(&own->assembly, &saved->layout, saved->locks[i]));
    }
    snapshot->backdrop = backdrop_of_tanks(1, tank_container(tank), tank->cube_size);
    snapshot->strategy = saved->strategy;
    const bool ok = array_check(&structure.placed.any, error) &&
                    structure_describe(&structure, snapshot, error);
    array_free(&structure.placed.any);
    return ok;
}

const SessionKind results_session = {sizeof(ResultsSession), start, stop, recording_step, capture,
                                     recording_obey,         NULL};
