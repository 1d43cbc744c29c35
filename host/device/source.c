#include "device/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/error.h"

static const char directive[] = "#include \"";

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
