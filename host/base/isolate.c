#define _GNU_SOURCE /* NOLINT: for files in memory, and for where the library is. */
#include "base/isolate.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

#ifndef MFD_EXEC /* From Linux 6.3, which may take a file without it for mere data. */
#define MFD_EXEC 0x10u
#endif

enum {
    NOT_LOADED = 127 /* The dynamic loader's exit code. */
};

static bool write_all(int file, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = write(file, (const char *)data + done, size - done);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

/* It is never a standard stream, which a host may have closed. -1 sets errno. */
static int file_in_memory(const void *data, size_t size, unsigned flags)
{
    int first = memfd_create("shoal-isolated", MFD_CLOEXEC | flags);
    if (first < 0 && errno == EINVAL)
        first = memfd_create("shoal-isolated", MFD_CLOEXEC);
    if (first < 0)
        return -1;
    const int file =
        write_all(first, data, size) ? fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    const int cause = errno;
    close(first);
    errno = cause;
    return file;
}

/* Some kernels run no file that is open for writing. */
static int executable_in_memory(IsolatedProgram program)
{
    const int written = file_in_memory(program.bytes, program.size, MFD_EXEC);
    if (written < 0)
        return -1;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", written);
    const int reopened = open(path, O_RDONLY | O_CLOEXEC);
    const int file = reopened < 0 ? -1 : dup3(reopened, written, O_CLOEXEC), cause = errno;
    close(reopened);
    if (file < 0)
        close(written);
    errno = cause;
    return file;
}

static int folder_length(const char *path)
{
    return strrchr(path, '/') ? (int)(strrchr(path, '/') - path) : 0;
}

/* Of the shared library or the program that this code is in. */
static const char *own_file(const char *program)
{
    static const char mark;
    Dl_info unused;
    const struct link_map *map = NULL;
    return dladdr1(&mark, &unused, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name ? map->l_name
                                                                                   : program;
}

/* The host may block or ignore the signal that ends a hang. Gives 0, or the number of the error. */
static int spawn(char *const *words, int image, int exchange, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, limits;
    sigemptyset(&none);
    sigemptyset(&limits);
    sigaddset(&limits, SIGXCPU);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &limits);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const bool is_ready =
        !posix_spawn_file_actions_adddup2(&actions, image, image) &&
        !posix_spawn_file_actions_adddup2(&actions, exchange, STDIN_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) &&
        !posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int code =
        is_ready ? posix_spawn(child, words[0], &actions, &attributes, words, environ) : ENOMEM;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* A bundle on an old system is started by its own loader, and so must the job be. */
static int run_to_end(const char *job, int image, int exchange, int *status)
{
    char host[PATH_MAX] = "", path[32];
    if (readlink("/proc/self/exe", host, sizeof host - 1) < 0)
        return errno;
    const bool is_loader = strncmp(host + folder_length(host), "/ld-", 4) == 0;
    const char *searched = getenv("LD_LIBRARY_PATH"), *library = own_file(host);
    Text folder = {0}, libraries = {0};
    snprintf(path, sizeof path, "/proc/self/fd/%d", image);
    text_printf(&folder, "%.*s/.", folder_length(library), library);
    text_printf(&libraries, "%.*s%s%s", folder_length(host), host, searched && *searched ? ":" : "",
                searched ? searched : "");
    char *const words[] = {host, "--library-path", libraries.data, path, (char *)job, folder.data,
                           NULL};
    pid_t child = 0;
    const int code = folder.failed || libraries.failed
                         ? ENOMEM
                         : spawn(words + (is_loader ? 0 : 3), image, exchange, &child);
    while (code == 0 && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    text_free(&folder);
    text_free(&libraries);
    return code;
}

static bool read_answer(int exchange, size_t start, Verdict *verdict, Text *output)
{
    if (pread(exchange, verdict, sizeof *verdict, (off_t)start) != sizeof *verdict)
        return false;
    char chunk[1 << 14];
    start += sizeof *verdict;
    for (size_t done = 0, size; done < verdict->length; done += size) {
        size = verdict->length - done < sizeof chunk ? verdict->length - done : sizeof chunk;
        if (pread(exchange, chunk, size, (off_t)(start + done)) != (ssize_t)size)
            return false;
        text_append(output, chunk, size);
    }
    return true;
}

static bool explain_death(const char *who, int status, ShoalError *error)
{
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)
        return FAILURE(error, "%s was interrupted", who);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_LOADED)
        return FAILURE(error, "cannot start %s: a library that it needs did not load", who);
    return BAD_INPUT(error, "%s %s, so the file is likely damaged; export it again", who,
                     signal == SIGXCPU ? "made no headway" : "crashed");
}

bool isolate_run(IsolatedProgram program, const char *job, const Text *request, const char *who,
                 Text *output, ShoalError *error)
{
    if (!text_check(request, error))
        return false;
    const int image = executable_in_memory(program);
    const int exchange = image < 0 ? -1 : file_in_memory(request->data, request->length, 0);
    int status = 0;
    const int code = exchange < 0 ? errno : run_to_end(job, image, exchange, &status);
    Verdict verdict;
    const bool has_answer = code == 0 && read_answer(exchange, request->length, &verdict, output);
    close(exchange);
    close(image);
    if (code != 0)
        return FAILURE(
            error, "cannot start %s: %s; it needs /proc, and leave to run a program from memory",
            who, strerror(code));
    if (!has_answer)
        return explain_death(who, status, error);
    if (!verdict.ok)
        error_set(error, verdict.error.status, "%.1000s", verdict.error.message);
    return verdict.ok && text_check(output, error);
}
