/* Spoiling a benchmark's measurement, one field at a time. */
#ifndef SHOAL_TESTS_VERDICTS_H
#define SHOAL_TESTS_VERDICTS_H

#include "support/message.h"
#include "tools/bench/verdict.h"

/* The test defines `sound`, which returns a valid measurement of that kind. */
#define assert_rejected(kind, field, value, words)                                                 \
    do {                                                                                           \
        Measurement spoiled = sound(kind);                                                         \
        ShoalError reason;                                                                         \
        spoiled.field = value;                                                                     \
        assert_false(verdict_accepts(&spoiled, &reason));                                          \
        assert_contains(reason.message, words);                                                    \
    } while (0)

#endif
