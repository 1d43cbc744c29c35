/* Looking into the JSON of a scene that has been read once, and so is known to be sound. Keys match
 * as they do in a file, and an absent object has no members. */
#ifndef SHOAL_EDIT_TREE_H
#define SHOAL_EDIT_TREE_H

#include <cjson/cJSON.h>

#include "base/text.h"
#include "geometry/pose.h"

cJSON *tree_member(const cJSON *object, const char *key);
/* By a path such as "looks/0/shape". */
cJSON *tree_at(const cJSON *object, const char *path);
void tree_remove(cJSON *object, const char *key);

/* In SI units, whatever unit the file gives. */
double tree_number(const cJSON *value, double fallback);
Vector tree_vector(const cJSON *value, Vector fallback);
/* From an object's "position" and "orientation". */
Pose tree_pose(const cJSON *object);

/* Without the noise of arithmetic in the last digits. NULL when out of memory. */
cJSON *tree_of_number(double number);
cJSON *tree_of_numbers(const double *numbers, size_t count);

/* As a person would lay it out. It reads back as the same tree. */
void tree_print(Text *text, const cJSON *tree);
/* On one line. */
void tree_print_flat(Text *text, const cJSON *value);

/* Rewrites the names of files, which were relative to one folder, to be relative to another. Both
 * are real paths that end with a slash. */
bool tree_move_folder(cJSON *tree, const char *from, const char *to, ShoalError *error);

#endif
