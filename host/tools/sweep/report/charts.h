/* The kinds of plot. Each adds the script and the data of one panel to a figure. */
#ifndef SHOAL_REPORT_CHARTS_H
#define SHOAL_REPORT_CHARTS_H

#include "tools/sweep/report/figure.h"

typedef struct Panel {
    const StudyOutcome *outcome;
    size_t measure;       /* Among the outcome's. */
    const Axis *x, *y;    /* That the chart runs along, or NULL. */
    unsigned along;       /* The same, as bits. */
    const size_t *series; /* For each, its point at the first level of those axes. */
    size_t count;
} Panel;

typedef void Chart(const Panel *panel, Figure *figure);

/* A measure against `x`, with error bars. */
void chart_curves(const Panel *panel, Figure *figure);
/* A measure over `x` and `y`, for one series. */
void chart_map(const Panel *panel, Figure *figure);
/* These have no axes: each series is a point. */
void chart_bars(const Panel *panel, Figure *figure);
void chart_growth(const Panel *panel, Figure *figure);
void chart_paths(const Panel *panel, Figure *figure);

#endif
