#include "base/disk_cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"

#define LARGEST_ENTRY ((size_t)256 << 20)

static bool append_folder(Text *path, const char *variable, const char *below)
{
    const char *folder = getenv(variable);
    if (folder && *folder)
        text_printf(path, "%s%s", folder, below);
    return path->data != NULL;
}

static bool find_entry(uint64_t key, Text *path)
{
    if (!append_folder(path, "SHOAL_CACHE_DIR", "") &&
        !append_folder(path, "XDG_CACHE_HOME", "/shoal") &&
        !append_folder(path, "HOME", "/.cache/shoal"))
        return false;
    if (!directory_make(path->data, NULL))
        return false;
    text_printf(path, "/%016" PRIx64 ".bin", key);
    return !path->failed;
}

/* An entry ends with a checksum, because drivers crash on a damaged binary. */
unsigned char *disk_cache_load(uint64_t key, size_t *size)
{
    Text path = {0};
    size_t entry_size = 0;
    char *entry =
        find_entry(key, &path) ? file_read(path.data, LARGEST_ENTRY, &entry_size, NULL) : NULL;
    text_free(&path);
    if (entry && entry_size > sizeof(uint64_t)) {
        *size = entry_size - sizeof(uint64_t);
        const uint64_t checksum = hash_bytes(key, entry, *size);
        if (memcmp(entry + *size, &checksum, sizeof checksum) == 0)
            return (unsigned char *)entry;
    }
    free(entry);
    return NULL;
}

void disk_cache_store(uint64_t key, const unsigned char *binary, size_t size)
{
    const uint64_t checksum = hash_bytes(key, binary, size);
    Text path = {0}, entry = {0};
    text_append(&entry, (const char *)binary, size);
    text_append(&entry, (const char *)&checksum, sizeof checksum);
    if (find_entry(key, &path))
        text_save(&entry, path.data, NULL);
    text_free(&entry);
    text_free(&path);
}
