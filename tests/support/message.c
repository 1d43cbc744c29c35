#include "support/message.h"

#include <string.h>

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("expected: %s\n", part);
    print_error("in: %s\n", text ? text : "(null)");
    _fail(file, line);
}
