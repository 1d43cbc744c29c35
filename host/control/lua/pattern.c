#include "control/lua/pattern.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_DEPTH = 200,
    WORK_PER_CHECK = 1 << 16
};

/* Places in the subject and in the pattern. `at` is NULL once they have failed to match. */
typedef struct Place {
    const char *at, *item;
} Place;

static void spend(Matcher *matcher, size_t bytes)
{
    if ((matcher->work += bytes) < WORK_PER_CHECK)
        return;
    matcher->work = 0;
    sandbox_check_clock(matcher->lua);
}

bool pattern_match_bytes(Matcher *matcher, const char *at, const char *bytes, size_t length)
{
    spend(matcher, length + 1);
    return (size_t)(matcher->subject_end - at) >= length && memcmp(at, bytes, length) == 0;
}

static int is_nul(int byte)
{
    return byte == 0;
}

/* `letter` follows a %. */
static bool is_of_class(unsigned char byte, unsigned char letter)
{
    static int (*const classes[128])(int) = {
        ['a'] = isalpha, ['c'] = iscntrl,  ['d'] = isdigit, ['g'] = isgraph,
        ['l'] = islower, ['p'] = ispunct,  ['s'] = isspace, ['u'] = isupper,
        ['w'] = isalnum, ['x'] = isxdigit, ['z'] = is_nul};
    const bool is_negated = letter >= 'A' && letter <= 'Z';
    int (*const test)(int) =
        letter < 128 ? classes[is_negated ? letter - 'A' + 'a' : letter] : NULL;
    return test ? (test(byte) != 0) != is_negated : byte == letter;
}

/* The set runs from its [ to just before `end`. */
static bool is_in_set(unsigned char byte, const char *set, const char *end)
{
    const bool is_negated = set[1] == '^';
    const unsigned char *at = (const unsigned char *)set + 1 + is_negated,
                        *bracket = (const unsigned char *)end - 1;
    while (at < bracket) {
        const bool is_class = at[0] == '%',
                   is_range = !is_class && at[1] == '-' && at + 2 < bracket;
        if (is_class ? is_of_class(byte, at[1]) : at[0] <= byte && byte <= at[is_range ? 2 : 0])
            return !is_negated;
        at += is_class ? 2 : is_range ? 3 : 1;
    }
    return is_negated;
}

/* Of an item that stands for one byte. */
static const char *end_of_item(Matcher *matcher, const char *item)
{
    const char *end = item + 1;
    if (*item == '%' && end++ == matcher->pattern_end)
        luaL_error(matcher->lua, "malformed pattern (ends with '%%')");
    if (*item != '[')
        return end;
    end += *end == '^';
    for (const char *first = end; end < matcher->pattern_end; end += *end == '%' ? 2 : 1)
        if (*end == ']' && end > first) {
            spend(matcher, (size_t)(end - item));
            return end + 1;
        }
    luaL_error(matcher->lua, "malformed pattern (missing ']')");
    return matcher->pattern_end;
}

static bool item_fits(Matcher *matcher, const char *at, const char *item, const char *end)
{
    spend(matcher, (size_t)(end - item));
    if (at == matcher->subject_end)
        return false;
    return *item == '['   ? is_in_set((unsigned char)*at, item, end)
           : *item == '%' ? is_of_class((unsigned char)*at, (unsigned char)item[1])
                          : *item == '.' || *item == *at;
}

