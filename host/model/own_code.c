#include "model/own_code.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/error.h"
#include "base/file.h"
#include "device/source.h"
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

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* A word, a comment, a literal or else one character. */
static const char *past_token(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*')
        return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
    const char first = *at++;
    while (is_in_word(first) && is_in_word(*at))
        at++;
    if (first != '"' && first != '\'')
        return at;
    while (*at && *at != first && *at != '\n')
        at += 1 + (at[0] == '\\' && at[1]);
    return at + (*at == first);
}

static const char *past_blanks(const char *at)
{
    while (isspace((unsigned char)*at) || *at == '\\' || (*at == '/' && past_token(at) > at + 1))
        at = past_token(at);
    return at;
}

static bool is_word(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 && !is_in_word(at[strlen(word)]);
}

static bool check_text(const char *path, const char *text, ShoalError *error)
{
    size_t line = 1;
    for (const char *at = text; *at;) {
        if (is_word(at, "goto"))
            return BAD_INPUT(error, "%s:%zu: goto is not allowed; write a loop", path, line);
        if (*at == '#' && is_word(past_blanks(at + 1), "include"))
            return BAD_INPUT(error, "%s:%zu: #include is not allowed; put it all in this file",
                             path, line);
        for (const char *end = past_token(at); at < end; at++)
            line += *at == '\n';
    }
    return true;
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

void own_code_append(Text *postlude, const char *path, const char *text, const char *guard)
{
    source_begin_own_file(postlude, path);
    const char *copied = text;
    for (const char *at = text; *at; at = past_token(at)) {
        const char *condition = condition_of(at);
        if (!condition || condition < copied)
            continue;
        text_append(postlude, copied, (size_t)(condition - copied));
        text_printf(postlude, " !(%s) ? 0 : %s", guard, *past_blanks(condition) == ';' ? "1" : "");
        copied = condition;
    }
    text_printf(postlude, "%s\n", copied);
}
