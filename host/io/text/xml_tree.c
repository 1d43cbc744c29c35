#include "io/text/xml_tree.h"

#include <errno.h>
#include <expat.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/text.h"

typedef struct Builder {
    XML_Parser parser;
    const char *file;
    XmlElement *root, *open;
    size_t depth, count, stray_bytes;
    unsigned long skipped_lines;
    ShoalError *error;
    bool has_failed;
    char encoding[48]; /* As declared, if Expat lacks it. */
    bool is_multibyte;
} Builder;

static unsigned long current_line(const Builder *builder)
{
    return builder->skipped_lines + XML_GetCurrentLineNumber(builder->parser);
}

static void stop(Builder *builder)
{
    builder->has_failed = true;
    XML_StopParser(builder->parser, XML_FALSE);
}

static const char *copy_string(char **room, const char *string)
{
    const char *copy = *room;
    *room = stpcpy(*room, string) + 1;
    return copy;
}

/* One block holds it and its strings. */
static XmlElement *create_element(const char *tag, const char **attributes, ShoalError *error)
{
    size_t count = 0, bytes = strlen(tag) + 1;
    while (attributes[count])
        bytes += strlen(attributes[count++]) + 1;
    XmlElement *element =
        allocate(1, sizeof *element + (count + 1) * sizeof(char *) + bytes, error);
    if (!element)
        return NULL;
    char *room = (char *)(element->attributes + count + 1);
    element->tag = copy_string(&room, tag);
    for (size_t i = 0; i < count; i++)
        element->attributes[i] = copy_string(&room, attributes[i]);
    return element;
}

static void open_element(void *context, const char *tag, const char **attributes)
{
    Builder *builder = context;
    XmlElement *parent = builder->open, *element = NULL;
    if (++builder->depth > XML_MAX_DEPTH || ++builder->count > XML_MAX_ELEMENTS)
        (void)BAD_INPUT(builder->error,
                        "has over %d elements, or over %d inside each other; simplify it",
                        XML_MAX_ELEMENTS, XML_MAX_DEPTH);
    else
        element = create_element(tag, attributes, builder->error);
    if (!element) {
        stop(builder);
        return;
    }
    element->file = builder->file;
    element->line = current_line(builder);
    element->parent = parent;
    *(!parent              ? &builder->root
      : parent->last_child ? &parent->last_child->next
                           : &parent->first_child) = element;
    if (parent)
        parent->last_child = element;
    builder->open = element;
}

static void close_element(void *context, const char *tag)
{
    (void)tag;
    Builder *builder = context;
    if (builder->has_failed)
        return;
    builder->open = builder->open->parent;
    builder->depth--;
}

static void read_text(void *context, const char *text, int length)
{
    Builder *builder = context;
    if (!builder->open)
        return;
    char *kept = builder->open->text;
    size_t count = strlen(kept);
    for (int i = 0; i < length && count + 1 < sizeof builder->open->text; i++)
        if (!strchr(" \t\n", text[i]))
            kept[count++] = text[i];
        else if (count > 0 && kept[count - 1] != ' ')
            kept[count++] = ' ';
}

/* Python writes an encoding's name as it was given, such as "utf8", and Expat knows one spelling.
 */
static const char *standard_spelling(const char *name)
{
    if (choice_matches(name, "UTF-8") || choice_matches(name, "UTF-8-sig"))
        return "UTF-8";
    return choice_matches(name, "UTF-16") ? "UTF-16" : NULL;
}

