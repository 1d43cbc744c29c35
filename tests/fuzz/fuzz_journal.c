// Seeds: tests/fixtures/sweep-v1/journal/runs.txt tests/fixtures/scene-sweep-v1/journal/runs.txt
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "fuzz/support.h"
#include "tools/sweep/journal.h"

enum {
    CHECKSUM_LENGTH = 16
};

/* Each line goes in as it is, and again with its checksum put right, or few would be parsed. */
static void take_line(Journal *journal, const char *line, size_t length)
{
    fuzz_require(journal_take_line(journal, line, length, NULL), "damage is counted, not fatal");
    if (length < CHECKSUM_LENGTH)
        return;
    Text mended = {0};
    text_append(&mended, line, length - CHECKSUM_LENGTH);
    text_printf(&mended, "%016" PRIx64, hash_bytes(HASH_START, line, length - CHECKSUM_LENGTH));
    fuzz_require(journal_take_line(journal, mended.data, mended.length, NULL),
                 "damage is counted, not fatal");
    text_free(&mended);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Journal journal = {0};
    for (const char *line = (const char *)data, *end; (end = memchr(line, '\n', size));
         line = end + 1) {
        take_line(&journal, line, (size_t)(end - line));
        size -= (size_t)(end + 1 - line);
    }
    for (size_t i = 0; i < journal.count; i++) {
        const Record record = journal.records[i];
        fuzz_require(journal_find(&journal, record.identity, record.run.seed, record.timestep) !=
                         NULL,
                     "a run is found");
    }
    journal_close(&journal);
    return 0;
}
