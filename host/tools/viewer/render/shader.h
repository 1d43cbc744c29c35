/* Programs made of the files in shaders/, each compiled when it is first used. */
#ifndef SHOAL_RENDER_SHADER_H
#define SHOAL_RENDER_SHADER_H

#include "tools/viewer/render/context.h"

enum {
    MOST_SHADERS = 48
};

/* The names are static text. */
typedef struct Recipe {
    const char *vertex;
    const char *fragment;
    const char *macros[2]; /* To define; NULL for none. */
} Recipe;

/* Starts zeroed. A failure is sticky, so that a pass need not check each program. */
typedef struct Shaders {
    size_t count;
    Recipe recipes[MOST_SHADERS];
    GLuint programs[MOST_SHADERS];
    ShoalError failure;
} Shaders;

/* Makes the program current, and returns it. */
GLuint shaders_use(Shaders *shaders, Recipe recipe);
bool shaders_check(const Shaders *shaders, ShoalError *error);
void shaders_free(Shaders *shaders);

#endif
