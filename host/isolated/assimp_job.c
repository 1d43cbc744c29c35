/* The only caller of Assimp. Its memory goes when the program does. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp_place.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/file.h"
#include "geometry/triangle.h"
#include "io/mesh/import_request.h"
#include "isolated/serve.h"

enum {
    MAX_TRIANGLES = 5000000,
    MAX_BUFFER_BYTES = 256 << 20,
    BASE_MEMORY = 512 << 20,
    BASE_SECONDS = 3,
    MEMORY_PER_BYTE = 64,
    BYTES_PER_SECOND = 1 << 19
};

typedef struct Stream {
    struct aiFile file;
    const char *bytes;
    size_t size, place;
} Stream;

static size_t stream_read(struct aiFile *file, char *to, size_t item_size, size_t count)
{
    Stream *stream = (Stream *)file;
    const size_t room = item_size ? (stream->size - stream->place) / item_size : 0;
    count = count < room ? count : room;
    memcpy(to, stream->bytes + stream->place, count * item_size);
    stream->place += count * item_size;
    return count;
}

static size_t stream_tell(struct aiFile *file)
{
    return ((Stream *)file)->place;
}

static size_t stream_size(struct aiFile *file)
{
    return ((Stream *)file)->size;
}

static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    Stream *stream = (Stream *)file;
    offset += origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? stream->place : stream->size;
    if (offset > stream->size)
        return aiReturn_FAILURE;
    stream->place = offset;
    return aiReturn_SUCCESS;
}

static void allow_for(size_t bytes)
{
    isolated_allow(bytes * MEMORY_PER_BYTE, (unsigned)(bytes / BYTES_PER_SECOND));
}

/* A glTF names its buffers by URI, in which a space is %20. */
static char *read_buffer(const char *uri, size_t *size)
{
    Text path = {0};
    for (const char *c = uri; *c; c++) {
        const bool is_escape = *c == '%' && strspn(c + 1, "0123456789abcdefABCDEF") >= 2;
        const char byte = (char)(is_escape ? strtol((char[]){c[1], c[2], 0}, NULL, 16) : *c);
        text_append(&path, &byte, 1);
        c += is_escape ? 2 : 0;
    }
    struct stat status;
    const char *name = stat(uri, &status) == 0 ? uri : path.data;
    char *bytes = NULL;
    if (name && stat(name, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= MAX_BUFFER_BYTES) {
        allow_for((size_t)status.st_size);
        bytes = file_read(name, (size_t)status.st_size, size, NULL);
    }
    text_free(&path);
    return bytes;
}

/* Assimp gets the model, and the ordinary local files that a glTF names. Materials are no use. */
static struct aiFile *stream_open(struct aiFileIO *files, const char *path, const char *mode)
{
    const ImportRequest *model = (const void *)files->UserData;
    Stream stream = {{.ReadProc = stream_read,
                      .TellProc = stream_tell,
                      .FileSizeProc = stream_size,
                      .SeekProc = stream_seek},
                     (const char *)(model + 1),
                     model->size,
                     0};
    if (*mode != 'r')
        return NULL;
    if (strcmp(path, model->path) != 0 &&
        !(strncmp(model->format, "gl", 2) == 0 &&
          (stream.bytes = stream.file.UserData = read_buffer(path, &stream.size))))
        return NULL;
    Stream *opened = malloc(sizeof *opened);
    if (opened)
        *opened = stream;
    else
        free(stream.file.UserData);
    return (struct aiFile *)opened;
}

static void stream_close(struct aiFileIO *files, struct aiFile *file)
{
    (void)files;
    free(file->UserData);
    free(file);
}

static bool collect(const struct aiMesh *mesh, Text *bytes, ShoalError *error)
{
    for (size_t number = 0; number < mesh->mNumFaces; number++) {
        const struct aiFace *face = &mesh->mFaces[number];
        if (face->mNumIndices != 3)
            continue;
        if (bytes->length == MAX_TRIANGLES * sizeof(Triangle))
            return BAD_INPUT(error, "more than the limit of %d triangles; simplify the mesh",
                             MAX_TRIANGLES);
        for (int i = 0; i < 3; i++) {
            if (face->mIndices[i] >= mesh->mNumVertices)
                return BAD_INPUT(error,
                                 "a face names a corner that the mesh lacks; export it again");
            const struct aiVector3D *at = &mesh->mVertices[face->mIndices[i]];
            const float corner[3] = {(float)at->x, (float)at->y, (float)at->z};
            text_append(bytes, (const char *)corner, sizeof corner);
        }
    }
    return true;
}

/* One of Assimp's functions, or NULL. ISO C has no cast from dlsym's result to a function. */
#define LOOK_UP(library, function)                                                                 \
    (__extension__(__typeof__(&(function))) dlsym(library, #function))

bool assimp_job(const void *model, Text *bytes, ShoalError *error)
{
    const ImportRequest *input = model;
    isolated_allow(BASE_MEMORY, BASE_SECONDS);
    allow_for(input->size);
    void *library = isolated_load(SHOAL_ASSIMP_LIBRARY);
    if (!library)
        return FAILURE(error, "cannot load Assimp (%s); install libassimp-dev", dlerror());
    __typeof__(&aiImportFileExWithProperties) import =
        LOOK_UP(library, aiImportFileExWithProperties);
    __typeof__(&aiGetErrorString) complaint = LOOK_UP(library, aiGetErrorString);
    __typeof__(&aiCreatePropertyStore) create_options = LOOK_UP(library, aiCreatePropertyStore);
    __typeof__(&aiSetImportPropertyInteger) set_option =
        LOOK_UP(library, aiSetImportPropertyInteger);
    if (!import || !complaint || !create_options || !set_option)
        return FAILURE(error, "%s is not Assimp; install libassimp-dev", SHOAL_ASSIMP_LIBRARY);
    struct aiPropertyStore *options = create_options();
    set_option(options, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, !input->obeys_up_axis);
    /* Or Assimp would make up a mesh for a file that has only nodes. */
    set_option(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    struct aiFileIO files = {stream_open, stream_close, (char *)model};
    const char *path = input->path;
    const unsigned steps = aiProcess_Triangulate | aiProcess_PreTransformVertices;
    const struct aiScene *scene =
        import(path, steps | aiProcess_ValidateDataStructure, &files, options);
    /* An empty object is no reason to refuse the others. */
    if (!scene && strstr(complaint(), " contains no "))
        scene = import(path, steps, &files, options);
    if (!scene && strstr(complaint(), "No output meshes"))
        return true;
    if (!scene && strstr(complaint(), "bad_alloc"))
        return BAD_INPUT(error, "the file asks for far more memory than its size warrants, so it "
                                "is likely damaged; export it again");
    if (!scene && strstr(complaint(), "No suitable reader"))
        return BAD_INPUT(error,
                         "not a .%s file, or one that is damaged or cut short; export it again",
                         input->format);
    if (!scene)
        return BAD_INPUT(error, "not a sound .%s mesh (%.*s); export it again", input->format,
                         (int)strcspn(complaint(), "\r\n"), complaint());
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (!collect(scene->mMeshes[i], bytes, error))
            return false;
    return true;
}
