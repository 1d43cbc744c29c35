#include "model/own_code.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/encoding.h"
#include "base/error.h"
#include "base/file.h"
#include "device/source.h"
#include "model/c_tokens.h"
#include "model/recursion.h"
#include "shoal/device.h"

enum {
    MOST_BYTES = 1 << 20
};

/* It is the process that such code can harm. */
static atomic_bool is_allowed;

void shoal_allow_opencl(bool allows)
{
    is_allowed = allows;
}

static bool check_text(const char *path, const char *text, ShoalError *error)
{
    for (const char *at = text; *at; at = past_token(at)) {
        if (is_word(at, "goto"))
            return BAD_INPUT(error, "%s:%zu: goto is not allowed; write a loop", path,
                             line_of_token(text, at));
        if (*at == '#' && is_word(past_blanks(at + 1), "include"))
            return BAD_INPUT(error, "%s:%zu: #include is not allowed; put it all in this file",
                             path, line_of_token(text, at));
    }
    return recursion_refuse(path, text, error);
}

char *own_code_read(const char *path, ShoalError *error)
{
    if (!is_allowed) {
        error_set(error, SHOAL_BAD_INPUT,
                  "%s is OpenCL C, which can do whatever a program can. If you trust it, give "
                  "--allow-opencl, or call shoal.allow_opencl() or shoal_allow_opencl(true)",
                  path);
        return NULL;
    }
    size_t size;
    char *bytes = file_read(path, MOST_BYTES, &size, error);
    char *text = bytes ? encoding_plain_lines(bytes, size, path, error) : NULL;
    free(bytes);
    if (text && check_text(path, text, error))
        return text;
    free(text);
    return NULL;
}

uint32_t own_code_find(const char *path, const char *text, const char *function,
                       const char *signature, ShoalError *error)
{
    for (const char *at = text; *at; at = past_token(at))
        if (is_word(at, function) && *past_blanks(past_token(at)) == '(')
            return (uint32_t)line_of_token(text, at);
    error_set(error, SHOAL_BAD_INPUT, "%s: has no function \"%s\"; write %s", path, function,
              signature);
    return 0;
}

/* Where the condition of the loop that starts here begins, or NULL if none does. */
static const char *condition_of(const char *at)
{
    const bool is_for = is_word(at, "for");
    if ((!is_for && !is_word(at, "while")) || *(at = past_blanks(past_token(at))) != '(')
        return NULL;
    while (is_for && *at && *at != ';')
        at = past_token(at);
    return *at ? at + 1 : NULL;
}

void own_code_append(Text *postlude, const char *path, const char *text, const char *guard,
                     const char *type, const char *parameter)
{
    text_printf(postlude,
                "extern __constant int %s __attribute__((unavailable(\"a function with a loop "
                "needs the parameter %s *%s\")));\n",
                parameter, type, parameter);
    source_begin_own_file(postlude, path);
    const char *copied = text;
    for (const char *at = text; *at; at = past_token(at)) {
        const char *condition = condition_of(at);
        if (!condition || condition < copied)
            continue;
        text_append(postlude, copied, (size_t)(condition - copied));
        copied = end_of_expression(condition);
        text_printf(postlude, " (%s) && (%s%.*s)", guard,
                    past_blanks(condition) == copied ? "1" : "", (int)(copied - condition),
                    condition);
    }
    text_printf(postlude, "%s\n", copied);
}
