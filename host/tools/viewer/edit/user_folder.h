/* The user's own folders, and what is in a folder. */
#ifndef SHOAL_EDIT_USER_FOLDER_H
#define SHOAL_EDIT_USER_FOLDER_H

#include <limits.h>

#include "base/array.h"

typedef enum UserFolder {
    FOLDER_PALETTE,
    FOLDER_AUTOSAVES
} UserFolder;

typedef struct FileName {
    char text[NAME_MAX + 2];
} FileName;

typedef ARRAY_OF(FileName) FileNames;

/* With its last slash. It may not exist yet. */
bool user_folder(UserFolder which, char path[PATH_MAX], ShoalError *error);

/* Adds a FileName for each file with that ending, in order, and none that is hidden. With an ending
 * of NULL it lists all, and the folders too, each with a slash. */
void folder_list(const char *folder, const char *ending, FileNames *names);

#endif
