#include "base/encoding.h"

#include <stdint.h>
#include <string.h>

#include "base/error.h"

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATES_END = 0xe000,
    REPLACEMENT_CHARACTER = 0xfffd,
    LAST_CODE_POINT = 0x10ffff
};

static bool is_surrogate(uint32_t code)
{
    return code >= HIGH_SURROGATE && code < SURROGATES_END;
}

static size_t utf8_length(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static void append_code_point(Text *text, uint32_t code)
{
    static const uint32_t lead_bits[] = {0x00, 0xc0, 0xe0, 0xf0};
    const size_t length = utf8_length(code);
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(lead_bits[length - 1] | code);
    text_append(text, bytes, length);
}

/* The length of the well-formed UTF-8 character at `bytes`, or 0. */
static size_t measure_character(const uint8_t *bytes, size_t available)
{
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    return utf8_length(code) == length && code <= LAST_CODE_POINT && !is_surrogate(code) ? length
                                                                                         : 0;
}

void encoding_append_utf8(Text *text, const char *bytes, size_t size)
{
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        const size_t length = measure_character((const uint8_t *)bytes + at, size - at);
        if (length > 0) {
            at += length;
            continue;
        }
        text_append(text, bytes + copied, at - copied);
        append_code_point(text, (uint8_t)bytes[at]);
        copied = ++at;
    }
    text_append(text, bytes + copied, size - copied);
}

static uint32_t read_utf16_unit(const uint8_t *bytes, bool is_big_endian)
{
    return (uint32_t)(is_big_endian ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0]);
}

static void append_utf16(Text *text, const uint8_t *bytes, size_t size, bool is_big_endian)
{
    for (size_t at = 0; at + 2 <= size; at += 2) {
        uint32_t code = read_utf16_unit(bytes + at, is_big_endian);
        const uint32_t next = at + 4 <= size ? read_utf16_unit(bytes + at + 2, is_big_endian) : 0;
        if (is_surrogate(code) && code < LOW_SURROGATE && is_surrogate(next) &&
            next >= LOW_SURROGATE) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
            at += 2;
        }
        append_code_point(text, is_surrogate(code) ? REPLACEMENT_CHARACTER : code);
    }
    if (size % 2)
        append_code_point(text, REPLACEMENT_CHARACTER);
}

/* Our formats start with ASCII, so even UTF-16 with no byte-order mark shows in two bytes. */
static void append_any_encoding(Text *text, const char *bytes, size_t size)
{
    const uint8_t *start = (const uint8_t *)bytes;
    if (size >= 2 && ((start[0] == 0xff && start[1] == 0xfe) || start[1] == 0))
        append_utf16(text, start, size, false);
    else if (size >= 2 && ((start[0] == 0xfe && start[1] == 0xff) || start[0] == 0))
        append_utf16(text, start, size, true);
    else
        encoding_append_utf8(text, bytes, size);
}

/* "\r\r\n" is one line end too: it is what writing "\r\n" in text mode gives on Windows. */
static void tidy_in_place(Text *text)
{
    static const char byte_order_mark[] = "\ufeff";
    const size_t mark_length = sizeof byte_order_mark - 1;
    const char *from = text->data, *end = text->data + text->length;
    if (strncmp(from, byte_order_mark, mark_length) == 0)
        from += mark_length;
    for (text->length = 0; from < end; from++) {
        const bool is_return = from[0] == '\r';
        if (!is_return || !(from[1] == '\n' || (from[1] == '\r' && from[2] == '\n')))
            text->data[text->length++] = (char)(is_return ? '\n' : *from);
    }
    text->data[text->length] = '\0';
}

static bool check_not_binary(const Text *text, const char *name, ShoalError *error)
{
    size_t line = 1;
    for (size_t i = 0; i < text->length; i++) {
        const uint8_t byte = (uint8_t)text->data[i];
        if (byte == '\n')
            line++;
        else if (byte < ' ' && byte != '\t' && byte != '\f')
            return BAD_INPUT(error, "%s:%zu: not a text file: it holds the byte 0x%02x", name, line,
                             byte);
    }
    return true;
}

char *encoding_decode(const char *bytes, size_t size, const char *name, ShoalError *error)
{
    Text text = {0};
    append_any_encoding(&text, bytes, size);
    if (text_check(&text, error)) {
        tidy_in_place(&text);
        if (check_not_binary(&text, name, error))
            return text.data;
    }
    text_free(&text);
    return NULL;
}
