#include "support/scratch.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "support/check.h"

static char directory[PATH_MAX];

int scratch_enter(UNUSED void **state)
{
    const char *parent = getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s/shoal-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(directory) ? chdir(directory) : -1;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
                        UNUSED struct FTW *walk)
{
    return remove(path);
}

int scratch_leave(UNUSED void **state)
{
    return nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void scratch_write(const char *path, const char *text)
{
    assert_true(file_write(path, text, strlen(text), NULL));
}

char *scratch_read(const char *path)
{
    ShoalError error;
    char *text = file_read(path, 1 << 26, NULL, &error);
    if (!text)
        fail_msg("%s", error.message);
    return text;
}

bool scratch_exists(const char *path)
{
    return access(path, F_OK) == 0;
}
