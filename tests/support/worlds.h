/* Simulations of several worlds, and the same worlds alone. */
#ifndef SHOAL_TESTS_WORLDS_H
#define SHOAL_TESTS_WORLDS_H

#include "shoal/shoal.h"
#include "support/message.h"
#include "support/scene_text.h"
#include "support/shared_device.h"

/* Fails the test with the call's message. The call takes `&error`. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        ShoalError error;                                                                          \
        assert_succeeds((call), error);                                                            \
    } while (0)

#define REFUSED(call, part)                                                                        \
    do {                                                                                           \
        ShoalError error;                                                                          \
        assert_false(call);                                                                        \
        assert_bad_input(error, part);                                                             \
    } while (0)

/* It flags failures, and takes over the scene. */
ShoalSim *worlds_start(ShoalScene *scene, uint32_t count);
uint64_t worlds_hash(const ShoalSim *sim, uint32_t world);
ShoalModule *worlds_module(ShoalSim *sim, uint32_t world, size_t number);
ShoalBodyState worlds_body(const ShoalSim *sim, uint32_t world, size_t body);
/* Compares bits and scores with those of a new world of that scene, which it takes over. */
void assert_as_if_alone(const ShoalSim *sim, uint32_t world, ShoalScene *scene, uint64_t steps);

#endif
