/* MagicaVoxel files as shapes. */
#include "base/plural.h"
#include "io/shapes/shape_formats.h"
#include "io/shapes/vox.h"

enum {
    VERSION = 150,
    CHUNK_HEADER_BYTES = 12,
    MAX_DEPTH = 256,
    MAX_VISITS = 1 << 18, /* A group can be used many times over, so a small file can be vast. */
    CUBE_COLOUR = 249     /* A light grey in the default palette. */
};

typedef struct Instance {
    const VoxModel *model;
    VoxPlace place;
} Instance;

typedef struct Visit {
    VoxBytes children;
    VoxPlace place;
} Visit;

typedef struct Scene {
    VoxFile file;
    ARRAY_OF(Instance) instances;
    size_t voxels, hidden;
} Scene;

static VoxPlace compose(const VoxPlace *outer, const VoxPlace *inner)
{
    VoxPlace place;
    for (int axis = 0; axis < 3; axis++) {
        const int through = outer->axis[axis];
        place.axis[axis] = inner->axis[through];
        place.sign[axis] = outer->sign[axis] * inner->sign[through];
        place.shift[axis] = outer->shift[axis] + outer->sign[axis] * inner->shift[through];
    }
    return place;
}

/* A model in a scene turns about the corner at its middle. */
static bool add_instance(Scene *scene, size_t index, const VoxPlace *place, ShoalError *error)
{
    if (index >= scene->file.models.count)
        return BAD_INPUT(error, "the file lacks its model %zu; save it again from the editor",
                         index + 1);
    const VoxModel *model = scene->file.models.items + index;
    VoxPlace centred = vox_unmoved;
    for (int axis = 0; axis < 3; axis++)
        centred.shift[axis] = -(model->size[axis] / 2);
    const Instance instance = {model, place ? compose(place, &centred) : vox_unmoved};
    ARRAY_ADD(&scene->instances, instance);
    scene->voxels += model->count;
    return array_check(&scene->instances.any, error) &&
           (scene->voxels <= SHAPE_MAX_VOLUME ||
            BAD_INPUT(error, "the scene has more than the limit of %d voxels", SHAPE_MAX_VOLUME));
}

static bool walk_graph(Scene *scene, ShoalError *error)
{
    static const uint8_t root[sizeof(int32_t)] = {0};
    Visit path[MAX_DEPTH] = {{{root, sizeof root, false}, vox_unmoved}};
    for (int depth = 0, visits = 0; depth >= 0;) {
        if (path[depth].children.left == 0) {
            depth--;
            continue;
        }
        const int32_t id = vox_take_integer(&path[depth].children);
        const VoxNode *node = vox_find_node(&scene->file, id);
        if (!node)
            return BAD_INPUT(error, "the scene lacks its node %d; save it again from the editor",
                             id);
        if (depth + 1 == MAX_DEPTH || ++visits > MAX_VISITS)
            return BAD_INPUT(error, "the scene's groups hold themselves, or too many objects");
        if (vox_is_hidden(&scene->file, node)) {
            scene->hidden++;
            continue;
        }
        const VoxPlace place = compose(&path[depth].place, &node->place);
        if (node->model >= 0 && !add_instance(scene, (size_t)node->model, &place, error))
            return false;
        path[++depth] = (Visit){node->children, place};
    }
    return true;
}

/* Finds the bounds, or with a sketch fills it. */
static void place_voxels(const Scene *scene, CellBounds *bounds, Sketch *sketch)
{
    const Instance *instances = scene->instances.items;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const VoxPlace *place = &instances[i].place;
        for (size_t n = 0; n < instances[i].model->count; n++) {
            const uint8_t *voxel = instances[i].model->voxels + n * VOX_VOXEL_BYTES;
            int at[3];
            for (int axis = 0; axis < 3; axis++) {
                const int own = voxel[place->axis[axis]];
                at[axis] = (int)place->shift[axis] + (place->sign[axis] > 0 ? own : -own - 1);
            }
            if (sketch)
                sketch->cells[sketch_index(sketch, at)] = SHOAL_CELL_CUBE;
            else
                cell_bounds_add(bounds, at);
        }
    }
}

static void describe(const Scene *scene, ShapeSource *source)
{
    const VoxModel *models = scene->file.models.items;
    source->models = scene->file.models.count;
    for (int axis = 0; axis < 3; axis++)
        source->extent[axis] = models[0].size[axis];
    if (scene->file.nodes.count == 0 && source->models > 1)
        shape_note(source, "Took the first of %zu frames.", source->models);
    if (scene->hidden > 0)
        shape_note(source, "Left out %zu hidden object%s.", scene->hidden, plural(scene->hidden));
}

/* With no scene graph, several models are the frames of an animation. */
bool shape_vox_read(const ShapeInput *input, Sketch *sketch, ShoalError *error)
{
    Scene scene = {0};
    CellBounds bounds = {0};
    bool ok =
        vox_parse(&scene.file, input->bytes, input->size, error) &&
        (scene.file.nodes.count ? walk_graph(&scene, error) : add_instance(&scene, 0, NULL, error));
    if (ok)
        place_voxels(&scene, &bounds, NULL);
    ok = ok &&
         (bounds.count > 0 || scene.hidden == 0 ||
          BAD_INPUT(error, "every object is hidden; show one in the editor")) &&
         sketch_cover(sketch, &bounds, error);
    if (ok) {
        place_voxels(&scene, NULL, sketch);
        describe(&scene, &sketch->source);
    }
    vox_free(&scene.file);
    array_free(&scene.instances.any);
    return shape_located(ok, input, error);
}

static void write_header(Text *bytes, const char *kind, size_t content, size_t children)
{
    const uint32_t sizes[] = {(uint32_t)content, (uint32_t)children};
    text_append(bytes, kind, strlen(kind));
    text_append(bytes, (const char *)sizes, sizeof sizes);
}

bool shape_vox_write(const ShoalShape *shape, Text *bytes, ShoalError *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (shape->size[axis] > VOX_MAX_EXTENT)
            return BAD_INPUT(error,
                             "the shape is %d cubes long, but a .vox model holds %d; use "
                             ".txt, .csv or .stl",
                             shape->size[axis], VOX_MAX_EXTENT);
    const uint32_t version = VERSION, count = (uint32_t)shape->cubes;
    const size_t voxel_bytes = sizeof count + shape->cubes * VOX_VOXEL_BYTES;
    text_printf(bytes, "VOX ");
    text_append(bytes, (const char *)&version, sizeof version);
    write_header(bytes, "MAIN", 0,
                 CHUNK_HEADER_BYTES + sizeof shape->size + CHUNK_HEADER_BYTES + voxel_bytes);
    write_header(bytes, "SIZE", sizeof shape->size, 0);
    text_append(bytes, (const char *)shape->size, sizeof shape->size);
    write_header(bytes, "XYZI", voxel_bytes, 0);
    text_append(bytes, (const char *)&count, sizeof count);
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        int at[3];
        shape_coordinates(shape->size, i, at);
        const uint8_t voxel[] = {(uint8_t)at[0], (uint8_t)at[1], (uint8_t)at[2], CUBE_COLOUR};
        if (shape->cells[i])
            text_append(bytes, (const char *)voxel, sizeof voxel);
    }
    return text_check(bytes, error);
}
