/* A session on a saved run, whose structure grows again from its list of locks. */
#include <stdlib.h>

#include "base/error.h"
#include "features/assembly/lattice.h"
#include "tools/viewer/playback/saved_run.h"
#include "tools/viewer/playback/session.h"
#include "tools/viewer/playback/structure.h"

typedef struct ResultsSession {
    Session session;
    SavedRun saved;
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
    return (own->cells = allocate(own->saved.layout.cell_slots, sizeof *own->cells, error)) &&
           recording_step(session, 0, error);
}

static void stop(Session *session)
{
    ResultsSession *own = (ResultsSession *)session;
    saved_run_free(&own->saved);
    free(own->cells);
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    (void)wishes;
    ResultsSession *own = (ResultsSession *)session;
    const SavedRun *saved = &own->saved;
    const ShoalTank *tank = &saved->tank;
    uint32_t placed = 0;
    lattice_fill(&saved->blueprint, &saved->layout, false, own->cells);
    while (placed < saved->placed && saved->locks[placed].step <= session->clock.step)
        own->cells[saved->locks[placed++].cell] |= CELL_FILLED;
    snapshot->backdrop =
        backdrop_of_tanks(1, tank->tank_radius, tank->tank_height, tank->cube_size);
    snapshot->strategy = saved->strategy;
    const Structure structure = {
        .layout = &saved->layout,
        .cells = own->cells,
        .origin = vector_of_float4(lattice_origin(&saved->blueprint, tank)),
        .edge = tank->cube_size,
        .locks = saved->locks,
        .placed = placed,
        .timestep = tank->timestep,
        .seed = saved->seed,
        .is_final = saved->is_final && session->clock.is_over,
    };
    return structure_describe(&structure, snapshot, error);
}

const SessionKind results_session = {sizeof(ResultsSession), start, stop, recording_step, capture,
                                     recording_obey,         NULL};
