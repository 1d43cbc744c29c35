/* Draws lists of Instances and of Marks, into whatever is bound. */
#ifndef SHOAL_RENDER_BRUSH_H
#define SHOAL_RENDER_BRUSH_H

#include "tools/viewer/render/feed.h"
#include "tools/viewer/render/mesh.h"
#include "tools/viewer/render/shader.h"
#include "tools/viewer/render/uniforms.h"

/* Starts zeroed. */
typedef struct Brush {
    Shaders shaders;
    Meshes meshes;
    GLuint uniform_buffer, scratch_buffer;
    GLuint point_array, mark_array, empty_array;
    Uniforms uniforms; /* Of the present pass. */
} Brush;

/* A fragment shader for pieces, and its settings. */
typedef struct Paint {
    const char *fragment;
    const char *macro;
    Float4 tint;
    float outline;
} Paint;

typedef struct MarkStyle {
    Float4 tint;
    double unit_force; /* The rest are as in shaders/mark.vert and mark.frag. */
    float lift, tail_size;
} MarkStyle;

void brush_begin_pass(Brush *brush, const Uniforms *uniforms);
void brush_free(Brush *brush);

/* Those that cover only a pixel or two are drawn as points, unless they are walls. */
void brush_bodies(Brush *brush, const Feed *feed, bool walls, const Paint *paint);
void brush_fixtures(Brush *brush, const Feed *feed, Fixture fixture, const Paint *paint);
/* A cylinder or a box, as the tanks are, that fills these bounds in each. */
void brush_in_tanks(Brush *brush, const Backdrop *backdrop, Bounds bounds, const Paint *paint);
void brush_marks(Brush *brush, const Feed *feed, Channel channel, const MarkStyle *style);
/* For a program whose vertex shader takes no attributes. */
void brush_fan(const Brush *brush, int corners);

#endif
