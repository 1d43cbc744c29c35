/* shoal: rigid bodies and fluidic assembly on OpenCL. This header includes all the others.
 *
 * Quantities are SI, z is up and quaternions are (w, x, y, z). A call that can fail returns false
 * or NULL and fills its ShoalError, which may be NULL. Every `free` and `close` accepts NULL.
 * Later versions may add members at the end of a struct and values at the end of an enum.
 */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include "shoal/assembly.h"
#include "shoal/body.h"
#include "shoal/channels.h"
#include "shoal/checkpoint.h"
#include "shoal/device.h"
#include "shoal/error.h"
#include "shoal/module.h"
#include "shoal/parameter.h"
#include "shoal/particle.h"
#include "shoal/queries.h"
#include "shoal/rules.h"
#include "shoal/scene.h"
#include "shoal/shape.h"
#include "shoal/sim.h"
#include "shoal/strategy.h"
#include "shoal/tank.h"
#include "shoal/trajectory.h"
#include "shoal/usage.h"
#include "shoal/worlds.h"

#define SHOAL_VERSION "0.1.0"

#endif
