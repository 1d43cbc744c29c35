#include "io/text/csv.h"

#include <math.h>
#include <string.h>

void csv_append_text(Text *csv, const char *field)
{
    const bool needs_quotes = strpbrk(field, ",;\"\t\r\n") != NULL;
    if (needs_quotes)
        text_append(csv, "\"", 1);
    if (*field && strchr("=+-@\t\r", *field))
        text_append(csv, "'", 1);
    for (const char *c = field; *c; c++) {
        if (*c == '"')
            text_append(csv, c, 1);
        text_append(csv, c, 1);
    }
    if (needs_quotes)
        text_append(csv, "\"", 1);
}

void csv_append_number(Text *csv, double value)
{
    if (!isnan(value))
        text_printf(csv, "%.9g", value);
}
