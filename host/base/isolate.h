/* Runs code that may crash, hang or eat memory in another program, which takes the harm. The
 * library holds that program's file, so there is none to install or to find. It is spawned and
 * never forked, since the host may have threads. host/isolated has its side. */
#ifndef SHOAL_BASE_ISOLATE_H
#define SHOAL_BASE_ISOLATE_H

#include "base/text.h"

/* The bytes of an executable file. */
typedef struct IsolatedProgram {
    const unsigned char *bytes;
    size_t size;
} IsolatedProgram;

/* That of host/isolated. */
extern const IsolatedProgram embedded_isolated;

/* The program's arguments are `job` and the library's folder. Its standard input is a file that
 * holds `request`, to which it appends this and then its output. */
typedef struct Verdict {
    bool ok;
    size_t length;
    ShoalError error;
} Verdict;

/* Whatever it prints is dropped. A job that dies counts as bad input, and the message starts with
 * `who`. */
bool isolate_run(IsolatedProgram program, const char *job, const Text *request, const char *who,
                 Text *output, ShoalError *error);

#endif
