#include "io/text/csv_row.h"

#include <string.h>

#include "base/error.h"

#define NO_BREAK_SPACE "\u00a0"

static size_t blank_length(const char *c, char separator)
{
    if (strncmp(c, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        return strlen(NO_BREAK_SPACE);
    return *c == ' ' || (*c == '\t' && separator != '\t');
}

static const char *skip_blanks(const char *c, char separator)
{
    for (size_t length; (length = blank_length(c, separator)) > 0;)
        c += length;
    return c;
}

static bool ends_field(const char *c, char separator)
{
    return !*c || *c == '\n' || *c == separator || (separator == ' ' && *c == '\t');
}

/* NULL if the quote is never closed. */
static const char *take_quoted(Text *storage, const char *c)
{
    for (c++; *c && !(c[0] == '"' && c[1] != '"'); c += *c == '"' ? 2 : 1)
        text_append(storage, c, 1);
    return *c ? c + 1 : NULL;
}

static const char *take_field(Text *storage, const char *c, char separator)
{
    if (*c == '"' && !(c = take_quoted(storage, c)))
        return NULL;
    const char *start = c, *end = c;
    while (!ends_field(c, separator)) {
        const size_t blank = blank_length(c, separator);
        c += blank ? blank : 1;
        end = blank ? end : c;
    }
    text_append(storage, start, (size_t)(end - start));
    text_append(storage, "", 1);
    return c;
}

const char *csv_row_read(CsvRow *row, const char *text, char separator, ShoalError *error)
{
    row->storage.length = row->count = 0;
    for (size_t taken = 1;; taken++, text++) {
        const size_t start = row->storage.length;
        if (!(text = take_field(&row->storage, skip_blanks(text, separator), separator))) {
            error_set(error, SHOAL_BAD_INPUT, "a field has no closing quote");
            return NULL;
        }
        if (row->storage.length > start + 1)
            row->count = taken;
        if (!*text || *text == '\n')
            break;
    }
    if (!text_check(&row->storage, error) ||
        !(row->count <= CSV_MAX_FIELDS ||
          BAD_INPUT(error, "more than the limit of %d columns", CSV_MAX_FIELDS)))
        return NULL;
    const char *field = row->storage.data;
    for (size_t i = 0; i < row->count; i++, field += strlen(field) + 1)
        row->fields[i] = field;
    return text + (*text == '\n');
}