/* %bxy */
static Place pass_balanced(Matcher *matcher, Place place)
{
    if (matcher->pattern_end - place.item < 4)
        luaL_error(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    const char open = place.item[2], close = place.item[3];
    if (place.at == matcher->subject_end || *place.at != open)
        return (Place){0};
    size_t depth = 1;
    for (const char *at = place.at + 1; at < matcher->subject_end; at++) {
        spend(matcher, 1);
        if (*at == close && --depth == 0)
            return (Place){at + 1, place.item + 4};
        depth += *at == open && open != close;
    }
    return (Place){0};
}

/* %f[set] */
static Place pass_frontier(Matcher *matcher, Place place)
{
    const char *set = place.item + 2;
    if (*set != '[')
        luaL_error(matcher->lua, "missing '[' after '%%f' in pattern");
    const char *end = end_of_item(matcher, set);
    const unsigned char before = place.at > matcher->subject ? (unsigned char)place.at[-1] : 0;
    const bool enters =
        !is_in_set(before, set, end) && is_in_set((unsigned char)*place.at, set, end);
    return (Place){enters ? place.at : NULL, end};
}

/* %1 to %9 */
static Place pass_repeated_capture(Matcher *matcher, Place place)
{
    const int index = place.item[1] - '1';
    if (index < 0 || index >= matcher->capture_count || !matcher->captures[index].end) {
        luaL_error(matcher->lua, "invalid capture index %%%d in pattern", index + 1);
        return (Place){0};
    }
    const PatternCapture *capture = &matcher->captures[index];
    const size_t length = (size_t)(capture->end - capture->start);
    const bool fits =
        !capture->is_position && pattern_match_bytes(matcher, place.at, capture->start, length);
    return (Place){fits ? place.at + length : NULL, place.item + 2};
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */

static const char *match_rest(Matcher *matcher, Place place);

static const char *open_capture(Matcher *matcher, Place place)
{
    const bool is_position = place.item[1] == ')';
    if (matcher->capture_count == PATTERN_MAX_CAPTURES) {
        luaL_error(matcher->lua, "too many captures");
        return NULL;
    }
    matcher->captures[matcher->capture_count++] =
        (PatternCapture){place.at, is_position ? place.at : NULL, is_position};
    const char *end = match_rest(matcher, (Place){place.at, place.item + 1 + is_position});
    matcher->capture_count -= !end;
    return end;
}

static const char *close_capture(Matcher *matcher, Place place)
{
    for (int i = matcher->capture_count; i-- > 0;)
        if (!matcher->captures[i].end) {
            matcher->captures[i].end = place.at;
            const char *end = match_rest(matcher, (Place){place.at, place.item + 1});
            matcher->captures[i].end = end ? place.at : NULL;
            return end;
        }
    luaL_error(matcher->lua, "invalid pattern capture");
    return NULL;
}

/* The item fits at least once, and `mark` is the *, + or - after it. */
static const char *match_repeats(Matcher *matcher, Place place, const char *mark)
{
    const char *at = place.at, *end;
    if (*mark == '-') {
        while (!(end = match_rest(matcher, (Place){at, mark + 1})) &&
               item_fits(matcher, at, place.item, mark))
            at++;
        return end;
    }
    while (item_fits(matcher, at, place.item, mark))
        at++;
    while (!(end = match_rest(matcher, (Place){at, mark + 1})) && at > place.at + (*mark == '+'))
        at--;
    return end;
}

/* Passes one item, or the whole rest where there is a choice to try. */
static Place advance(Matcher *matcher, Place place)
{
    const char *item = place.item, *done = matcher->pattern_end;
    if (*item == '(' || *item == ')')
        return (Place){(*item == '(' ? open_capture : close_capture)(matcher, place), done};
    if (*item == '$' && item + 1 == done)
        return (Place){place.at == matcher->subject_end ? place.at : NULL, done};
    if (*item == '%' && (item[1] == 'b' || item[1] == 'f'))
        return (item[1] == 'b' ? pass_balanced : pass_frontier)(matcher, place);
    if (*item == '%' && item[1] >= '0' && item[1] <= '9')
        return pass_repeated_capture(matcher, place);
    const char *mark = end_of_item(matcher, item);
    if (!item_fits(matcher, place.at, item, mark))
        return (Place){*mark == '*' || *mark == '-' || *mark == '?' ? place.at : NULL, mark + 1};
    if (*mark == '*' || *mark == '-' || *mark == '+')
        return (Place){match_repeats(matcher, place, mark), done};
    if (*mark != '?')
        return (Place){place.at + 1, mark};
    const char *end = match_rest(matcher, (Place){place.at + 1, mark + 1});
    return end ? (Place){end, done} : (Place){place.at, mark + 1};
}

static const char *match_rest(Matcher *matcher, Place place)
{
    if (++matcher->depth > MAX_DEPTH)
        luaL_error(matcher->lua, "pattern too complex");
    spend(matcher, 1);
    while (place.at && place.item < matcher->pattern_end)
        place = advance(matcher, place);
    matcher->depth--;
    return place.at;
}

/* NOLINTEND(misc-no-recursion) */

const char *pattern_match(Matcher *matcher, const char *at)
{
    matcher->capture_count = 0;
    return match_rest(matcher, (Place){at, matcher->pattern});
}
