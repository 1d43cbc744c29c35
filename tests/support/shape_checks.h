/* Reading shapes in tests, and comparing them. */
#ifndef SHOAL_TESTS_SHAPE_CHECKS_H
#define SHOAL_TESTS_SHAPE_CHECKS_H

#include "geometry/shape.h"

#define SHAPE_FIXTURES SOURCE_DIR "/tests/fixtures/shapes/"
/* Arms of 3, 2 and 1 cubes along x, y and z, so any turn or mirror shows. Many fixtures hold it. */
#define TRIPOD "#S##\n#...\n#...\n\n#...\n....\n....\n"

/* These fail the test if the shape is refused. `name` chooses the format. */
ShoalShape *shape_or_fail(ShoalShape *shape, const ShoalError *error);
ShoalShape *shape_from_file(const char *path, ShoalShapeOptions options);
ShoalShape *shape_from_text(const char *name, const char *text);

/* Of cells, seeds and marks. Both free `shape`. */
void assert_shape_equals(ShoalShape *shape, const ShoalShape *expected);
void assert_shape_is(ShoalShape *shape, const char *layers);

void assert_bytes_refused(const char *name, const char *bytes, size_t size, const char *message);

#endif
