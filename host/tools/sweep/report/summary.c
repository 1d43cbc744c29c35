#include "tools/sweep/report/summary.h"

#include <math.h>

#include "base/plural.h"
#include "shoal/shoal.h"

enum {
    RESULTS_VERSION = 1,
    MOST_ROWS = 24,
    WIDEST_LABEL = 60
};

static void write_parameters(JsonWriter *json, const Study *study, size_t point)
{
    json_begin_object(json, "parameters");
    for (SettingKey key = 0; key < MOST_KEYS; key++) {
        if (!study_has_key(study, key))
            continue;
        const char *name = study_key_name(study, key);
        const Value value = study_value(study, point, key);
        if (value.kind == VALUE_WORD)
            json_string(json, name, value.word);
        else if (value.kind == VALUE_SWITCH)
            json_bool(json, name, value.number != 0);
        else if (value.kind == VALUE_NUMBER && (key != KEY_SIZE || value.number > 0))
            json_number(json, name, value.number);
    }
    json_end_object(json);
}

static void write_point(JsonWriter *json, const StudyOutcome *outcome, size_t index)
{
    const Study *study = outcome->study;
    const PointOutcome *point = &outcome->points[index];
    json_begin_object(json, NULL);
    json_string(json, "study", *study->folder ? study->folder : study->title);
    json_integer(json, "point", index);
    json_string(json, "case", study_case(study, index));
    write_parameters(json, study, index);
    if (!study->scene_keys) {
        json_integer(json, "target_cubes", study->points[index].shape->cubes);
        json_integer(json, "free_cubes", study->points[index].kind.free_cubes);
    }
    json_integer(json, "finished_runs", point->count + point->burst_runs);
    if (!study->scene_keys) {
        json_integer(json, "cut_off_runs", point->cut_off_runs);
        json_integer(json, "burst_runs", point->burst_runs);
        json_integer(json, "same_count", point->same_count);
    }
    for (size_t measure = 0; measure < outcome->measures.count; measure++) {
        json_begin_object(json, outcome->measures.list[measure].name);
        json_number(json, "mean", point->estimates[measure].mean);
        json_number(json, "stderr", point->estimates[measure].standard_error);
        json_integer(json, "runs", point->counts[measure]);
        json_end_object(json);
    }
    json_end_object(json);
}

void summary_write_json(JsonWriter *json, const Programme *programme, const StudyOutcome *outcomes,
                        const Journal *journal)
{
    json_string(json, "format", "shoal-sweep");
    json_integer(json, "version", RESULTS_VERSION);
    json_string(json, "shoal_version", SHOAL_VERSION);
    json_string(json, "title", programme->title);
    json_begin_list(json, "made_by");
    for (size_t i = 0; i < journal->maker_count; i++)
        json_string(json, NULL, journal->makers[i]);
    json_end_list(json);
    json_begin_list(json, "points");
    for (size_t i = 0; i < programme->study_count; i++)
        for (size_t point = 0; point < outcomes[i].study->point_count; point++)
            write_point(json, &outcomes[i], point);
    json_end_list(json);
}

/* A scene's measures may be of any size, and get three digits. */
static int decimals_for(double mean, bool is_any_size)
{
    const double size = fabs(mean);
    return size > 100 || (size == 100 && is_any_size)   ? 0
           : !(size > 0) || (size >= 1 && !is_any_size) ? 1
                                                        : (int)fmin(2 - floor(log10(size)), 18);
}

void summary_write_estimate(Text *text, const StudyOutcome *outcome, size_t index, size_t measure)
{
    const PointOutcome *point = &outcome->points[index];
    const double scale = outcome->measures.list[measure].scale;
    const double mean = scale * point->estimates[measure].mean;
    const double error = scale * point->estimates[measure].standard_error;
    const int decimals =
        decimals_for(mean, outcome->study->scene_keys && !outcome->measures.list[measure].is_share);
    if (isnan(mean))
        text_printf(text, "-");
    else if (isnan(error))
        text_printf(text, "%.*f", decimals, mean);
    else
        text_printf(text, "%.*f ± %.*f", decimals, mean, decimals, error);
    if (!isnan(mean) && point->counts[measure] < point->count)
        text_printf(text, " (%zu)", point->counts[measure]);
    if (!isnan(mean) && is_tank_measure(outcome, measure, MEASURE_SECONDS_TO_SAME_COUNT))
        text_printf(text, " to %u", point->same_count);
}

