/* One plot: its gnuplot script, its data, and the pictures that they make. */
#ifndef SHOAL_REPORT_FIGURE_H
#define SHOAL_REPORT_FIGURE_H

#include "tools/sweep/report/summary.h"

enum {
    MOST_SERIES = 9
};

/* Where a study's figures go. */
typedef struct Gallery {
    const StudyOutcome *outcome;
    const char *directory;
    bool draws; /* Or saves the scripts and data alone. */
    Text *html;
} Gallery;

typedef struct Figure {
    char name[80];
    int height;  /* In pixels, if not the usual. */
    Text script; /* Ends in one plot command, which reads the file named by the variable `data`. */
    Text data;
    bool has_points;
    size_t runs, cut_off_runs, burst_runs; /* Behind its points. */
} Figure;

/* `panel` counts from 1, or is 0 for the only figure of its kind. */
Figure figure_begin(const char *kind, const char *measure, size_t panel);
/* Does nothing for one with no points. Frees the figure. */
bool figure_save(const Gallery *gallery, Figure *figure, ShoalError *error);

/* Each appends a string in quotes. */
void figure_quote(Figure *figure, const char *text);
void figure_quote_label(Figure *figure, const Study *study, size_t point, unsigned left_out);
void figure_label_axis(Figure *figure, char which, const Axis *axis);
/* NaN as gnuplot spells it, and a space. */
void figure_add_number(Figure *figure, double value);
const char *figure_colour(size_t series);

#endif
