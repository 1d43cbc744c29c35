#include "tools/sweep/report/html.h"

#include <stdint.h>
#include <string.h>

#include "base/encoding.h"

void html_escape(Text *html, const char *raw)
{
    Text text = {0};
    encoding_append_utf8(&text, raw, strlen(raw));
    for (size_t i = 0; i < text.length; i++)
        if (strchr("<>&\"'", text.data[i]))
            text_printf(html, "&#%d;", text.data[i]);
        else
            text_append(html, &text.data[i], 1);
    html->failed |= text.failed;
    text_free(&text);
}

void html_write_element(Text *html, const char *tag, const char *raw)
{
    text_printf(html, "<%s>", tag);
    html_escape(html, raw);
    text_printf(html, "</%s>\n", tag);
}

static void append_base64(Text *html, const Text *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < bytes->length; i += 3) {
        uint32_t bits = 0;
        for (size_t k = i; k < i + 3; k++)
            bits = bits << 8 | (k < bytes->length ? (unsigned char)bytes->data[k] : 0u);
        for (size_t k = 0; k < 4; k++)
            text_append(html, i + k <= bytes->length ? &digits[bits >> (18 - 6 * k) & 63] : "=", 1);
    }
    html->failed |= bytes->failed;
}

void html_write_image(Text *html, const Text *svg, const char *description)
{
    text_printf(html, "<img alt=\"");
    html_escape(html, description);
    text_printf(html, "\" src=\"data:image/svg+xml;base64,");
    append_base64(html, svg);
    text_printf(html, "\">\n");
}

void html_write_figure(Text *html, const Text *svg, const char *folder, const char *name)
{
    static const char *const files[][2] = {
        {"png", "PNG"}, {"svg", "SVG"}, {"gp", "script"}, {"dat", "data"}};
    text_printf(html, "<figure>");
    html_write_image(html, svg, name);
    text_printf(html, "<figcaption>");
    for (size_t i = 0; i < 4; i++) {
        text_printf(html, "%s<a href=\"./", i ? " · " : "");
        html_escape(html, folder);
        text_printf(html, "%splots/%s.%s\">%s</a>", *folder ? "/" : "", name, files[i][0],
                    files[i][1]);
    }
    text_printf(html, "</figcaption></figure>\n");
}
