#include "model/recursion.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "model/c_tokens.h"

enum {
    MOST_DEFINITIONS = 1000
};

/* Of a function or a macro. */
typedef struct Definition {
    const char *name, *body, *end;
    bool is_macro, is_entered, is_cleared;
} Definition;

typedef struct Definitions {
    Definition each[MOST_DEFINITIONS + 1];
    size_t count;
} Definitions;

static const char *end_of_directive(const char *at)
{
    while (*at && !(at[0] == '\n' && at[-1] != '\\'))
        at = past_token(at);
    return at;
}

static const char *take_directive(const char *at, Definitions *all)
{
    const char *word = past_blanks(at + 1), *end = end_of_directive(at);
    if (is_word(word, "define")) {
        const char *name = past_blanks(past_token(word));
        if (name < end)
            all->each[all->count++] = (Definition){name, past_token(name), end, .is_macro = true};
    }
    return end;
}

/* A function is a name, brackets and then a block, outside all blocks. */
static void find_definitions(const char *at, Definitions *all)
{
    Definition function = {0};
    size_t depth = 0;
    while (*(at = past_blanks(at)) && all->count <= MOST_DEFINITIONS) {
        const char *next = *at == '#' ? take_directive(at, all) : past_token(at);
        if (*at == '{' && depth++ == 0) {
            function.body = at;
        } else if (*at == '}' && depth > 0 && --depth == 0 && function.name) {
            function.end = at;
            all->each[all->count++] = function;
            function.name = NULL;
        } else if (depth == 0 && (*at == ';' || *at == '=')) {
            function.name = NULL;
        } else if (depth == 0 && is_in_word(*at) && *past_blanks(next) == '(') {
            function.name = is_word(at, "__attribute__") ? function.name : at;
            next = end_of_expression(past_blanks(next) + 1);
        }
        at = next;
    }
}

/* The call that leads back into a function that has been entered, if there is one. */
/* NOLINTNEXTLINE(misc-no-recursion): each definition is entered once. */
static const char *find_cycle(Definitions *all, Definition *caller)
{
    caller->is_entered = true;
    for (const char *at = caller->body; at < caller->end; at = past_token(at)) {
        const size_t length = (size_t)(past_token(at) - at);
        for (size_t i = 0; is_in_word(*at) && i < all->count; i++) {
            Definition *called = &all->each[i];
            if (strncmp(at, called->name, length) != 0 || is_in_word(called->name[length]) ||
                called->is_cleared ||
                (called->is_macro ? called == caller : *past_blanks(at + length) != '('))
                continue;
            const char *call = called->is_entered ? at : find_cycle(all, called);
            if (call)
                return call;
        }
    }
    caller->is_cleared = true;
    return NULL;
}

static bool check_definitions(const char *path, const char *text, Definitions *all,
                              ShoalError *error)
{
    if (all->count > MOST_DEFINITIONS)
        return BAD_INPUT(error, "%s: a file may have %d functions and macros at most", path,
                         MOST_DEFINITIONS);
    for (Definition *each = all->each; each < all->each + all->count; each++) {
        const char *call = each->is_cleared || each->is_macro ? NULL : find_cycle(all, each);
        if (call)
            return BAD_INPUT(error,
                             "%s:%zu: %.*s comes to call itself, and OpenCL C has no recursion; "
                             "write a loop",
                             path, line_of_token(text, call), (int)(past_token(call) - call), call);
    }
    return true;
}

bool recursion_refuse(const char *path, const char *text, ShoalError *error)
{
    Definitions *all = allocate(1, sizeof *all, error);
    if (all)
        find_definitions(text, all);
    const bool ok = all && check_definitions(path, text, all, error);
    free(all);
    return ok;
}
