#include "tools/cli/launcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "tools/cli/companion.h"

/* By the variables of Open MPI, of MPICH and its kin, and of launchers that use PMIx. */
static bool is_one_of_many(void)
{
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    size = size ? size : getenv("PMI_SIZE");
    return size ? strcmp(size, "1") != 0 : getenv("PMIX_RANK") != NULL;
}

bool launcher_begin(char **argv, ShoalError *error)
{
    return !argv[1] || !choice_matches(argv[1], "sweep") || !is_one_of_many() ||
           companion_start("shoal-mpi", argv, "libopenmpi-dev", error);
}

const Communicator *launcher_ranks(void)
{
    static const Communicator alone = {.size = 1};
    return &alone;
}

void launcher_end(void)
{
}
