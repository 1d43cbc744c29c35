#include "tools/sweep/report/charts.h"

#include <math.h>

#include "base/plural.h"
#include "base/tally.h"

/* A measure that spans this factor gets a logarithmic axis. */
#define WIDE_SPAN 30.0

enum {
    GROWTH_SAMPLES = 120,
    MOST_TICS = 12,
    MOST_PATHS = 20,
    MOST_DRAWN_CUBES = 500,
    BAR_PIXELS = 30
};

typedef struct Span {
    double low, high;
    double lowest; /* Of the error bars. */
} Span;

static const Span no_span = {INFINITY, -INFINITY, INFINITY};

static void widen(Span *span, double value)
{
    *span = (Span){fmin(span->low, value), fmax(span->high, value), fmin(span->lowest, value)};
}

static const Measure *measure_in(const Panel *panel)
{
    return &panel->outcome->measures.list[panel->measure];
}

static bool is_same_count(const Panel *panel)
{
    return is_tank_measure(panel->outcome, panel->measure, MEASURE_SECONDS_TO_SAME_COUNT);
}

static void count_runs(const PointOutcome *point, Figure *figure)
{
    figure->runs += point->count + point->burst_runs;
    figure->cut_off_runs += point->cut_off_runs;
    figure->burst_runs += point->burst_runs;
}

/* Ends the row. */
static void add_estimate(const Panel *panel, size_t point, Figure *figure, Span *span)
{
    const PointOutcome *found = &panel->outcome->points[point];
    const ShoalEstimate estimate = found->estimates[panel->measure];
    const double scale = measure_in(panel)->scale;
    figure_add_number(figure, scale * estimate.mean);
    figure_add_number(figure, scale * estimate.standard_error);
    text_printf(&figure->data, "%zu\n", found->cut_off_runs);
    count_runs(found, figure);
    figure->has_points |= !isnan(estimate.mean);
    widen(span, scale * estimate.mean);
    span->high = fmax(span->high, scale * (estimate.mean + estimate.standard_error));
    span->lowest = fmin(span->lowest, scale * (estimate.mean - estimate.standard_error));
}

/* The same count is named if the study has just one. */
static void quote_measure(const Panel *panel, Figure *figure)
{
    const StudyOutcome *outcome = panel->outcome;
    const uint32_t count = outcome->points->same_count;
    bool names_count = is_same_count(panel);
    for (size_t i = 0; i < outcome->study->point_count; i++)
        names_count &= outcome->points[i].same_count == count;
    if (names_count)
        text_printf(&figure->script, "'Seconds to %u cube%s'", count, plural(count));
    else
        figure_quote(figure, measure_in(panel)->label);
}

static void set_measure_axis(const Panel *panel, char which, Span span, Figure *figure)
{
    Text *script = &figure->script;
    text_printf(script, "set %clabel ", which);
    quote_measure(panel, figure);
    text_printf(script, "\n");
    if (measure_in(panel)->is_share)
        text_printf(script, "set %crange [0:102]\n", which);
    else if (which == 'y' && span.low > 0 && span.high > WIDE_SPAN * span.low)
        text_printf(script,
                    "set logscale y\nset yrange [%g:%g]\nset for [k = -3:6] ytics add (2 * "
                    "10.0**k, 5 * 10.0**k)\n",
                    span.low / 1.5, span.high * 1.2);
    else if (span.low < 0)
        text_printf(script, "set %crange [%g:%g]\nset %czeroaxis lt 1 lc rgb '#555555'\n", which,
                    1.08 * span.lowest, 1.08 * fmax(span.high, 0), which == 'y' ? 'x' : 'y');
    else
        text_printf(script, "set %crange [0:%g]\n", which, span.high > 0 ? 1.08 * span.high : 1);
}

static double shown(const Axis *axis, size_t level)
{
    return axis->levels[level].number / axis->unit.in_si;
}

/* At the levels' values, or at their numbers from 0. */
static void set_tics(Figure *figure, char which, const Axis *axis, bool is_by_value)
{
    text_printf(&figure->script, "set %ctics (", which);
    for (size_t i = 0; i < axis->count; i += (axis->count + MOST_TICS - 1) / MOST_TICS)
        text_printf(&figure->script, "%s'%.*g' %.7g", i ? ", " : "",
                    fabs(shown(axis, i)) < 100 ? 3 : 5,
                    fabs(shown(axis, i)) < 100 ? shown(axis, i) : round(shown(axis, i)),
                    is_by_value ? shown(axis, i) : (double)i);
    text_printf(&figure->script, ")\n");
}

