#include "tools/viewer/render/headless.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

#include "base/error.h"

enum {
    MOST_DEVICES = 16
};

static bool try_display(EGLDisplay display, GlContext *context)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    *context = (GlContext){GL_BINDING_EGL, EGL_NO_CONTEXT, display};
    EGLConfig config;
    EGLint count = 0;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &count) && count)
        context->context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (context->context != EGL_NO_CONTEXT &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context))
        return true;
    headless_close(context);
    return false;
}

/* Drivers list their GPUs before any software renderer. */
static bool try_devices(GlContext *context)
{
    const PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list_devices || !list_devices(MOST_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if (try_display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), context))
            return true;
    return false;
}

bool headless_open(GlContext *context, ShoalError *error)
{
    *context = (GlContext){GL_BINDING_NONE, NULL, NULL};
    if ((!getenv("LIBGL_ALWAYS_SOFTWARE") && try_devices(context)) ||
        try_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), context))
        return context_load(eglGetProcAddress, error);
    return FAILURE(error, "no EGL driver offers OpenGL 3.3; install libegl-mesa0 and "
                          "libgl1-mesa-dri, which draw in software");
}

void headless_close(GlContext *context)
{
    if (context->binding == GL_BINDING_NONE)
        return;
    eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context->context != EGL_NO_CONTEXT)
        eglDestroyContext(context->display, context->context);
    eglTerminate(context->display);
    context->binding = GL_BINDING_NONE;
}
