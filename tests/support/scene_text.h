/* Scenes from JSON that has ' for ", to stay readable in C. Messages call the file pile.json. */
#ifndef SHOAL_TESTS_SCENE_TEXT_H
#define SHOAL_TESTS_SCENE_TEXT_H

#include "shoal/scene.h"

/* A vector, for a format and for its arguments. */
#define VEC "[%.17g, %.17g, %.17g]"
#define XYZ(vector) (vector).x, (vector).y, (vector).z

ShoalScene *scene_try(const char *json, ShoalError *error);
/* As a file would hold it. */
const char *scene_last_text(void);

/* Fails the test if the scene is refused. */
ShoalScene *scene_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Each case is a scene and a part of the message that refuses it. */
void assert_each_refused(const char *const cases[][2], size_t count);

#endif