/* Ends a title, once its runs have been counted. `mark` tells how the chart shows those cut off. */
static void add_caution(Figure *figure, const char *mark)
{
    Text *script = &figure->script;
    if (figure->cut_off_runs)
        text_printf(script, " . \"\\n%zu of %zu runs cut off while still growing%s\"",
                    figure->cut_off_runs, figure->runs, mark);
    if (figure->burst_runs)
        text_printf(script, " . \"\\n%zu of %zu runs burst, and are left out\"", figure->burst_runs,
                    figure->runs);
    text_printf(script, "\n");
}

static void set_title(const Panel *panel, const char *mark, Figure *figure)
{
    text_printf(&figure->script, "set title ");
    figure_quote(figure, panel->outcome->study->title);
    add_caution(figure, mark);
}

static void set_x_axis(const Axis *axis, Figure *figure)
{
    const double low = shown(axis, 0), high = shown(axis, axis->count - 1);
    const double room = axis->is_logarithmic ? pow(high / low, 0.04) : 0.04 * (high - low);
    figure_label_axis(figure, 'x', axis);
    if (axis->is_logarithmic) {
        text_printf(&figure->script, "set logscale x\nset xrange [%g:%g]\n", low / room,
                    high * room);
        set_tics(figure, 'x', axis, true);
    } else {
        text_printf(&figure->script, "set xrange [%.9g:%.9g]\n", low - room, high + room);
    }
}

/* A plot command for each block of the data, with `layer` under it. */
static void plot_series(const Panel *panel, const char *layer, const char *line, Figure *figure)
{
    text_printf(&figure->script, "plot");
    for (size_t i = 0; i < panel->count; i++) {
        const char *colour = figure_colour(i);
        text_printf(&figure->script, "%s \\\n  data index %zu %s lc rgb '%s' notitle, \\\n",
                    i ? "," : "", i, layer, colour);
        text_printf(&figure->script, "  data index %zu %s lw 2 lc rgb '%s' title ", i, line,
                    colour);
        figure_quote_label(figure, panel->outcome->study, panel->series[i], panel->along);
    }
}

void chart_curves(const Panel *panel, Figure *figure)
{
    Span span = no_span;
    text_printf(&figure->data, "# A block for each curve: %s, mean, standard error, runs cut off\n",
                panel->x->name);
    for (size_t i = 0; i < panel->count; i++) {
        for (size_t level = 0; level < panel->x->count; level++) {
            figure_add_number(figure, shown(panel->x, level));
            add_estimate(panel, panel->series[i] + level * panel->x->stride, figure, &span);
        }
        text_printf(&figure->data, "\n\n");
    }
    set_title(panel, ", at the ringed points", figure);
    set_x_axis(panel->x, figure);
    set_measure_axis(panel, 'y', span, figure);
    plot_series(panel, "using 1:2:(valid(3) ? $3 : 0) with yerrorbars pt 0 lw 1.5",
                "using 1:2 with linespoints pt 7", figure);
    if (figure->cut_off_runs)
        text_printf(&figure->script, ", \\\n  data using 1:($4 > 0 ? $2 : NaN) with points pt 6 ps "
                                     "2.2 lc rgb 'black' notitle");
}

/* Joins them to a bar's label. */
static void add_remarks(const Panel *panel, const PointOutcome *point, Figure *figure)
{
    Text *script = &figure->script;
    if (is_same_count(panel))
        text_printf(script, " . ', to %u'", point->same_count);
    if (point->cut_off_runs || point->burst_runs) {
        text_printf(script, " . ' (");
        summary_write_mishaps(script, point);
        text_printf(script, ")'");
    }
}

void chart_bars(const Panel *panel, Figure *figure)
{
    Span span = no_span;
    text_printf(&figure->data, "# Row, mean, standard error, runs cut off\n");
    text_printf(&figure->script,
                "unset key\nunset grid\nset grid xtics back lt 1 lc rgb '#e4e4e4'\n"
                "set yrange [%zu.6:0.4]\nset ytics scale 0 (",
                panel->count);
    for (size_t i = 0; i < panel->count; i++) {
        figure_add_number(figure, (double)i + 1);
        add_estimate(panel, panel->series[i], figure, &span);
        figure_quote_label(figure, panel->outcome->study, panel->series[i], 0);
        add_remarks(panel, &panel->outcome->points[panel->series[i]], figure);
        text_printf(&figure->script, " %zu%s", i + 1, i + 1 < panel->count ? ", " : ")\n");
    }
    figure->height = 130 + BAR_PIXELS * (int)panel->count +
                     (figure->cut_off_runs || figure->burst_runs ? BAR_PIXELS : 0);
    set_title(panel, "", figure);
    set_measure_axis(panel, 'x', span, figure);
    text_printf(&figure->script,
                "plot data using 2:1:(0):2:($1-0.33):($1+0.33) with boxxyerror fs "
                "solid noborder lc rgb '#56b4e9', \\\n"
                "  data using 2:1:(valid(3) ? $3 : 0) with xerrorbars pt 0 lw 1.5 lc rgb 'black'");
}

