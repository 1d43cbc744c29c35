/* Replicate tanks on a device, with their strategy. */
#ifndef SHOAL_SIMULATION_TANKS_H
#define SHOAL_SIMULATION_TANKS_H

#include "simulation/strategist.h"

/* Puts a prepared assembly's tanks on the device. */
bool assembly_start(ShoalAssembly *assembly, ShoalDevice *device, ShoalError *error);
/* Frees what that made. */
void assembly_stop(ShoalAssembly *assembly);

#endif
