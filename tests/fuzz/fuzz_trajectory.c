/* GSD, XYZ and PVD trajectories. */
// Seeds: tests/fixtures/recordings-v1/*.gsd tests/fixtures/recordings-v1/*.xyz
// Seeds: tests/fixtures/recordings-v1/*.pvd tests/fixtures/trajectories-v2/*.gsd
// Seeds: tests/fixtures/trajectories-v2/*.xyz
#include <stdlib.h>

#include "fuzz/support.h"
#include "io/trajectory/gsd.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t first = size > 0 ? data[0] : 0;
    const char *name = first == (GSD_MAGIC & 0xff) ? "run.gsd"
                       : first == '<'              ? "run.pvd"
                                                   : "run.xyz";
    ShoalError error = {0};
    TrajectoryFile *file = trajectory_file_open(fuzz_file(name, data, size), &error);
    const size_t frames =
        fuzz_check(file != NULL, &error) ? trajectory_file_contents(file).frame_count : 0;
    for (size_t i = 0; i < frames; i++) {
        Frame frame;
        if (fuzz_check(trajectory_file_read(file, i, &frame, &error), &error))
            fuzz_require(frame.step == trajectory_file_step(file, i), "a frame has its own step");
        free(frame.bodies);
    }
    trajectory_file_free(file);
    return 0;
}
