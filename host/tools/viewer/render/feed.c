#include "tools/viewer/render/feed.h"

#include "base/error.h"

/* The device must let go before OpenGL replaces the storage, and may take hold only once the new
 * storage exists. If it will not, the buffer is mapped. */
static bool grow(Feed *feed, Channel channel, ShoalDevice *device, ShoalError *error)
{
    Outlet *outlet = &feed->snapshot.outlets[channel];
    const size_t need = feed->snapshot.needs[channel];
    outlet_unshare(outlet);
    outlet->size = outlet->size ? need + need / 2 : need;
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)outlet->size, NULL, GL_STREAM_DRAW);
    if (!context_check("making room for the bodies", error))
        return false;
    if (device_shares_with_gl(device) && !outlet->must_copy) {
        glFinish();
        outlet_share(device, outlet, feed->channels[channel], NULL);
    }
    return true;
}

bool feed_lend(Feed *feed, ShoalDevice *device, ShoalError *error)
{
    if (!feed->channels[0]) {
        glGenBuffers(CHANNELS, feed->channels);
        glGenBuffers(FIXTURES, feed->fixtures);
        glGenBuffers(1, &feed->triangles);
        glGenTextures(1, &feed->speck_texture);
    }
    for (Channel channel = 0; channel < CHANNELS; channel++) {
        Outlet *outlet = &feed->snapshot.outlets[channel];
        glBindBuffer(GL_ARRAY_BUFFER, feed->channels[channel]);
        if (outlet->must_copy)
            outlet_unshare(outlet);
        if (outlet->size < feed->snapshot.needs[channel] && !grow(feed, channel, device, error))
            return false;
        if (outlet->size == 0 || outlet->shared.handle)
            continue;
        outlet->mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)outlet->size,
                                          GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        if (!outlet->mapped)
            return FAILURE(error, "OpenGL cannot map %zu bytes; try a smaller scene", outlet->size);
    }
    if (device_shares_with_gl(device))
        glFinish();
    return true;
}

void feed_collect(Feed *feed)
{
    Snapshot *snapshot = &feed->snapshot;
    for (Channel channel = 0; channel < CHANNELS; channel++) {
        glBindBuffer(GL_ARRAY_BUFFER, feed->channels[channel]);
        if (snapshot->outlets[channel].mapped)
            glUnmapBuffer(GL_ARRAY_BUFFER);
        snapshot->outlets[channel].mapped = NULL;
    }
    for (Fixture fixture = 0; fixture < FIXTURES; fixture++) {
        const Instances *list = &snapshot->fixtures[fixture];
        glBindBuffer(GL_ARRAY_BUFFER, feed->fixtures[fixture]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(list->count * sizeof(Instance)), list->items,
                     GL_STREAM_DRAW);
    }
    glBindBuffer(GL_ARRAY_BUFFER, feed->triangles);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(snapshot->triangles.count * sizeof(uint32_t)),
                 snapshot->triangles.items, GL_STREAM_DRAW);
}

bool feed_capture(Feed *feed, Session *session, const Wishes *wishes, ShoalError *error)
{
    bool ok;
    do {
        ok = feed_lend(feed, session->device, error) &&
             session_capture(session, wishes, &feed->snapshot, error);
        feed_collect(feed);
    } while (ok && !feed->snapshot.is_filled);
    return ok;
}

void feed_free(Feed *feed)
{
    for (Channel channel = 0; channel < CHANNELS; channel++)
        outlet_unshare(&feed->snapshot.outlets[channel]);
    if (feed->channels[0]) {
        glDeleteBuffers(CHANNELS, feed->channels);
        glDeleteBuffers(FIXTURES, feed->fixtures);
        glDeleteBuffers(1, &feed->triangles);
        glDeleteTextures(1, &feed->speck_texture);
    }
    snapshot_free(&feed->snapshot);
}

const char *feed_transfer_name(const Feed *feed)
{
    const Outlet *outlets = feed->snapshot.outlets;
    return outlets[CHANNEL_BODIES].shared.handle || outlets[CHANNEL_SPECKS].shared.handle
               ? "shared"
               : "copied";
}
