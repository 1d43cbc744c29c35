/* Kernels and built-in shapes, compiled into the library so that it runs from anywhere. */
#ifndef SHOAL_BASE_EMBEDDED_H
#define SHOAL_BASE_EMBEDDED_H

typedef struct EmbeddedFile {
    const char *path; /* Below the embedded folder. */
    const char *text;
} EmbeddedFile;

/* Each is sorted by path and ends with a NULL path. */
extern const EmbeddedFile embedded_kernels[];
extern const EmbeddedFile embedded_shapes[];
extern const EmbeddedFile embedded_runtime[]; /* The part of host/control/lua that is in Lua. */
extern const EmbeddedFile embedded_outline[]; /* Of the JSON Schemas. */

#endif
