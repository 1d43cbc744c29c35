/* How the program was started: alone, or as one of an MPI launcher's ranks. `shoal` and `shoal-mpi`
 * each have their own form of these, so that only the second needs an MPI library to start. */
#ifndef SHOAL_CLI_LAUNCHER_H
#define SHOAL_CLI_LAUNCHER_H

#include "tools/sweep/communicator.h"

/* Before the arguments are read. It may replace the program. */
bool launcher_begin(char **argv, ShoalError *error);
const Communicator *launcher_ranks(void);
/* After all output. */
void launcher_end(void);

#endif
