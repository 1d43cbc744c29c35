#include "io/shapes/vox.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    MAX_RECORDS = 1 << 17,
    MAX_SHIFT = 1000000
};

const VoxPlace vox_unmoved = {{0, 1, 2}, {1, 1, 1}, {0, 0, 0}};

/* What a dictionary says that matters here. */
typedef struct Attributes {
    bool is_hidden;
    bool is_damaged;
    VoxPlace place;
} Attributes;

static VoxBytes take(VoxBytes *bytes, int64_t size)
{
    bytes->is_short |= size < 0 || (uint64_t)size > bytes->left;
    const VoxBytes taken = {bytes->next, bytes->is_short ? 0 : (size_t)size, bytes->is_short};
    bytes->next += taken.left;
    bytes->left -= taken.left;
    return taken;
}

int32_t vox_take_integer(VoxBytes *bytes)
{
    int32_t value = 0;
    const VoxBytes taken = take(bytes, sizeof value);
    memcpy(&value, taken.next, taken.left);
    return value;
}

static bool is_word(VoxBytes bytes, const char *word)
{
    return bytes.left == strlen(word) && memcmp(bytes.next, word, bytes.left) == 0;
}

/* Two bits give the column of each of the first two rows, and the next three the signs. */
static bool read_rotation(const char *text, VoxPlace *place)
{
    const int bits = (int)(strtoul(text, NULL, 10) & 0x7f), x = bits & 3, y = bits >> 2 & 3;
    if (x == 3 || y == 3 || x == y)
        return false;
    memcpy(place->axis, (int[3]){x, y, 3 - x - y}, sizeof place->axis);
    for (int axis = 0; axis < 3; axis++)
        place->sign[axis] = bits >> (4 + axis) & 1 ? -1 : 1;
    return true;
}

static bool read_shift(char *text, VoxPlace *place)
{
    for (int axis = 0; axis < 3; axis++) {
        const char *start = text;
        const long shift = strtol(start, &text, 10);
        if (text == start || shift < -MAX_SHIFT || shift > MAX_SHIFT)
            return false;
        place->shift[axis] = shift;
    }
    return true;
}

static Attributes take_dictionary(VoxBytes *bytes)
{
    Attributes found = {.place = vox_unmoved};
    for (int32_t left = vox_take_integer(bytes); left > 0 && !bytes->is_short; left--) {
        const VoxBytes key = take(bytes, vox_take_integer(bytes));
        const VoxBytes value = take(bytes, vox_take_integer(bytes));
        char text[64] = "";
        memcpy(text, value.next, value.left < sizeof text ? value.left : 0);
        found.is_hidden |= is_word(key, "_hidden") && is_word(value, "1");
        found.is_damaged |= (is_word(key, "_r") && !read_rotation(text, &found.place)) ||
                            (is_word(key, "_t") && !read_shift(text, &found.place));
    }
    return found;
}

/* Of an animated transform or shape, it takes the first frame. */
static bool read_node(VoxFile *file, VoxBytes kind, VoxBytes *content)
{
    VoxNode node = {.id = vox_take_integer(content), .layer = -1, .model = -1};
    node.is_hidden = take_dictionary(content).is_hidden;
    Attributes frame = {.place = vox_unmoved};
    if (is_word(kind, "nTRN")) {
        node.children = take(content, sizeof(int32_t));
        vox_take_integer(content); /* Reserved. */
        node.layer = vox_take_integer(content);
        if (vox_take_integer(content) > 0)
            frame = take_dictionary(content);
    } else if (is_word(kind, "nGRP")) {
        node.children = take(content, vox_take_integer(content) * (int64_t)sizeof(int32_t));
    } else if (vox_take_integer(content) > 0) {
        node.model = vox_take_integer(content);
        frame.is_damaged = node.model < 0;
    }
    node.place = frame.place;
    ARRAY_ADD(&file->nodes, node);
    return !frame.is_damaged;
}

