/* Collision detection: makes the contact joints of one step. */
#ifndef ODE_TANK_CONTACTS_H
#define ODE_TANK_CONTACTS_H

#include "world.h"

void contacts_create(World *world);

#endif
