#include "tools/viewer/render/context.h"

#include <string.h>

#include "base/error.h"

#if defined(__APPLE__)
void *CGLGetCurrentContext(void);
void *CGLGetShareGroup(void *context);
#elif defined(_WIN32)
#include <windows.h>
#else
#include <EGL/egl.h>
#endif

bool context_load(GLADloadfunc find_function, ShoalError *error)
{
    const int version = gladLoadGL(find_function);
    return version >= GLAD_MAKE_VERSION(3, 3) ||
           FAILURE(error, "the driver has OpenGL %d.%d, and 3.3 is needed",
                   GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
}

GlContext context_current(GLADloadfunc find_function)
{
#if defined(__APPLE__)
    (void)find_function;
    return (GlContext){GL_BINDING_CGL, CGLGetShareGroup(CGLGetCurrentContext()), NULL};
#elif defined(_WIN32)
    (void)find_function;
    return (GlContext){GL_BINDING_WGL, wglGetCurrentContext(), wglGetCurrentDC()};
#else
    if (eglGetCurrentContext() != EGL_NO_CONTEXT)
        return (GlContext){GL_BINDING_EGL, eglGetCurrentContext(), eglGetCurrentDisplay()};
    typedef void *Getter(void);
    Getter *context = (Getter *)find_function("glXGetCurrentContext");
    Getter *display = (Getter *)find_function("glXGetCurrentDisplay");
    return context && display ? (GlContext){GL_BINDING_GLX, context(), display()}
                              : (GlContext){GL_BINDING_NONE, NULL, NULL};
#endif
}

const char *context_renderer(void)
{
    return (const char *)glGetString(GL_RENDERER);
}

bool context_is_software(void)
{
    const char *name = context_renderer();
    return strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "Software");
}

bool context_check(const char *doing, ShoalError *error)
{
    const GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return FAILURE(error, "OpenGL ran out of memory while %s; try a smaller picture or scene",
                       doing);
    return code == GL_NO_ERROR || FAILURE(error, "OpenGL failed while %s (0x%04x)", doing, code);
}