/* `model` has the size from the chunk before. */
static bool read_model(VoxFile *file, VoxModel *model, VoxBytes *content)
{
    const VoxBytes voxels = take(content, vox_take_integer(content) * (int64_t)VOX_VOXEL_BYTES);
    model->voxels = voxels.next;
    model->count = voxels.left / VOX_VOXEL_BYTES;
    for (size_t i = 0; i < model->count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            if (model->voxels[i * VOX_VOXEL_BYTES + axis] >= model->size[axis])
                return false;
    ARRAY_ADD(&file->models, *model);
    return true;
}

static bool read_chunk(VoxFile *file, VoxModel *model, VoxBytes kind, VoxBytes content,
                       ShoalError *error)
{
    bool ok = true;
    if (is_word(kind, "SIZE")) {
        for (int axis = 0; axis < 3; axis++) {
            model->size[axis] = vox_take_integer(&content);
            if (model->size[axis] < 0 || model->size[axis] > VOX_MAX_EXTENT)
                return BAD_INPUT(error, "a model is %d voxels wide, but the format allows %d",
                                 model->size[axis], VOX_MAX_EXTENT);
        }
    } else if (is_word(kind, "XYZI")) {
        ok = read_model(file, model, &content);
    } else if (is_word(kind, "nTRN") || is_word(kind, "nGRP") || is_word(kind, "nSHP")) {
        ok = read_node(file, kind, &content);
    } else if (is_word(kind, "LAYR")) {
        const int32_t id = vox_take_integer(&content);
        if (take_dictionary(&content).is_hidden)
            ARRAY_ADD(&file->hidden_layers, id);
    }
    if (file->models.count + file->nodes.count > MAX_RECORDS)
        return BAD_INPUT(error, "more than the limit of %d models and nodes", MAX_RECORDS);
    return (ok && !content.is_short) ||
           BAD_INPUT(error, "its %.4s chunk is damaged; save it again from the editor",
                     (const char *)kind.next);
}

static int compare_ids(const void *first, const void *second)
{
    const int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return (a > b) - (a < b);
}

static bool sort_by_id(Array *records, size_t size, ShoalError *error)
{
    if (records->count > 0)
        qsort(records->items, records->count, size, compare_ids);
    return array_check(records, error);
}

static const void *find_by_id(const Array *records, size_t size, int32_t id)
{
    return records->count ? bsearch(&id, records->items, records->count, size, compare_ids) : NULL;
}

/* Returns its kind. */
static VoxBytes take_chunk(VoxBytes *bytes, VoxBytes *content, VoxBytes *children)
{
    const VoxBytes kind = take(bytes, 4);
    const int32_t content_size = vox_take_integer(bytes), children_size = vox_take_integer(bytes);
    *content = take(bytes, content_size);
    *children = take(bytes, children_size);
    return kind;
}

bool vox_parse(VoxFile *file, const char *bytes, size_t size, ShoalError *error)
{
    *file = (VoxFile){0};
    VoxBytes all = {(const uint8_t *)bytes, size, false}, chunks, content, unused;
    if (!is_word(take(&all, 4), "VOX "))
        return BAD_INPUT(error, "not a MagicaVoxel file: it does not start with \"VOX \"");
    vox_take_integer(&all); /* Newer versions only add kinds of chunk. */
    const bool has_main = is_word(take_chunk(&all, &content, &chunks), "MAIN");
    VoxModel model = {0};
    while (has_main && chunks.left > 0 && !chunks.is_short) {
        const VoxBytes kind = take_chunk(&chunks, &content, &unused);
        if (!chunks.is_short && !read_chunk(file, &model, kind, content, error))
            return false;
    }
    if (!has_main || chunks.is_short)
        return BAD_INPUT(error, "the file is damaged or cut short; copy it again");
    return array_check(&file->models.any, error) &&
           sort_by_id(&file->nodes.any, sizeof(VoxNode), error) &&
           sort_by_id(&file->hidden_layers.any, sizeof(int32_t), error);
}

void vox_free(VoxFile *file)
{
    array_free(&file->models.any);
    array_free(&file->nodes.any);
    array_free(&file->hidden_layers.any);
}

const VoxNode *vox_find_node(const VoxFile *file, int32_t id)
{
    return find_by_id(&file->nodes.any, sizeof(VoxNode), id);
}

bool vox_is_hidden(const VoxFile *file, const VoxNode *node)
{
    return node->is_hidden ||
           (node->layer >= 0 && find_by_id(&file->hidden_layers.any, sizeof(int32_t), node->layer));
}
