/* Time per body against the number of bodies, drawn by gnuplot. */
#ifndef SHOAL_BENCH_SCALING_PLOT_H
#define SHOAL_BENCH_SCALING_PLOT_H

#include "tools/bench/timings.h"

/* Finds a bad name, a place that cannot be written or a missing gnuplot before the work is done. */
bool scaling_plot_check(const char *path, ShoalError *error);

/* A colour for each scene, and a kind of line for each of one or two files. */
bool scaling_plot_save(const Timings *files, size_t count, const char *path, ShoalError *error);

#endif
