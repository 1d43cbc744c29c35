#include "tools/viewer/render/canvas.h"

#include "base/error.h"

static GLuint attach(GLenum attachment, GLenum format, CanvasFormat whole)
{
    const bool is_depth = attachment == GL_DEPTH_ATTACHMENT;
    const GLenum target = whole.samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (whole.samples) {
        glTexImage2DMultisample(target, whole.samples, format, whole.size.width, whole.size.height,
                                GL_TRUE);
    } else {
        const GLenum layout = is_depth                ? GL_DEPTH_COMPONENT
                              : format == GL_RGBA32UI ? GL_RGBA_INTEGER
                                                      : GL_RGBA;
        glTexImage2D(target, 0, (GLint)format, whole.size.width, whole.size.height, 0, layout,
                     GL_UNSIGNED_INT, NULL);
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTexParameteri(target, GL_TEXTURE_COMPARE_MODE,
                        is_depth ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, target, texture, 0);
    return texture;
}

static bool make(Canvas *canvas, CanvasFormat format, ShoalError *error)
{
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    canvas_free(canvas);
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    for (int i = 0; i < format.colour_count && i < 2; i++)
        canvas->colours[i] = attach(attachments[i], format.colour, format);
    if (format.has_depth)
        canvas->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, format);
    glDrawBuffers(format.colour_count, attachments);
    glReadBuffer(format.colour_count ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAILURE(error, "OpenGL cannot make a picture of %d by %d pixels; try a smaller one",
                       format.size.width, format.size.height);
    canvas->format = format;
    return true;
}

bool canvas_enter(Canvas *canvas, CanvasFormat format, ShoalError *error)
{
    const CanvasFormat *own = &canvas->format;
    const bool fits = own->size.width == format.size.width &&
                      own->size.height == format.size.height && own->colour == format.colour &&
                      own->has_depth == format.has_depth && own->samples == format.samples;
    if (!fits && !make(canvas, format, error))
        return false;
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glViewport(0, 0, format.size.width, format.size.height);
    return true;
}

void canvas_free(Canvas *canvas)
{
    if (canvas->framebuffer) {
        glDeleteFramebuffers(1, &canvas->framebuffer);
        glDeleteTextures(2, canvas->colours);
        glDeleteTextures(1, &canvas->depth);
    }
    *canvas = (Canvas){0};
}

void canvas_copy(const Canvas *canvas, GLuint framebuffer, int x, int y)
{
    const PixelSize size = canvas->format.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, size.width, size.height, x, y, x + size.width, y + size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

bool canvas_read(const Canvas *canvas, uint8_t *pixels, ShoalError *error)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, canvas->format.size.width, canvas->format.size.height, GL_RGB,
                 GL_UNSIGNED_BYTE, pixels);
    return context_check("reading the picture", error);
}
