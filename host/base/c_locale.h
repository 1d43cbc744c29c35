/* Numbers are read and written with a decimal point, whatever locale the host program chose. */
#ifndef SHOAL_BASE_C_LOCALE_H
#define SHOAL_BASE_C_LOCALE_H

#include <locale.h>

/* Puts this thread alone in the "C" locale. Returns what c_locale_leave needs to undo that. */
locale_t c_locale_enter(void);
void c_locale_leave(locale_t previous);

#endif
