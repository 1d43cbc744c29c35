#include "device/source.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/embedded.h"
#include "base/error.h"

static const char directive[] = "#include \"";
static const char own_mark[] = "own file ";

static const EmbeddedFile *find_included(const char *line, ShoalError *error)
{
    const char *path = line + strlen(directive);
    const size_t length = strcspn(path, "\"\n");
    for (const EmbeddedFile *file = embedded_kernels; file->path; file++)
        if (strlen(file->path) == length && memcmp(file->path, path, length) == 0)
            return file;
    error_set(error, SHOAL_FAILURE, "no kernel file is named \"%.*s\"", (int)length, path);
    return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): each file is entered at most once. */
static bool expand(const EmbeddedFile *file, bool *is_included, Text *source, ShoalError *error)
{
    text_printf(source, "#line 1 \"%s\"\n", file->path);
    int number = 1;
    for (const char *line = file->text; *line; number++) {
        const size_t length = strcspn(line, "\n");
        if (strncmp(line, directive, strlen(directive)) == 0) {
            const EmbeddedFile *included = find_included(line, error);
            if (!included)
                return false;
            const bool is_new = !is_included[included - embedded_kernels];
            is_included[included - embedded_kernels] = true;
            if (is_new && !expand(included, is_included, source, error))
                return false;
            text_printf(source, "#line %d \"%s\"", number + 1, file->path);
        } else {
            text_append(source, line, length);
        }
        text_append(source, "\n", 1);
        line += length + (line[length] == '\n');
    }
    return true;
}

bool source_assemble(const char *text, Text *source, ShoalError *error)
{
    size_t file_count = 0;
    while (embedded_kernels[file_count].path)
        file_count++;
    bool *is_included = allocate(file_count, sizeof *is_included, error);
    const bool expanded =
        is_included && expand(&(EmbeddedFile){"program", text}, is_included, source, error);
    free(is_included);
    return expanded && text_check(source, error);
}

void source_begin_own_file(Text *text, const char *path)
{
    text_printf(text, "#line 1 \"%s", own_mark);
    for (const char *c = path; *c; c++)
        text_printf(text, strchr("\"\\?", *c) || (unsigned char)*c < ' ' ? "\\%03o" : "%c",
                    (unsigned char)*c);
    text_printf(text, "\"\n");
}

/* Drivers put the word "error" before the place, or after it. Loop guards shift the columns. */
bool source_blame_own_file(const char *log, ShoalError *error)
{
    regex_t pattern;
    regmatch_t parts[6];
    if (regcomp(&pattern,
                "error: .*own file (.*:[0-9]+):[0-9]+( <.*>)?: (.*)|"
                "own file (.*:[0-9]+):[0-9]+: error: (.*)",
                REG_EXTENDED | REG_NEWLINE) != 0)
        return false;
    const bool is_found = regexec(&pattern, log, COUNT_OF(parts), parts, 0) == 0;
    regfree(&pattern);
    if (!is_found)
        return false;
    const bool is_first = parts[1].rm_so >= 0;
    const regmatch_t place = parts[is_first ? 1 : 4], cause = parts[is_first ? 3 : 5];
    error_set(error, SHOAL_BAD_INPUT, "%.*s: %.*s", (int)(place.rm_eo - place.rm_so),
              log + place.rm_so, (int)(cause.rm_eo - cause.rm_so), log + cause.rm_so);
    return true;
}
