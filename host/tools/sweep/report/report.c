#include "tools/sweep/report/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/plural.h"
#include "tools/sweep/report/html.h"
#include "tools/sweep/report/plots.h"
#include "tools/sweep/report/structure.h"
#include "tools/sweep/report/tables.h"
#include "tools/sweep/warnings.h"

enum {
    MOST_ROWS = 200,
    MOST_OPEN_ROWS = 24,
    MOST_PICTURES = 24
};

static const char style[] =
    "body{font:16px/1.5 "
    "system-ui,sans-serif;color:#222;background:#fff;max-width:1240px;margin:2em auto;padding:0 "
    "1em}\n"
    "h2{margin-top:2em;border-bottom:1px solid #ccc}p{max-width:50em}a{color:#0072b2}\n"
    "summary{cursor:pointer;margin:.6em 0;font-weight:600}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.15em 1.6em .15em 0;text-align:left;border-bottom:1px solid #eee}\n"
    "figure{margin:0}figcaption,.note{font-size:13px;color:#555}figcaption{text-align:center}\n"
    ".plots,.structures{display:grid;gap:1.2em;margin:1em 0}img{width:100%}\n"
    ".plots{grid-template-columns:repeat(auto-fill,minmax(min(100%,520px),1fr))}\n"
    ".structures{grid-template-columns:repeat(auto-fill,minmax(160px,1fr))}\n"
    ".warning{border-left:3px solid #d55e00;padding-left:.7em}\n"
    ".structures img{height:190px}\n";

static void write_label(Text *html, const char *tag, const Study *study, size_t point)
{
    Text label = {0};
    study_label(study, point, 0, &label);
    html_write_element(html, tag, label.failed ? "" : label.data);
    html->failed |= label.failed;
    text_free(&label);
}

static void write_points(Text *html, const StudyOutcome *outcome)
{
    const Study *study = outcome->study;
    const Measures *measures = &outcome->measures;
    text_printf(html,
                "<details%s><summary>Means and standard "
                "errors</summary>\n<table><tr><th>Point<th><th>Runs%s",
                study->point_count <= MOST_OPEN_ROWS ? " open" : "",
                study->scene_keys ? "" : "<th>Cut off while growing<th>Burst");
    for (size_t measure = 0; measure < measures->count; measure++)
        if (measures->list[measure].is_shown)
            html_write_element(html, "th", measures->list[measure].label);
    for (size_t point = 0; point < study->point_count && point < MOST_ROWS; point++) {
        text_printf(html, "<tr><td>%zu", point);
        write_label(html, "td", study, point);
        const PointOutcome *found = &outcome->points[point];
        text_printf(html, "<td>%zu", found->count + found->burst_runs);
        if (!study->scene_keys)
            text_printf(html, "<td>%zu<td>%zu", found->cut_off_runs, found->burst_runs);
        for (size_t measure = 0; measure < measures->count; measure++)
            if (measures->list[measure].is_shown) {
                text_printf(html, "<td>");
                summary_write_estimate(html, outcome, point, measure);
            }
    }
    text_printf(
        html,
        "</table>\n<p class=note>A number in brackets counts the runs that have the measure. "
        "<a href=\"./%s%spoints.csv\">points.csv</a> has all %zu point%s.</p></details>\n",
        study->folder, *study->folder ? "/" : "", study->point_count, plural(study->point_count));
}

static void write_parameters(Text *html, const Study *study)
{
    text_printf(html, "<details><summary>Parameters</summary>\n<table>");
    for (SettingKey key = 0; key < MOST_KEYS; key++) {
        if (!study_has_key(study, key))
            continue;
        const Parameter *parameter = setting_parameter(key);
        const Value value = study_value(study, 0, key);
        const bool varies = study_varies(study, key);
        if (!varies && (value.kind == VALUE_NONE || (key == KEY_SIZE && value.number == 0)))
            continue;
        text_printf(html, "<tr><th>");
        html_escape(html, study_key_name(study, key));
        if (varies)
            text_printf(html, "<td><i>by point</i>");
        else if (value.kind == VALUE_WORD)
            html_write_element(html, "td", value.word);
        else if (value.kind == VALUE_SWITCH)
            text_printf(html, "<td>%s", value.number != 0 ? "true" : "false");
        else if (value.number == 0 && parameter &&
                 strcmp(parameter->about.default_text, PARAMETER_AUTO) == 0)
            text_printf(html, "<td>" PARAMETER_AUTO);
        else
            text_printf(html, "<td>%.9g %s", value.number / value.unit.in_si, value.unit.symbol);
        html_write_element(html, "td",
                           parameter && !study->scene_keys ? parameter->about.help : "");
    }
    text_printf(html, "</table></details>\n");
}

/* The first with the (lower) median number of cubes, which is found by bisection. */
static const Record *median_run(const PointOutcome *point)
{
    uint32_t low = 0;
    for (uint32_t high = UINT32_MAX; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        size_t count = 0;
        for (size_t i = 0; i < point->count; i++)
            count += point->runs[i]->run.placed <= middle;
        if (count > (point->count - 1) / 2)
            high = middle;
        else
            low = middle + 1;
    }
    size_t run = 0;
    while (point->runs[run]->run.placed != low)
        run++;
    return point->runs[run];
}

