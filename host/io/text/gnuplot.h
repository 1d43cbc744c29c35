/* Drawing with gnuplot. */
#ifndef SHOAL_TEXT_GNUPLOT_H
#define SHOAL_TEXT_GNUPLOT_H

#include "base/text.h"

#define GNUPLOT_PNG "pngcairo font 'sans,11'"
#define GNUPLOT_SVG "svg font 'sans-serif,15' background 'white'"

/* Names the package if gnuplot is missing. */
bool gnuplot_check(ShoalError *error);
/* The picture comes back on standard output, so gnuplot never sees a file's name. */
bool gnuplot_draw(const Text *script, Text *picture, ShoalError *error);
/* Appends any text, for a string in double quotes. */
void gnuplot_escape(Text *script, const char *raw);

#endif
