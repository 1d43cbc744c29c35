#include "tools/viewer/window/phrase.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

Phrase phrase(const char *format, ...)
{
    Phrase result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

Phrase phrase_quantity(double value, const char *unit)
{
    static const char *const prefixes[] = {"f", "p", "n", "µ", "m", "", "k", "M", "G"};
    /* A little over 1, so that what rounds up to 1000 takes the next prefix. */
    const double thousands = floor(log10(1.0005 * fabs(value)) / 3);
    if (!(thousands >= -5 && thousands <= 3))
        return phrase("%.3g %s", value, unit);
    return phrase("%.3g %s%s", value / pow(1000, thousands), prefixes[(int)thousands + 5], unit);
}

Phrase phrase_seconds(double seconds)
{
    if (seconds > 0 && seconds < 0.1)
        return phrase_quantity(seconds, "s");
    if (seconds < 100)
        return phrase("%.*f s", seconds < 10 ? 2 : 1, seconds);
    return phrase("%s s", phrase_count((uint64_t)round(seconds)).text);
}

Phrase phrase_count(uint64_t count)
{
    Phrase tail = {""};
    for (; count >= 1000; count /= 1000)
        tail = phrase(",%03" PRIu64 "%s", count % 1000, tail.text);
    return phrase("%" PRIu64 "%s", count, tail.text);
}
