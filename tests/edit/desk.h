/* One document for a test to edit, and ways to ask about it. Each fails the test on an error. */
#ifndef SHOAL_TESTS_EDIT_DESK_H
#define SHOAL_TESTS_EDIT_DESK_H

#include "support/message.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "tools/viewer/edit/commands.h"

extern Document desk;
extern ShoalError desk_error;

/* For a command whose last argument is the error. */
#define DO(command, ...) assert_succeeds(command(__VA_ARGS__, &desk_error), desk_error)
#define REFUSE(message, command, ...)                                                              \
    do {                                                                                           \
        assert_false(command(__VA_ARGS__, &desk_error));                                           \
        assert_bad_input(desk_error, message);                                                     \
    } while (0)

/* A cmocka group's set-up and tear-down. The user's folders are in the scratch directory. */
int desk_enter(void **state);
int desk_leave(void **state);

/* JSON with ' for ". */
void desk_start(const char *json);
const Thing *desk_thing(const char *name);
/* Those things alone, with spaces between their names. */
void desk_select(const char *names);
void desk_set(const char *path, const char *text);
bool desk_try_set(const char *path, const char *text, ShoalError *error);
Pose desk_body(const char *name);
size_t desk_overlaps(void);

Pose shift_by(double x, double y, double z);
void assert_same_pose(Pose pose, Pose expected);

#endif
