#include "support/check.h"

#include <stdlib.h>
#include <string.h>

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line)
{
    if (getenv("SHOAL_TEST_VALUES"))
        print_message("%s:%d: %s is %.6g, allowed %.6g to %.6g\n", strrchr(file, '/') + 1, line,
                      text, value, low, high);
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, not between %.9g and %.9g\n", text, value, low, high);
    _fail(file, line);
}