void summary_write_mishaps(Text *text, const PointOutcome *point)
{
    if (point->cut_off_runs)
        text_printf(text, "%zu cut off%s", point->cut_off_runs, point->burst_runs ? ", " : "");
    if (point->burst_runs)
        text_printf(text, "%zu burst", point->burst_runs);
}

static int width_of(const Text *text)
{
    int width = 0;
    for (size_t i = 0; i < text->length; i++)
        width += (text->data[i] & 0xc0) != 0x80;
    return width;
}

/* Frees `cell`. A terminal would obey a control character. */
static void write_cell(Text *text, Text *cell, int width)
{
    for (size_t i = 0; i < cell->length; i++)
        text_append(text, (unsigned char)cell->data[i] < ' ' ? " " : &cell->data[i], 1);
    text_printf(text, "%*s", (int)fmax(width - width_of(cell), 0), "");
    text->failed |= cell->failed;
    text_free(cell);
}

/* The columns are the label, the measures and the mishaps. Row 0 is the heading. */
enum {
    LABEL_COLUMN = MOST_MEASURES,
    MISHAP_COLUMN
};

static Text cell_at(const StudyOutcome *outcome, size_t row, size_t column)
{
    Text cell = {0};
    if (row == 0)
        text_printf(&cell, "%s",
                    column == LABEL_COLUMN    ? ""
                    : column == MISHAP_COLUMN ? "Runs"
                                              : outcome->measures.list[column].label);
    else if (column == LABEL_COLUMN)
        study_label(outcome->study, row - 1, 0, &cell);
    else if (column == MISHAP_COLUMN)
        summary_write_mishaps(&cell, &outcome->points[row - 1]);
    else
        summary_write_estimate(&cell, outcome, row - 1, column);
    return cell;
}

static int column_width(const StudyOutcome *outcome, size_t column)
{
    int width = 0;
    for (size_t row = 0; row <= outcome->study->point_count; row++) {
        Text cell = cell_at(outcome, row, column);
        width = (int)fmin(fmax(width, width_of(&cell)), WIDEST_LABEL);
        text_free(&cell);
    }
    return width;
}

static void write_rows(Text *text, const StudyOutcome *outcome)
{
    size_t columns[MISHAP_COLUMN + 1] = {LABEL_COLUMN}, count = 1;
    for (size_t measure = 0; measure < outcome->measures.count; measure++)
        if (outcome->measures.list[measure].is_shown)
            columns[count++] = measure;
    if (outcome->cut_off_runs || outcome->burst_runs)
        columns[count++] = MISHAP_COLUMN;
    for (size_t row = 0; row <= outcome->study->point_count; row++) {
        for (size_t i = 0; i < count; i++) {
            Text cell = cell_at(outcome, row, columns[i]);
            text_printf(text, "  ");
            write_cell(text, &cell, i + 1 < count ? column_width(outcome, columns[i]) : 0);
        }
        text_printf(text, "\n");
    }
}

void summary_write_table(Text *text, const StudyOutcome *outcome)
{
    const Study *study = outcome->study;
    bool has_rows = false;
    for (size_t i = 0; i < outcome->measures.count && study->point_count <= MOST_ROWS; i++)
        has_rows |= outcome->measures.list[i].is_shown;
    Text title = {0};
    text_printf(&title, "%s", study->title);
    write_cell(text, &title, 0);
    text_printf(text, has_rows ? "\n" : ": %zu point%s, in points.csv\n", study->point_count,
                plural(study->point_count));
    if (has_rows)
        write_rows(text, outcome);
    text_printf(text, "\n");
}
