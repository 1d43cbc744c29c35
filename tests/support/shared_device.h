/* One device for all the tests of a program, since opening one is slow. */
#ifndef SHOAL_TESTS_SHARED_DEVICE_H
#define SHOAL_TESTS_SHARED_DEVICE_H

#include "shoal/device.h"
#include "support/check.h"

/* Opens the default device on first use, and closes it at exit. */
ShoalDevice *shared_device(void);

void check_success(bool succeeded, const ShoalError *error, const char *file, int line);

/* Fails the test with the message that `call` left in `error`. */
#define assert_succeeds(call, error) check_success(call, &(error), __FILE__, __LINE__)

#endif
