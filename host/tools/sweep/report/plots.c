#include "tools/sweep/report/plots.h"

#include "tools/sweep/report/charts.h"

enum {
    MOST_PANELS = 6,
    MOST_BARS = 24,
    MOST_GROWTH_CURVES = 2 * MOST_SERIES
};

typedef struct Kind {
    const char *name;
    Chart *chart;
    size_t most_series;
} Kind;

static unsigned bit_of(const Study *study, const Axis *axis)
{
    return axis ? 1u << (axis - study->axes) : 0;
}

/* Spreads the series evenly over as few panels as hold them. */
static bool save_panels(const Gallery *gallery, Kind kind, Panel panel, const char *measure,
                        ShoalError *error)
{
    const Study *study = gallery->outcome->study;
    size_t series[MOST_PANELS * MOST_BARS], count = 0, total = 0;
    for (size_t point = 0; point < study->point_count; point++)
        if ((!panel.x || level_index(panel.x, point) == 0) &&
            (!panel.y || level_index(panel.y, point) == 0) &&
            total++ < MOST_PANELS * kind.most_series)
            series[count++] = point;
    if (total > count)
        text_printf(gallery->html, "<p>These plots show the first %zu of %zu series.</p>\n", count,
                    total);
    panel.outcome = gallery->outcome;
    panel.along = bit_of(study, panel.x) | bit_of(study, panel.y);
    const size_t panels = (count + kind.most_series - 1) / kind.most_series;
    for (size_t i = 0; i < panels; i++) {
        panel.series = series + i * count / panels;
        panel.count = (i + 1) * count / panels - i * count / panels;
        Figure figure = figure_begin(kind.name, measure, panels > 1 ? i + 1 : 0);
        kind.chart(&panel, &figure);
        if (!figure_save(gallery, &figure, error))
            return false;
    }
    return true;
}

static bool save_measure(const Gallery *gallery, size_t measure, ShoalError *error)
{
    const Study *study = gallery->outcome->study;
    const Axis *numbers[MOST_AXES + 1] = {NULL};
    for (size_t i = 0, count = 0; i < study->axis_count; i++)
        if (study->axes[i].is_number && study->axes[i].count > 1)
            numbers[count++] = &study->axes[i];
    const Panel line = {.measure = measure, .x = numbers[0]};
    const Panel plane = {.measure = measure, .x = numbers[0], .y = numbers[1]};
    const char *name = gallery->outcome->measures.list[measure].name;
    if (!line.x)
        return save_panels(gallery, (Kind){"bars", chart_bars, MOST_BARS}, line, name, error);
    if (plane.y && !save_panels(gallery, (Kind){"map", chart_map, 1}, plane, name, error))
        return false;
    return (plane.y && plane.y->count > MOST_SERIES) ||
           save_panels(gallery, (Kind){"curves", chart_curves, MOST_SERIES}, line, name, error);
}

bool plots_save(const Gallery *gallery, ShoalError *error)
{
    const Study *study = gallery->outcome->study;
    if (study_has_paths(study) &&
        !save_panels(gallery, (Kind){"paths", chart_paths, MOST_SERIES}, (Panel){0}, "", error))
        return false;
    const Measures *measures = &gallery->outcome->measures;
    for (size_t measure = 0; measure < measures->count; measure++)
        if (measures->list[measure].is_shown && !save_measure(gallery, measure, error))
            return false;
    return !shows_growth(gallery->outcome) || study->point_count > MOST_GROWTH_CURVES ||
           save_panels(gallery, (Kind){"growth", chart_growth, MOST_SERIES}, (Panel){0}, "", error);
}
