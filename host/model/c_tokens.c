#include "model/c_tokens.h"

#include <ctype.h>
#include <string.h>

bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

const char *past_token(const char *at)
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

const char *past_blanks(const char *at)
{
    while (isspace((unsigned char)*at) || *at == '\\' || (*at == '/' && past_token(at) > at + 1))
        at = past_token(at);
    return at;
}

bool is_word(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 && !is_in_word(at[strlen(word)]);
}

const char *end_of_expression(const char *at)
{
    for (size_t depth = 0; *at; at = past_token(at)) {
        if (depth == 0 && (*at == ';' || *at == ')'))
            break;
        depth += *at == '(';
        depth -= *at == ')';
    }
    return at;
}

size_t line_of_token(const char *text, const char *at)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}
