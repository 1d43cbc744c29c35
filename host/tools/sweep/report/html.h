/* Pieces of a page that needs no other file. */
#ifndef SHOAL_REPORT_HTML_H
#define SHOAL_REPORT_HTML_H

#include "base/text.h"

void html_escape(Text *html, const char *raw);
/* `<tag>text</tag>`. */
void html_write_element(Text *html, const char *tag, const char *raw);
void html_write_image(Text *html, const Text *svg, const char *description);
/* With links to its files, which are in the "plots" of `folder`. */
void html_write_figure(Text *html, const Text *svg, const char *folder, const char *name);

#endif
