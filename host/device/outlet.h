/* The way from a kernel to an OpenGL buffer: shared with the device, or else mapped and copied to.
 * No OpenGL is called here, so its owner must do its part first. */
#ifndef SHOAL_DEVICE_OUTLET_H
#define SHOAL_DEVICE_OUTLET_H

#include "device/buffer.h"

typedef enum GlBinding {
    GL_BINDING_NONE,
    GL_BINDING_GLX,
    GL_BINDING_EGL,
    GL_BINDING_WGL,
    GL_BINDING_CGL
} GlBinding;

typedef struct GlContext {
    GlBinding binding;
    void *context; /* For CGL, the share group. */
    void *display; /* For WGL, the device context. */
} GlContext;

typedef struct Outlet {
    size_t size;
    Buffer shared; /* Has no handle if the buffer is mapped instead. */
    void *mapped;
    bool must_copy; /* Sharing has failed, so its owner is to unshare the buffer and map it. */
} Outlet;

/* As shoal_device_open. The device shares with `gl`, which must be current, if its driver can. */
ShoalDevice *device_open_beside_gl(const char *choice, GlContext gl, ShoalError *error);
bool device_shares_with_gl(const ShoalDevice *device);

/* The buffer must have its storage by now, and keep it until outlet_unshare. Any thread may call
 * these two while the outlet is not open. */
bool outlet_share(ShoalDevice *device, Outlet *outlet, unsigned gl_buffer, ShoalError *error);
void outlet_unshare(Outlet *outlet);

/* Gives what a kernel is to write to. OpenGL must have finished with the buffer. `staging` starts
 * zeroed, and is the caller's to free. */
bool outlet_open(ShoalDevice *device, const Outlet *outlet, Buffer *staging, Buffer *target,
                 ShoalError *error);
/* Returns once OpenGL may use the first `size` bytes. */
bool outlet_close(ShoalDevice *device, const Outlet *outlet, Buffer target, size_t size,
                  ShoalError *error);

#endif
