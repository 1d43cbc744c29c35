#include "isolated/serve.h"

#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"

#define ORIGIN "$ORIGIN"

static const char *origin;

static void add_to_limit(int resource, rlim_t amount, bool from_zero)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || (!from_zero && limit.rlim_cur == RLIM_INFINITY))
        return;
    amount += from_zero ? 0 : limit.rlim_cur;
    limit.rlim_cur = amount < limit.rlim_max ? amount : limit.rlim_max;
    setrlimit(resource, &limit);
}

void isolated_allow(size_t bytes, unsigned cpu_seconds)
{
    add_to_limit(RLIMIT_AS, bytes, false);
    add_to_limit(RLIMIT_CPU, cpu_seconds, false);
}

void *isolated_load(const char *path)
{
    char whole[PATH_MAX];
    const bool is_relative = strncmp(path, ORIGIN, strlen(ORIGIN)) == 0;
    snprintf(whole, sizeof whole, "%s%s", is_relative ? origin : "",
             path + (is_relative ? strlen(ORIGIN) : 0));
    return dlopen(whole, RTLD_LAZY);
}

static void confine(void)
{
    add_to_limit(RLIMIT_CORE, 0, true);
    add_to_limit(RLIMIT_CPU, 1, true);
    char pages[32] = "";
    if (file_read_start("/proc/self/statm", pages, sizeof pages - 1, NULL))
        add_to_limit(RLIMIT_AS, strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE), true);
}

int isolated_serve(const NamedJob *jobs, int count, char **arguments)
{
    while (count == 3 && jobs->name && strcmp(jobs->name, arguments[1]) != 0)
        jobs++;
    const off_t size = lseek(STDIN_FILENO, 0, SEEK_END);
    const void *request = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    FILE *answer = fdopen(STDIN_FILENO, "a");
    if (count != 3 || !jobs->name || request == MAP_FAILED || !answer)
        return EXIT_FAILURE;
    origin = arguments[2];
    confine();
    Text output = {0};
    Verdict verdict = {0};
    verdict.ok = jobs->run(request, &output, &verdict.error) && text_check(&output, &verdict.error);
    verdict.length = verdict.ok ? output.length : 0;
    /* The job may have left no memory for a buffer. */
    setvbuf(answer, NULL, _IONBF, 0);
    if (fwrite(&verdict, sizeof verdict, 1, answer) == 1 && verdict.length > 0)
        fwrite(output.data, 1, verdict.length, answer);
    /* A library's own exit handlers could yet hang. */
    return raise(SIGKILL);
}
