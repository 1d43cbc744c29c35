#include "io/mesh/mesh_import.h"

#ifndef SHOAL_HAS_ASSIMP

bool mesh_import(const ShapeInput *input, Triangles *triangles, ShoalError *error)
{
    (void)input;
    (void)triangles;
    return FAILURE(error, "this build reads no meshes: install libassimp-dev and build again");
}

#else

#include <stdio.h>
#include <strings.h>

#include "base/isolate.h"
#include "io/mesh/import_request.h"

bool mesh_import(const ShapeInput *input, Triangles *triangles, ShoalError *error)
{
    const char *dot = strrchr(input->name, '.');
    const bool has_ending = dot && strcasecmp(dot + 1, input->format) == 0;
    ImportRequest head = {.size = input->size, .obeys_up_axis = input->obeys_up_axis};
    snprintf(head.format, sizeof head.format, "%s", input->format);
    snprintf(head.path, sizeof head.path, "%.*s%s%.14s", PATH_MAX, input->name,
             has_ending ? "" : ".", has_ending ? "" : input->format);
    Text request = {0}, bytes = {0};
    text_append(&request, (const char *)&head, sizeof head);
    text_append(&request, input->bytes, input->size);
    const bool ok =
        isolate_run(embedded_isolated, "assimp", &request, "the mesh reader", &bytes, error);
    array_append(&triangles->any, bytes.data, ok ? bytes.length / sizeof(Triangle) : 0,
                 sizeof(Triangle));
    text_free(&request);
    text_free(&bytes);
    return ok && array_check(&triangles->any, error);
}

#endif