/* Each point is a tile of the same size, so that an uneven list of values reads as well as any. */
void chart_map(const Panel *panel, Figure *figure)
{
    Span span = no_span;
    Text *script = &figure->script;
    const bool has_labels = panel->x->count <= 16 && panel->y->count <= 16;
    text_printf(&figure->data, "# Column, row, %s, %s, mean, standard error, runs cut off\n",
                panel->x->name, panel->y->name);
    for (size_t x = 0; x < panel->x->count; x++) {
        for (size_t y = 0; y < panel->y->count; y++) {
            text_printf(&figure->data, "%zu %zu %.7g %.7g ", x, y, shown(panel->x, x),
                        shown(panel->y, y));
            add_estimate(panel, panel->series[0] + x * panel->x->stride + y * panel->y->stride,
                         figure, &span);
        }
        text_printf(&figure->data, "\n");
    }
    text_printf(script, "set title ");
    figure_quote(figure, panel->outcome->study->title);
    text_printf(script, " . '   ' . ");
    figure_quote_label(figure, panel->outcome->study, panel->series[0], panel->along);
    add_caution(figure, has_labels ? ", at the points marked *" : "");
    text_printf(script, "unset key\nunset grid\nset xrange [-0.5:%zu.5]\nset yrange [-0.5:%zu.5]\n",
                panel->x->count - 1, panel->y->count - 1);
    text_printf(script, "set contour base\nunset surface\nset cntrparam levels auto 6\n"
                        "set table $contours\nsplot data using 1:2:5\nunset table\n");
    figure_label_axis(figure, 'x', panel->x);
    figure_label_axis(figure, 'y', panel->y);
    set_tics(figure, 'x', panel->x, false);
    set_tics(figure, 'y', panel->y, false);
    text_printf(script, "set cblabel ");
    quote_measure(panel, figure);
    text_printf(script, " offset 1\nset cbrange [%g:%g]\n", span.low,
                span.high > span.low ? span.high : span.low + 1);
    text_printf(
        script,
        "set palette defined (0 '#ffffe0', 1 '#b5e2c0', 2 '#5ab8d0', 3 '#4a86c5')\n"
        "plot data using 1:2:(0.5):(0.5):5 with boxxyerror fs solid noborder lc palette, \\\n"
        "  $contours using 1:2 with lines lw 1 lc rgb '#60303030'");
    if (has_labels)
        text_printf(script, ", \\\n  data using 1:2:(!valid(5) ? '-' : sprintf(abs($5) < 1 ? "
                            "'%%.2g' : abs($5) < 10 ? '%%.1f' : "
                            "'%%.0f', $5) . ($7 > 0 ? '*' : '')) with labels");
}

/* What a run would have done after it was cut off is not known, so the curve ends there. */
static double known_until(const Point *point, const PointOutcome *outcome)
{
    double seconds = point->options.duration > 0 ? point->options.duration : INFINITY;
    for (size_t i = 0; i < outcome->count; i++)
        if (growth_of_record(point, outcome->runs[i]).is_cut_off)
            seconds = fmin(seconds, outcome->runs[i]->run.simulated_seconds);
    return seconds;
}

/* The wait that proves a run to have stopped would fill most of the plot with level lines. */
static double worth_showing(const Point *point, const Record *record)
{
    const ShoalGrowth growth = growth_of_record(point, record);
    const double end = record->run.simulated_seconds;
    return growth.is_cut_off ? end : fmin(1.1 * growth.last_lock_seconds, end);
}