static bool write_structures(Text *html, const StudyOutcome *outcome, ShoalError *error)
{
    const Study *study = outcome->study;
    const size_t count = study->point_count < MOST_PICTURES ? study->point_count : MOST_PICTURES;
    text_printf(
        html,
        "<p class=note>The final structure of the median run, at %zu of %zu point%s. Missing "
        "cubes are orange.</p>\n<div class=structures>\n",
        count, study->point_count, plural(study->point_count));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const size_t point = i * study->point_count / count;
        if (outcome->points[point].count == 0)
            continue;
        const Record *record = median_run(&outcome->points[point]);
        const ShoalShape *shape = study->points[point].shape;
        const bool is_cut_off = growth_of_record(&study->points[point], record).is_cut_off;
        Text svg = {0};
        ok = structure_write_svg(&svg, shape, record, error);
        text_printf(html, "<figure>");
        if (svg.length)
            html_write_image(html, &svg, "The final structure");
        text_printf(html, "<figcaption>");
        write_label(html, "div", study, point);
        text_printf(html, "%u of %zu cubes, seed %" PRIu64 "%s%s</figcaption></figure>\n",
                    record->run.placed, shape->cubes, record->run.seed,
                    is_cut_off ? "; cut off while still growing" : "",
                    svg.length ? "" : "; too large to draw");
        text_free(&svg);
    }
    text_printf(html, "</div>\n");
    return ok;
}

static bool save_study(Text *html, const StudyOutcome *outcome, const char *directory, bool draws,
                       ShoalError *error)
{
    const Study *study = outcome->study;
    Text folder = {0}, plots = {0};
    text_printf(&folder, "%s%s%s", directory, *study->folder ? "/" : "", study->folder);
    text_printf(&plots, "%s/plots", folder.failed ? "" : folder.data);
    if (*study->folder) {
        text_printf(html, "<a id=\"%s\"></a>", study->folder);
        html_write_element(html, "h2", study->title);
    }
    html_write_element(html, "p", study->description);
    text_printf(html, "<div class=plots>\n");
    const bool ok = text_check(&folder, error) && text_check(&plots, error) &&
                    directory_make(plots.data, error) && tables_save(outcome, folder.data, error) &&
                    plots_save(&(Gallery){outcome, plots.data, draws, html}, error);
    text_printf(html, "</div>\n");
    write_points(html, outcome);
    write_parameters(html, study);
    text_free(&folder);
    text_free(&plots);
    return ok && (!shows_growth(outcome) || write_structures(html, outcome, error));
}

static void write_heading(Text *html, const Programme *programme, const StudyOutcome *outcomes,
                          const Journal *journal)
{
    size_t finished = 0;
    for (size_t i = 0; i < programme->study_count; i++)
        finished += outcomes[i].finished_runs;
    text_printf(html, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                      "<meta name=viewport content=\"width=device-width\">\n");
    html_write_element(html, "title", programme->title);
    text_printf(html, "<style>\n%s</style>\n", style);
    html_write_element(html, "h1", programme->title);
    html_write_element(html, "p", programme->description);
    text_printf(html,
                "<p class=note>%zu of %zu runs have finished. Bars and bands are standard errors.",
                finished, programme->run_count);
    for (size_t i = 0; i < journal->maker_count; i++) {
        text_printf(html, "<br>Made by ");
        html_escape(html, journal->makers[i]);
    }
    text_printf(html, "</p>\n<ul>\n");
    for (const Study *study = programme->studies;
         study < programme->studies + programme->study_count && *study->folder; study++) {
        text_printf(html, "<li><a href=\"#%s\">", study->folder);
        html_escape(html, study->title);
        text_printf(html, "</a>\n");
    }
    text_printf(html, "</ul>\n");
}

/* Cuts the text into its lines. */
static void write_warnings(Text *html, Text *warnings)
{
    char *rest = NULL;
    for (char *line = warnings->length ? strtok_r(warnings->data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        text_printf(html, "<p class=warning>");
        html_escape(html, line);
        text_printf(html, "</p>\n");
    }
    html->failed |= warnings->failed;
}

/* Frees the text. */
static bool save_as(Text *text, const char *directory, const char *name, ShoalError *error)
{
    Text path = {0};
    text_printf(&path, "%s/%s", directory, name);
    const bool ok = text_check(&path, error) && text_save(text, path.data, error);
    text_free(&path);
    text_free(text);
    return ok;
}

bool report_save(const Programme *programme, const StudyOutcome *outcomes, const Journal *journal,
                 const char *directory, bool draws, ShoalError *error)
{
    Text results = {0}, html = {0}, warnings = {0};
    sweep_write_warnings(programme, outcomes, journal, &warnings);
    JsonWriter json = json_begin(&results);
    summary_write_json(&json, programme, outcomes, journal);
    json_lines(&json, "warnings", warnings.data);
    json_end(&json);
    bool ok = save_as(&results, directory, "results.json", error);
    write_heading(&html, programme, outcomes, journal);
    write_warnings(&html, &warnings);
    text_free(&warnings);
    for (size_t i = 0; ok && i < programme->study_count; i++)
        ok = save_study(&html, &outcomes[i], directory, draws, error);
    ok = ok && save_as(&html, directory, "report.html", error);
    text_free(&html);
    return ok;
}
