/* Modules take the colours of their states. */
#ifndef SHOAL_PLAYBACK_STATE_COLOURS_H
#define SHOAL_PLAYBACK_STATE_COLOURS_H

#include "model/scene.h"
#include "shoal/rules.h"

/* Starts zeroed. */
typedef struct StateColours {
    uint32_t *of_module; /* Without the scene's own. NULL with no rules. */
} StateColours;

bool state_colours_update(StateColours *colours, const ShoalSim *sim, const ShoalScene *scene,
                          bool *has_changed, ShoalError *error);
/* 0 for its own. */
uint32_t state_colour_of_body(const StateColours *colours, const ShoalScene *scene, size_t body);
void state_colours_free(StateColours *colours);

#endif
