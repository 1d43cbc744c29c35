#include "support/check.h"

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, not between %.9g and %.9g\n", text, value, low, high);
    _fail(file, line);
}
