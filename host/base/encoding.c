#include "base/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define BYTE_ORDER_MARK "\ufeff"

/* Each byte that is not UTF-8 becomes the `substitute`. With none, it stops at the first. Returns
 * how many bytes it has passed. */
static size_t append_converted(Text *text, const char *bytes, size_t size, const char *substitute)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    if ((intptr_t)converter == -1) {
        text->failed = true;
        return size;
    }
    char *from = (char *)bytes, piece[4096];
    do {
        char *to = piece;
        size_t room = sizeof piece;
        const bool is_bad =
            iconv(converter, &from, &size, &to, &room) == (size_t)-1 && errno != E2BIG;
        text_append(text, piece, sizeof piece - room);
        if (is_bad && !substitute)
            break;
        if (is_bad) {
            text_append(text, substitute, strlen(substitute));
            from++;
            size--;
        }
    } while (size > 0);
    iconv_close(converter);
    return (size_t)(from - bytes);
}

void encoding_append_utf8(Text *text, const char *bytes, size_t size)
{
    append_converted(text, bytes, size, "\ufffd");
}

static bool is_control(uint8_t byte)
{
    return byte < ' ' && byte != '\t' && byte != '\n';
}

void encoding_append_printable(Text *text, const char *bytes, size_t size)
{
    Text valid = {0};
    encoding_append_utf8(&valid, bytes, size);
    text->failed |= valid.failed;
    text_append(text, "", 0);
    for (size_t i = 0; i < valid.length; i++) {
        const uint8_t *at = (const uint8_t *)valid.data + i;
        if (at[0] == 0xc2 && at[1] < 0xa0) /* U+0080 to U+009F */
            text_printf(text, "\\x%02x", (uint8_t)valid.data[++i]);
        else if (is_control(*at) || *at == 0x7f)
            text_printf(text, "\\x%02x", *at);
        else
            text_append(text, valid.data + i, 1);
    }
    text_free(&valid);
}

/* "\r\r\n" is one line end too: it is what writing "\r\n" in text mode gives on Windows. */
static void tidy_in_place(Text *text)
{
    const char *from = text->data, *end = text->data + text->length;
    if (strncmp(from, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        from += strlen(BYTE_ORDER_MARK);
    for (text->length = 0; from < end; from++) {
        const bool is_return = from[0] == '\r';
        if (!is_return || !(from[1] == '\n' || (from[1] == '\r' && from[2] == '\n')))
            text->data[text->length++] = (char)(is_return ? '\n' : *from);
    }
    text->data[text->length] = '\0';
}

static size_t line_at(const char *text, size_t place)
{
    size_t line = 1;
    for (size_t i = 0; i < place; i++)
        line += text[i] == '\n';
    return line;
}

static bool check_not_binary(const Text *text, const char *name, ShoalError *error)
{
    for (size_t i = 0; i < text->length; i++)
        if (is_control((uint8_t)text->data[i]) && text->data[i] != '\f')
            return BAD_INPUT(error,
                             "%s:%zu: not a text file in UTF-8: it holds the byte 0x%02x, as "
                             "binary data and UTF-16 do; " ENCODING_ADVICE,
                             name, line_at(text->data, i), (uint8_t)text->data[i]);
    return true;
}

char *encoding_plain_lines(const char *bytes, size_t size, const char *name, ShoalError *error)
{
    Text text = {0};
    text_append(&text, bytes, size);
    if (text_check(&text, error)) {
        tidy_in_place(&text);
        if (check_not_binary(&text, name, error))
            return text.data;
    }
    text_free(&text);
    return NULL;
}

char *encoding_decode(const char *bytes, size_t size, const char *name, ShoalError *error)
{
    char *lines = encoding_plain_lines(bytes, size, name, error);
    if (!lines)
        return NULL;
    Text text = {0};
    const size_t valid = append_converted(&text, lines, strlen(lines), NULL);
    const bool ok =
        text_check(&text, error) &&
        (!lines[valid] || BAD_INPUT(error,
                                    "%s:%zu: the byte 0x%02x is not UTF-8, so the file is in "
                                    "another encoding, such as Latin-1; " ENCODING_ADVICE,
                                    name, line_at(lines, valid), (uint8_t)lines[valid]));
    free(lines);
    if (!ok)
        text_free(&text);
    return text.data;
}