static void add_growth(const Point *point, const PointOutcome *outcome, double longest,
                       Figure *figure)
{
    const double known = known_until(point, outcome);
    count_runs(outcome, figure);
    for (int sample = 0; sample <= GROWTH_SAMPLES; sample++) {
        const double seconds = fmin(longest, known) * sample / GROWTH_SAMPLES;
        Tally tally = {0};
        for (size_t i = 0; i < outcome->count; i++) {
            const Record *record = outcome->runs[i];
            uint32_t low = 0;
            for (uint32_t high = record->run.placed, middle; middle = (low + high) / 2, low < high;)
                if (record->locks[middle].seconds <= seconds)
                    low = middle + 1;
                else
                    high = middle;
            tally_add(&tally, 100.0 * low / (double)point->shape->cubes);
        }
        const ShoalEstimate estimate = estimate_of(tally);
        figure_add_number(figure, seconds);
        figure_add_number(figure, estimate.mean);
        figure_add_number(figure, estimate.standard_error);
        text_printf(&figure->data, "\n");
    }
    text_printf(&figure->data, "\n\n");
}

void chart_growth(const Panel *panel, Figure *figure)
{
    const StudyOutcome *outcome = panel->outcome;
    double longest = 0;
    for (size_t i = 0; i < panel->count; i++)
        for (size_t k = 0; k < outcome->points[panel->series[i]].count; k++)
            longest = fmax(longest, worth_showing(&outcome->study->points[panel->series[i]],
                                                  outcome->points[panel->series[i]].runs[k]));
    figure->has_points = longest > 0;
    text_printf(&figure->data,
                "# A block for each curve: seconds, mean completion in %%, standard error\n");
    for (size_t i = 0; i < panel->count; i++)
        add_growth(&outcome->study->points[panel->series[i]], &outcome->points[panel->series[i]],
                   longest, figure);
    set_title(panel, "; a curve ends with its first such run", figure);
    text_printf(&figure->script,
                "set xlabel 'Seconds'\nset ylabel 'Completion, %%'\nset xrange [0:%g]\nset yrange "
                "[0:102]\n",
                longest);
    plot_series(panel,
                "using 1:($2-$3):($2+$3) with filledcurves fs transparent solid 0.2 noborder",
                "using 1:2 with lines", figure);
}

/* The shape that a probe approaches, if it is small enough to draw cube by cube. */
static void draw_structure(const Point *point, Figure *figure)
{
    const ShoalShape *shape = point->first;
    Blueprint blueprint = {0};
    const double edge = 100 * point->tank.cube_size;
    const bool draws = shape && !point->tank.grow_first && shape->cubes <= MOST_DRAWN_CUBES &&
                       blueprint_create(&blueprint, shape, point->shape, NULL);
    for (size_t i = 0; draws && i < shape_volume(shape->size); i++) {
        int at[3];
        stage_coordinates(blueprint.stages, i, at);
        const double x = (at[0] - 0.5 * blueprint.size[0]) * edge, z = at[2] * edge;
        if (shape->cells[i])
            text_printf(&figure->script,
                        "set object rect from %g,%g to %g,%g back fc rgb '#dddddd' fs solid border "
                        "lc rgb '#555555'\n",
                        x, z, x + edge, z + edge);
    }
    blueprint_free(&blueprint);
}

/* Seen along y, with a dot at every tenth sample. */
void chart_paths(const Panel *panel, Figure *figure)
{
    const StudyOutcome *outcome = panel->outcome;
    text_printf(&figure->data,
                "# A block for each point: seconds, then x and z of the cube's centre in cm\n");
    for (size_t i = 0; i < panel->count; i++) {
        const PointOutcome *point = &outcome->points[panel->series[i]];
        text_printf(&figure->data, "NaN NaN NaN\n");
        for (size_t k = 0; k < point->count && k < MOST_PATHS; k++) {
            const Record *record = point->runs[k];
            for (const PathPoint *at = record->path; at < record->path + record->path_length; at++)
                text_printf(&figure->data, "%.7g %.7g %.7g\n", at->seconds, 100 * at->position[0],
                            100 * at->position[2]);
            text_printf(&figure->data, "NaN NaN NaN\n");
            figure->has_points |= record->path_length > 0;
        }
        text_printf(&figure->data, "\n\n");
    }
    set_title(panel, "", figure);
    text_printf(&figure->script, "set xlabel 'x, cm'\nset ylabel 'z, cm'\n"
                                 "set size ratio -1\nset offsets 1, 0.5, 0.2, 1\n");
    draw_structure(&outcome->study->points[panel->series[0]], figure);
    plot_series(panel, "using 2:3 every 10 with points pt 7 ps 0.6", "using 2:3 with lines",
                figure);
}
