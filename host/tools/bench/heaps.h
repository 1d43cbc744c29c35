/* The pile and the pyramid, as scene files. */
#ifndef SHOAL_BENCH_HEAPS_H
#define SHOAL_BENCH_HEAPS_H

#include "base/text.h"
#include "tools/bench/testbed.h"

/* The walls, as the member "bodies" and a comma. */
void heaps_write_bin(Text *scene, const Testbed *testbed);

/* Exactly `cubes`, in a bin that widens with them so that the pile is always as deep. */
Testbed heaps_pile_testbed(size_t cubes);
/* The bin's walls are the first bodies of the scene. */
void heaps_write_pile(Text *scene, const Testbed *testbed);

/* The largest square pyramid of at most `cubes`. */
Testbed heaps_pyramid_testbed(size_t cubes);
void heaps_write_pyramid(Text *scene, const Testbed *testbed);

#endif
