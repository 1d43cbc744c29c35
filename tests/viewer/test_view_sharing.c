/* The path that shares buffers between OpenCL and OpenGL, on a stand-in for a driver that has
 * cl_khr_gl_sharing. The linker sends the library's calls here. The stand-in moves the bytes with
 * the real drivers, and logs each call as a letter:
 *
 *   S  OpenGL gives a buffer storage   C  OpenCL wraps it    X  OpenCL drops it
 *   G  glFinish                        A  acquire            K  a kernel
 *   R  release                         F  clFinish           M  OpenGL maps a buffer
 */
#include <CL/cl_gl.h>
#include <stdlib.h>
#include <string.h>

#include "picture.h"
#include "support/shared_device.h"
#include "tools/viewer/render/headless.h"
#include "tools/viewer/render/renderer.h"

typedef struct Driver {
    bool has_extension, refuses_context, refuses_buffer;
    char fails_at; /* The letter of a call that fails from the second frame on. */
    bool is_failing;
    cl_context_properties properties[7];
    cl_mem shared;
    GLuint gl_buffer;
    size_t size;
    bool is_released; /* And not yet waited for. */
    char log[64];
} Driver;

static ShoalError error;
static GlContext gl;
static Driver driver;
static Feed feed;

static void note(char letter)
{
    const size_t length = strlen(driver.log);
    if (length + 1 < sizeof driver.log)
        driver.log[length] = letter;
}

static bool fails(char letter)
{
    return driver.is_failing && driver.fails_at == letter;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(clGetDeviceInfo);
WRAP(clCreateContext);
WRAP(clCreateFromGLBuffer);
WRAP(clEnqueueAcquireGLObjects);
WRAP(clEnqueueReleaseGLObjects);
WRAP(clEnqueueNDRangeKernel);
WRAP(clReleaseMemObject);
WRAP(clFinish);

cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *value,
                              size_t *size)
{
    const char *names = driver.has_extension ? "cl_khr_icd cl_khr_gl_sharing" : "cl_khr_icd";
    if (what != CL_DEVICE_EXTENSIONS)
        return __real_clGetDeviceInfo(id, what, room, value, size);
    if (size)
        *size = strlen(names) + 1;
    if (value)
        memcpy(value, names, room);
    return CL_SUCCESS;
}

cl_context __wrap_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                  const cl_device_id *ids,
                                  void (*notify)(const char *, const void *, size_t, void *),
                                  void *data, cl_int *code)
{
    if (properties)
        memcpy(driver.properties, properties, sizeof driver.properties);
    return properties && driver.refuses_context
               ? NULL
               : __real_clCreateContext(NULL, count, ids, notify, data, code);
}

cl_mem __wrap_clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                                   cl_int *code)
{
    note('C');
    *code = CL_INVALID_GL_OBJECT;
    if (driver.refuses_buffer)
        return NULL;
    GLint size;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    driver.gl_buffer = buffer;
    driver.size = (size_t)size;
    return driver.shared = clCreateBuffer(context, flags, driver.size, NULL, code);
}

cl_int __wrap_clEnqueueAcquireGLObjects(UNUSED cl_command_queue queue, cl_uint count,
                                        const cl_mem *objects, UNUSED cl_uint waits,
                                        UNUSED const cl_event *events, UNUSED cl_event *event)
{
    note('A');
    if (fails('A'))
        return CL_INVALID_GL_OBJECT;
    return count == 1 && objects[0] == driver.shared ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int __wrap_clEnqueueReleaseGLObjects(UNUSED cl_command_queue queue, cl_uint count,
                                        const cl_mem *objects, UNUSED cl_uint waits,
                                        UNUSED const cl_event *events, UNUSED cl_event *event)
{
    note('R');
    if (fails('R'))
        return CL_INVALID_OPERATION;
    driver.is_released = true;
    return count == 1 && objects[0] == driver.shared ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint waits, const cl_event *events, cl_event *event)
{
    note('K');
    if (fails('K') && driver.shared)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits,
                                         events, event);
}

cl_int __wrap_clReleaseMemObject(cl_mem object)
{
    if (object == driver.shared) {
        note('X');
        driver.shared = NULL;
    }
    return __real_clReleaseMemObject(object);
}

/* OpenGL sees what a kernel wrote only now. */
cl_int __wrap_clFinish(cl_command_queue queue)
{
    note('F');
    if (driver.is_released) {
        void *bytes = malloc(driver.size);
        clEnqueueReadBuffer(queue, driver.shared, CL_TRUE, 0, driver.size, bytes, 0, NULL, NULL);
        glBindBuffer(GL_COPY_WRITE_BUFFER, driver.gl_buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)driver.size, bytes);
        free(bytes);
    }
    driver.is_released = false;
    return __real_clFinish(queue);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static PFNGLFINISHPROC real_finish;
static PFNGLBUFFERDATAPROC real_buffer_data;
static PFNGLMAPBUFFERRANGEPROC real_map;

static void logged_finish(void)
{
    note('G');
    real_finish();
}

static void logged_buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    GLint bound;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
    if (target == GL_ARRAY_BUFFER && (GLuint)bound == feed.channels[CHANNEL_BODIES])
        note('S');
    real_buffer_data(target, size, data, usage);
}

static void *logged_map(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    note('M');
    return real_map(target, offset, size, access);
}

static int open_opengl(UNUSED void **state)
{
    if (!headless_open(&gl, &error))
        return -1;
    real_finish = glFinish, glFinish = logged_finish;
    real_buffer_data = glBufferData, glBufferData = logged_buffer_data;
    real_map = glMapBufferRange, glMapBufferRange = logged_map;
    return 0;
}

