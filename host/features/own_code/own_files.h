/* The files of OpenCL C that a scene's forces and rules name, and their faults in a run. */
#ifndef SHOAL_OWN_CODE_OWN_FILES_H
#define SHOAL_OWN_CODE_OWN_FILES_H

#include "features/feature.h"

/* Of a name in OpenCL C. */
#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct OwnFile {
    const char *path, *text;
    uint32_t line;   /* Where the function that the engine calls is first named. */
    uint32_t number; /* Among those of a whole scene, once it is enlisted. */
} OwnFile;

extern const Feature own_code_feature;

/* `owner` keeps the text. `signature` is shown if the file lacks the function. */
bool own_file_read(OwnFile *file, const char *name, const char *function, const char *signature,
                   ShoalScene *owner, ShoalError *error);
/* Numbers it, and adds its text to the identity. */
bool own_file_enlist(OwnFile *file, ShoalScene *scene, ShoalError *error);

/* Defines OWN_PLACE as the place of the line that uses it, and appends the text. `guard` is the
 * first three arguments of may_turn_again, in terms of the `parameter` of that `type`. */
void own_file_append(Text *postlude, const OwnFile *file, const char *type, const char *parameter,
                     const char *guard);
/* That of its function, for a fault. */
uint32_t own_file_place(const OwnFile *file);

#endif
