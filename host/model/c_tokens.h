/* Just enough of C's tokens to find a user's loops and calls. */
#ifndef SHOAL_MODEL_C_TOKENS_H
#define SHOAL_MODEL_C_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

bool is_in_word(char c);
bool is_word(const char *at, const char *word);

/* A word, a comment, a literal or else one character. */
const char *past_token(const char *at);
const char *past_blanks(const char *at);
/* The first semicolon or closing bracket that is in no brackets of its own. */
const char *end_of_expression(const char *at);

size_t line_of_token(const char *text, const char *at);

#endif
