/* Short texts for labels. */
#ifndef SHOAL_WINDOW_PHRASE_H
#define SHOAL_WINDOW_PHRASE_H

#include <stdint.h>

/* What does not fit is cut off. */
typedef struct Phrase {
    char text[192];
} Phrase;

Phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Three digits and an SI prefix, such as "4.12 µJ". */
Phrase phrase_quantity(double value, const char *unit);
Phrase phrase_seconds(double seconds);
/* Such as "10,115". */
Phrase phrase_count(uint64_t count);

#endif
