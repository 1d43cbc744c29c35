#include "tools/sweep/report/figure.h"

#include <math.h>
#include <stdio.h>

#include "io/text/gnuplot.h"
#include "tools/sweep/report/html.h"

enum {
    WIDTH = 960,
    USUAL_HEIGHT = 560
};

Figure figure_begin(const char *kind, const char *measure, size_t panel)
{
    Figure figure = {.height = USUAL_HEIGHT};
    const int length =
        snprintf(figure.name, sizeof figure.name, "%s%s%s", kind, *measure ? "-" : "", measure);
    if (panel)
        snprintf(figure.name + length, sizeof figure.name - (size_t)length, "-%zu", panel);
    text_printf(
        &figure.script,
        "set border 3 lc rgb '#555555'\nset tics nomirror out scale 0.6 textcolor rgb 'black'\n"
        "set grid back lt 1 lc rgb '#e4e4e4'\n"
        "set key below Left reverse samplen 2 width 2 height 1.2\n");
    return figure;
}

void figure_quote(Figure *figure, const char *text)
{
    text_printf(&figure->script, "\"");
    gnuplot_escape(&figure->script, text);
    text_printf(&figure->script, "\"");
}

void figure_quote_label(Figure *figure, const Study *study, size_t point, unsigned left_out)
{
    Text label = {0};
    study_label(study, point, left_out, &label);
    figure_quote(figure, label.failed ? "" : label.data);
    figure->script.failed |= label.failed;
    text_free(&label);
}

void figure_label_axis(Figure *figure, char which, const Axis *axis)
{
    text_printf(&figure->script, "set %clabel ", which);
    figure_quote(figure, axis->name);
    text_printf(&figure->script, " . '%s%s'\n", *axis->unit.symbol ? ", " : "", axis->unit.symbol);
}

void figure_add_number(Figure *figure, double value)
{
    if (isnan(value))
        text_printf(&figure->data, "NaN ");
    else
        text_printf(&figure->data, "%.7g ", value);
}

/* Okabe and Ito's, which the colour-blind can tell apart, with two for their pale yellow. */
const char *figure_colour(size_t series)
{
    static const char *const colours[MOST_SERIES] = {"#0072b2", "#d55e00", "#009e73",
                                                     "#cc79a7", "#e69f00", "#56b4e9",
                                                     "#000000", "#999999", "#7a4b00"};
    return colours[series % MOST_SERIES];
}

static bool save_part(const Gallery *gallery, const Figure *figure, const char *extension,
                      const Text *text, ShoalError *error)
{
    Text path = {0};
    text_printf(&path, "%s/%s.%s", gallery->directory, figure->name, extension);
    const bool ok = text_check(&path, error) && text_save(text, path.data, error);
    text_free(&path);
    return ok;
}

static void write_terminal(Text *script, const Figure *figure, const char *terminal)
{
    text_printf(script, "set terminal %s size %d,%d noenhanced\n", terminal, WIDTH, figure->height);
}

static bool save_script(const Gallery *gallery, const Figure *figure, ShoalError *error)
{
    Text script = {0};
    text_printf(&script,
                "# Run `gnuplot %s.gp` in this folder.\nset encoding utf8\ndata = '%s.dat'\n",
                figure->name, figure->name);
    write_terminal(&script, figure, GNUPLOT_PNG);
    text_printf(&script, "set output '%s.png'\n%s\n", figure->name, figure->script.data);
    write_terminal(&script, figure, GNUPLOT_SVG);
    text_printf(&script, "set output '%s.svg'\nreplot\n", figure->name);
    const bool ok = save_part(gallery, figure, "gp", &script, error);
    text_free(&script);
    return ok;
}

static bool draw(const Gallery *gallery, const Figure *figure, bool is_svg, ShoalError *error)
{
    Text script = {0}, picture = {0};
    text_printf(&script, "set encoding utf8\n$data << END\n%sEND\ndata = '$data'\n",
                figure->data.data);
    write_terminal(&script, figure, is_svg ? GNUPLOT_SVG : GNUPLOT_PNG);
    text_printf(&script, "%s\n", figure->script.data);
    const bool ok = gnuplot_draw(&script, &picture, error) &&
                    save_part(gallery, figure, is_svg ? "svg" : "png", &picture, error);
    if (ok && is_svg)
        html_write_figure(gallery->html, &picture, gallery->outcome->study->folder, figure->name);
    text_free(&script);
    text_free(&picture);
    return ok;
}

bool figure_save(const Gallery *gallery, Figure *figure, ShoalError *error)
{
    const bool ok = !figure->has_points ||
                    (text_check(&figure->script, error) &&
                     save_part(gallery, figure, "dat", &figure->data, error) &&
                     save_script(gallery, figure, error) &&
                     (!gallery->draws ||
                      (draw(gallery, figure, false, error) && draw(gallery, figure, true, error))));
    text_free(&figure->script);
    text_free(&figure->data);
    return ok;
}
