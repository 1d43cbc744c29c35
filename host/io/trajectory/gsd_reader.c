/* Reads the GSD files that shoal writes. */
#include <stdlib.h>
#include <string.h>

#include "io/trajectory/gsd.h"

#define DAMAGED(error, part) BAD_INPUT(error, "%s is damaged; copy or record the file again", part)

static bool lies_within(const TrajectoryFile *file, uint64_t place, uint64_t count, uint64_t size)
{
    return place <= file->size && count <= (file->size - place) / size;
}

static bool read_header(const TrajectoryFile *file, GsdHeader *header, ShoalError *error)
{
    if (file->size < sizeof *header)
        return NOT_OURS(error, "a GSD");
    if (!trajectory_read_at(file, 0, header, sizeof *header, error))
        return false;
    if (header->magic != GSD_MAGIC || header->gsd_version >> 16 != 2 ||
        strncmp(header->application, "shoal ", strlen("shoal ")) != 0)
        return NOT_OURS(error, "a GSD");
    return (header->index_entries > 0 &&
            lies_within(file, header->index_place, 1, sizeof(GsdEntry))) ||
           BAD_INPUT(error, "the file is cut short or damaged, and lacks its index; copy it again");
}

static bool check_names(const TrajectoryFile *file, const GsdHeader *header, ShoalError *error)
{
    char names[CHUNKS * GSD_NAME_BLOCK];
    if (!trajectory_read_at(file, header->names_place, names, sizeof names, error))
        return false;
    for (size_t chunk = 0, at = 0; chunk < CHUNKS; chunk++) {
        const size_t size = strlen(gsd_chunks[chunk].name) + 1;
        if (memcmp(names + at, gsd_chunks[chunk].name, size) != 0)
            return DAMAGED(error, "the list of chunks");
        at += size;
    }
    return true;
}

/* `first` is the first entry of a frame that has all of its entries. */
static const GsdEntry *find_chunk(const TrajectoryFile *file, size_t first, Chunk chunk)
{
    const GsdEntry *entry = file->index.items + first;
    while (entry->chunk < chunk)
        entry++;
    return entry->chunk == chunk ? entry : NULL;
}

static bool read_chunk(const TrajectoryFile *file, size_t first, Chunk chunk, void *data,
                       size_t rows, size_t columns, ShoalError *error)
{
    const GsdEntry *entry = find_chunk(file, first, chunk);
    if (!entry || entry->rows != rows || entry->columns != columns)
        return DAMAGED(error, gsd_chunks[chunk].name);
    return trajectory_read_at(file, entry->place, data, rows * columns * gsd_type_size(entry->type),
                              error);
}

static bool read_legend(TrajectoryFile *file, const GsdHeader *header, ShoalError *error)
{
    GsdEntry entry;
    if (!trajectory_read_at(file, header->index_place, &entry, sizeof entry, error))
        return false;
    if (entry.chunk != CHUNK_LEGEND || entry.rows > LEGEND_MAX_BYTES)
        return DAMAGED(error, "the index");
    char *json = allocate(entry.rows, 1, error);
    const bool ok = json && trajectory_read_at(file, entry.place, json, entry.rows, error) &&
                    legend_parse(&file->legend, json, entry.rows, error);
    free(json);
    return ok;
}

static bool mark_frame(TrajectoryFile *file, size_t first, ShoalError *error)
{
    uint64_t step;
    uint32_t count;
    if (!array_check(&file->index.any, error) ||
        !read_chunk(file, first, CHUNK_STEP, &step, 1, 1, error) ||
        !read_chunk(file, first, CHUNK_COUNT, &count, 1, 1, error))
        return false;
    const GsdEntry *positions = find_chunk(file, first, CHUNK_POSITION);
    return positions && positions->rows == count
               ? trajectory_mark(file, (FrameMark){step, first, count}, error)
               : DAMAGED(error, "the number of bodies");
}

/* Stops at the first entry that the file no longer covers. */
static bool read_index(TrajectoryFile *file, const GsdHeader *header, ShoalError *error)
{
    size_t first = 0, at = 0;
    for (int previous = -1; at < header->index_entries; at++) {
        GsdEntry entry;
        if (!lies_within(file, header->index_place, at + 1, sizeof entry))
            break;
        if (!trajectory_read_at(file, header->index_place + at * sizeof entry, &entry, sizeof entry,
                                error))
            return false;
        if (entry.frame != file->frame_count || entry.chunk <= previous || entry.chunk >= CHUNKS ||
            entry.type != gsd_chunks[entry.chunk].type || entry.columns == 0)
            return DAMAGED(error, "the index");
        if (!lies_within(file, entry.place, entry.rows, entry.columns * gsd_type_size(entry.type)))
            break;
        ARRAY_ADD(&file->index, entry);
        previous = entry.chunk;
        if (entry.chunk == CHUNK_TIME) {
            if (!mark_frame(file, first, error))
                return false;
            first = at + 1;
            previous = -1;
        }
    }
    file->is_cut_short = first < header->index_entries;
    file->index.count = first;
    return true;
}

/* The legend comes first, since it tells a newer version from damage. */
bool gsd_scan(TrajectoryFile *file, ShoalError *error)
{
    GsdHeader header;
    file->end = file->size;
    return read_header(file, &header, error) && read_legend(file, &header, error) &&
           check_names(file, &header, error) && read_index(file, &header, error);
}

bool gsd_read(const TrajectoryFile *file, size_t index, Frame *frame, ShoalError *error)
{
    const size_t first = file->marks[index].place;
    uint32_t *words = allocate(frame->count, sizeof frame->bodies->orientation, error);
    bool ok = words && read_chunk(file, first, CHUNK_TIME, &frame->time, 1, 1, error);
    for (Chunk chunk = 0; ok && chunk < CHUNKS; chunk++) {
        const Column column = gsd_chunks[chunk].column;
        if (column.width == 0)
            continue;
        ok = read_chunk(file, first, chunk, words, frame->count, column.width, error);
        for (size_t i = 0; ok && i < frame->count; i++)
            memcpy((char *)&frame->bodies[i] + column.offset, words + i * column.width,
                   column.width * sizeof *words);
    }
    free(words);
    return ok;
}
