/* The input of the checkpoints and trajectories in tests/fixtures/recordings-v1. */
#ifndef SHOAL_TESTS_RECORDINGS_H
#define SHOAL_TESTS_RECORDINGS_H

#include <stddef.h>

#include "shoal/shoal.h"

#define RECORDINGS SOURCE_DIR "/tests/fixtures/recordings-v1/"
/* Six bricks of two species in a box. They build a pair, which is released. */
#define BRICKS SOURCE_DIR "/tests/fixtures/trajectories-v2/scene"

/* Places in scene.json. */
enum RecordedBody {
    POST,
    CRATE,
    LID,
    SLEDGE,
    FLIER,
    EARLY_DROP, /* Leaves at 0.5 s. */
    LATE_DROP,  /* At 1.5 s. */
    RECORDED_BODIES
};

/* All of these fail the test on an error. */
ShoalScene *recorded_scene(void);
ShoalSim *sim_after(const ShoalScene *scene, uint64_t steps);
/* Two tanks of the recommended preset that grow target.txt, at their start. */
ShoalAssembly *recorded_tanks(void);

void copy_file(const char *from, const char *to);

#endif
