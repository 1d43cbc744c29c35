/* Splits a line of a table into fields, as spreadsheets and scripts write them. */
#ifndef SHOAL_TEXT_CSV_ROW_H
#define SHOAL_TEXT_CSV_ROW_H

#include "base/text.h"

enum {
    CSV_MAX_FIELDS = 256
};

/* Starts zeroed, and can be used again and again. Free `storage` at the end. */
typedef struct CsvRow {
    const char *fields[CSV_MAX_FIELDS]; /* Without quotes, or blanks around them. */
    size_t count;                       /* Up to the last that is not empty. */
    Text storage;
} CsvRow;

/* Reads the row that starts at `text`, and returns the start of the next. A quoted field may hold
 * line ends. A `separator` of ' ' stands for any run of blanks. */
const char *csv_row_read(CsvRow *row, const char *text, char separator, ShoalError *error);

#endif
