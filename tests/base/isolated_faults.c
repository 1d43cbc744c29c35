/* Jobs that misbehave, for test_isolate.c. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "isolated/serve.h"

#define UNUSED __attribute__((unused))

static bool echo(const void *request, Text *output, UNUSED ShoalError *error)
{
    isolated_allow(1 << 24, 1);
    puts("noise");
    fflush(stdout);
    text_printf(output, "%s", (const char *)request);
    return true;
}

static bool crash(UNUSED const void *request, Text *output, UNUSED ShoalError *error)
{
    text_printf(output, "half an answer");
    return raise(SIGSEGV) == 0;
}

static bool hang(const void *request, UNUSED Text *output, UNUSED ShoalError *error)
{
    while (*(const volatile char *)request)
        continue;
    return true;
}

/* It may have one block of 48 MiB, and not a second. */
static bool eat(UNUSED const void *request, UNUSED Text *output, ShoalError *error)
{
    static void *volatile blocks[4];
    int count = 0;
    isolated_allow(64 << 20, 1);
    while (count < 4 && (blocks[count] = malloc(48 << 20)))
        count++;
    return BAD_INPUT(error, "got %d of 4 blocks", count);
}

int main(int count, char **arguments)
{
    static const NamedJob jobs[] = {
        {"echo", echo}, {"crash", crash}, {"hang", hang}, {"eat", eat}, {NULL, NULL}};
    return isolated_serve(jobs, count, arguments);
}