/* Expat asks what each byte means in a declared encoding that it lacks, such as Windows-1252. */
static int describe_encoding(void *context, const char *name, XML_Encoding *encoding)
{
    Builder *builder = context;
    snprintf(builder->encoding, sizeof builder->encoding, "%s", name);
    if (standard_spelling(name))
        return XML_STATUS_ERROR;
    iconv_t converter = iconv_open("WCHAR_T", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (int byte = 0; byte < 256; byte++) {
        wchar_t code = -1;
        char letter = (char)byte, *from = &letter, *to = (char *)&code;
        size_t room = sizeof code;
        builder->is_multibyte |=
            iconv(converter, &from, &(size_t){1}, &to, &room) == (size_t)-1 && errno == EINVAL;
        iconv(converter, NULL, NULL, &to, &room); /* Some hold a letter back for its accent. */
        encoding->map[byte] = (int)code;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static void open_doctype(void *context, const char *name, const char *system, const char *public_id,
                         int has_subset)
{
    (void)name, (void)system, (void)public_id;
    Builder *builder = context;
    if (!has_subset)
        return;
    (void)BAD_INPUT(builder->error,
                    "entities are not read; write their text out, and remove the <!DOCTYPE>");
    stop(builder);
}

/* ROS takes comments that XML forbids: before the declaration, and with "--" inside. */
static void blank_comments(char *text)
{
    for (char *at = text, *end; (at = strstr(at, "<!"));) {
        const bool is_comment = strncmp(at, "<!--", 4) == 0;
        end = is_comment ? strstr(at + 4, "-->")
                         : strstr(at, strncmp(at, "<![", 3) == 0 ? "]]>" : ">");
        if (!end)
            return;
        for (; is_comment && at < end + 3; at++)
            if (*at != '\r' && *at != '\n')
                *at = ' ';
        at = end;
    }
}

/* ROS reads a file as a C string, and only up to the end of its root. */
static bool forgive_stray_end(Builder *builder, const char *text, size_t size)
{
    const XML_Index at = XML_GetCurrentByteIndex(builder->parser);
    if (!builder->root || builder->open || at < 0 || (size_t)at >= size || strchr(text + at, '<'))
        return false;
    builder->stray_bytes = size - (size_t)at;
    return true;
}

static void explain_failure(const Builder *builder, const char *text, size_t size)
{
    const enum XML_Error code = XML_GetErrorCode(builder->parser);
    const XML_Index at = XML_GetCurrentByteIndex(builder->parser);
    const bool is_at_letter = at >= 0 && (size_t)at < size && (uint8_t)text[at] >= 0x80;
    const char *advice = "";
    if (code == XML_ERROR_INVALID_TOKEN)
        advice = "; look for a stray & or <, or a letter that is not in the file's declared "
                 "encoding, which by default is UTF-8";
    else if (code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING)
        advice = "; save it as UTF-8, and declare encoding=\"UTF-8\"";
    if (builder->is_multibyte && (is_at_letter || code == XML_ERROR_UNKNOWN_ENCODING))
        (void)BAD_INPUT(builder->error,
                        "is in %s, and of the encodings with several bytes to a letter only UTF-8 "
                        "and UTF-16 are read; convert it with \"iconv -f %s -t UTF-8\", and "
                        "declare encoding=\"UTF-8\"",
                        builder->encoding, builder->encoding);
    else if (code == XML_ERROR_NO_ELEMENTS && builder->open)
        (void)BAD_INPUT(builder->error, "is not valid XML: it ends before </%.40s>",
                        builder->open->tag);
    else
        (void)BAD_INPUT(builder->error, "is not valid XML: %s%s", XML_ErrorString(code), advice);
}

static bool parse(Builder *builder, const char *text, size_t size)
{
    XML_SetUserData(builder->parser, builder);
    XML_SetElementHandler(builder->parser, open_element, close_element);
    XML_SetCharacterDataHandler(builder->parser, read_text);
    XML_SetUnknownEncodingHandler(builder->parser, describe_encoding, builder);
    XML_SetStartDoctypeDeclHandler(builder->parser, open_doctype);
    return XML_Parse(builder->parser, text, (int)size, XML_TRUE) == XML_STATUS_OK;
}

static bool build(Builder *builder, char *text, size_t size)
{
    blank_comments(text);
    /* Pasted files often have blank lines before the declaration, which XML forbids. */
    size_t blank = strncmp(text, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    blank += strspn(text + blank, " \t\r\n");
    for (; blank > 0; blank--, size--)
        builder->skipped_lines += *text++ == '\n';
    bool ok = parse(builder, text, size);
    const char *spelling = standard_spelling(builder->encoding);
    if (!ok && spelling && XML_ParserReset(builder->parser, spelling))
        ok = parse(builder, text, size);
    if (ok || (!builder->has_failed && forgive_stray_end(builder, text, size)))
        return true;
    if (!builder->has_failed)
        explain_failure(builder, text, size);
    error_prefix(builder->error, "%s:%lu", builder->file, current_line(builder));
    return false;
}

XmlElement *xml_parse(const char *bytes, size_t size, const char *file, size_t *stray_bytes,
                      ShoalError *error)
{
    Text text = {0};
    text_append(&text, bytes, size);
    Builder builder = {.parser = XML_ParserCreate(NULL), .file = file, .error = error};
    const bool ok = text_check(&text, error) &&
                    (builder.parser || FAILURE(error, "out of memory for reading %s", file)) &&
                    build(&builder, text.data, size);
    XML_ParserFree(builder.parser);
    text_free(&text);
    *stray_bytes = builder.stray_bytes;
    if (!ok)
        xml_free(builder.root);
    return ok ? builder.root : NULL;
}

void xml_free(XmlElement *root)
{
    for (XmlElement *element = root, *next; element; element = next) {
        next = element->first_child;
        element->first_child = NULL;
        if (!next) {
            next = element->next ? element->next : element->parent;
            free(element);
        }
    }
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (size_t i = 0; element && element->attributes[i]; i += 2)
        if (strcmp(element->attributes[i], name) == 0)
            return element->attributes[i + 1];
    return NULL;
}

static const XmlElement *first_with(const XmlElement *element, const char *tag)
{
    while (element && strcmp(element->tag, tag) != 0)
        element = element->next;
    return element;
}

const XmlElement *xml_child(const XmlElement *element, const char *tag)
{
    return element ? first_with(element->first_child, tag) : NULL;
}

const XmlElement *xml_next(const XmlElement *element)
{
    return first_with(element->next, element->tag);
}

const XmlElement *xml_following(const XmlElement *element)
{
    if (element->first_child)
        return element->first_child;
    while (element && !element->next)
        element = element->parent;
    return element ? element->next : NULL;
}

void xml_locate_error(const XmlElement *element, ShoalError *error)
{
    const XmlElement *owner = element;
    while (owner->parent && owner->parent->parent)
        owner = owner->parent;
    if (owner->parent && xml_attribute(owner, "name"))
        error_prefix(error, "%.40s \"%.100s\"", owner->tag, xml_attribute(owner, "name"));
    error_prefix(error, "%s:%lu", element->file, element->line);
}
