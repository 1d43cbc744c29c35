/* Loads what the operand of `shoal view` names, with the flags and keys that belong to it. */
#ifndef SHOAL_WINDOW_SUBJECT_INPUT_H
#define SHOAL_WINDOW_SUBJECT_INPUT_H

#include "tools/cli/arguments.h"
#include "tools/viewer/playback/subject.h"

/* The caller frees the scene and the shapes, even after a failure. It needs no device. */
bool subject_input_read(Subject *subject, const Arguments *arguments, ShoalError *error);

#endif
