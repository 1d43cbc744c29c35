/* Assertions on text and on errors. */
#ifndef SHOAL_TESTS_MESSAGE_H
#define SHOAL_TESTS_MESSAGE_H

#include "shoal/error.h"
#include "support/check.h"

void check_contains(const char *text, const char *part, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_bad_input(error, part)                                                              \
    do {                                                                                           \
        assert_contains((error).message, part);                                                    \
        assert_int_equal((error).status, SHOAL_BAD_INPUT);                                         \
    } while (0)

#endif
