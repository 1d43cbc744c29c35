/* CSV fields. The caller writes the commas and the line ends. */
#ifndef SHOAL_TEXT_CSV_H
#define SHOAL_TEXT_CSV_H

#include "base/text.h"

/* Quotes where needed, and puts an apostrophe before what a spreadsheet would run as a formula. */
void csv_append_text(Text *csv, const char *field);
/* Nine digits, which keep every bit of a 32-bit float. NaN is an empty field. */
void csv_append_number(Text *csv, double value);

#endif