static int close_opengl(UNUSED void **state)
{
    headless_close(&gl);
    return 0;
}

static void assert_capture_logs(Session *session, const char *expected)
{
    memset(driver.log, 0, sizeof driver.log);
    assert_succeeds(feed_capture(&feed, session, &(Wishes){.inspected = NO_BODY}, &error), error);
    assert_string_equal(driver.log, expected);
}

static Picture draw_feed(void)
{
    Renderer renderer = {0};
    Camera camera = {.pitch = 0.3};
    const Look look = look_default(COLOUR_BY_STATE);
    const Shot shot = {&feed, &camera, &look, {160, 120}, 1};
    const Picture picture = {160, 120, calloc((size_t)160 * 120, sizeof(Rgb))};
    camera_frame(&camera, shot.size, &feed.snapshot.backdrop);
    assert_succeeds(renderer_draw(&renderer, &shot, FINISH_LIVE, &error) &&
                        canvas_read(&renderer.picture, (uint8_t *)picture.pixels, &error),
                    error);
    renderer_free(&renderer);
    return picture;
}

/* A first frame, a later one, and one that needs a larger buffer, which it draws. */
static Picture watch_a_tank(Driver kind, const char *transfer, const char *const logs[3])
{
    driver = kind;
    feed = (Feed){0};
    ShoalTank *tank = shoal_tank_create(NULL, &error);
    const Subject subject = {.kind = SUBJECT_TANKS,
                             .shape = shoal_shape_load("wrench", &error),
                             .tank = *tank,
                             .options = {.runs = 1}};
    ShoalDevice *device = device_open_beside_gl(NULL, gl, &error);
    Session *session = session_create(&subject, device, &error);
    assert_succeeds(session, error);
    assert_capture_logs(session, logs[0]);
    assert_succeeds(session_step(session, 10, &error), error);
    driver.is_failing = true;
    assert_capture_logs(session, logs[1]);
    session->subject.tank.concentration *= 3;
    assert_succeeds(session_obey(session, &(Order){.kind = ORDER_RESET}, &error), error);
    assert_capture_logs(session, logs[2]);
    assert_string_equal(feed_transfer_name(&feed), transfer);

    const Picture picture = draw_feed();
    feed_free(&feed);
    assert_null(driver.shared);
    session_free(session);
    shoal_device_close(device);
    shoal_shape_free(subject.shape);
    shoal_tank_free(tank);
    return picture;
}

static const char *const copy_logs[3] = {"SMK", "MK", "MSMK"};

static void shared_buffers_change_hands_in_order_and_give_the_copied_picture(UNUSED void **state)
{
    static const char *const logs[3] = {"GSGCGAKRF", "GAKRF", "GXSGCGAKRF"};
    const Picture copied = watch_a_tank((Driver){0}, "copied", copy_logs);
    const Picture shared = watch_a_tank((Driver){.has_extension = true}, "shared", logs);
    assert_above(picture_find(shared, is_amber).count, 500);
    assert_memory_equal(shared.pixels, copied.pixels, sizeof(Rgb) * 160 * 120);
    free(copied.pixels);
    free(shared.pixels);
}

static void a_driver_that_refuses_to_share_gets_copies(UNUSED void **state)
{
    static const char *const logs[3] = {"GSGCMGK", "MGK", "MGSGCMGK"};
    free(watch_a_tank((Driver){.has_extension = true, .refuses_context = true}, "copied", copy_logs)
             .pixels);
    free(watch_a_tank((Driver){.has_extension = true, .refuses_buffer = true}, "copied", logs)
             .pixels);
}

static void sharing_that_fails_later_gives_way_to_copies_of_the_same_picture(UNUSED void **state)
{
    static const char *const failed_frames[][2] = {
        {"A", "GAXMGK"}, {"K", "GAKRFXMGK"}, {"R", "GAKRXMGK"}};
    const Picture copied = watch_a_tank((Driver){0}, "copied", copy_logs);
    for (size_t i = 0; i < 3; i++) {
        const char *const logs[3] = {"GSGCGAKRF", failed_frames[i][1], "MGSMGK"};
        const Picture picture = watch_a_tank(
            (Driver){.has_extension = true, .fails_at = *failed_frames[i][0]}, "copied", logs);
        assert_memory_equal(picture.pixels, copied.pixels, sizeof(Rgb) * 160 * 120);
        free(picture.pixels);
    }
    free(copied.pixels);
}

/* The numbers are from the extension's specification. */
static void each_window_system_names_its_context_and_display(UNUSED void **state)
{
    static const cl_context_properties keys[] = {
        [GL_BINDING_GLX] = 0x200a, [GL_BINDING_EGL] = 0x2009, [GL_BINDING_WGL] = 0x200b};
    char context, display;
    for (GlBinding binding = GL_BINDING_GLX; binding <= GL_BINDING_WGL; binding++) {
        driver = (Driver){.has_extension = true};
        shoal_device_close(
            device_open_beside_gl(NULL, (GlContext){binding, &context, &display}, NULL));
        const cl_context_properties expected[] = {0x2008, (cl_context_properties)&context,
                                                  keys[binding], (cl_context_properties)&display,
                                                  0};
        assert_memory_equal(driver.properties + 2, expected, sizeof expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_buffers_change_hands_in_order_and_give_the_copied_picture),
        cmocka_unit_test(a_driver_that_refuses_to_share_gets_copies),
        cmocka_unit_test(sharing_that_fails_later_gives_way_to_copies_of_the_same_picture),
        cmocka_unit_test(each_window_system_names_its_context_and_display),
    };
    return cmocka_run_group_tests(tests, open_opengl, close_opengl);
}
