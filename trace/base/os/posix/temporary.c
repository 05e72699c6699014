#include "trace/base/os/temporary.h"

#include "trace/base/file.h"
#include "trace/base/os/posix/posix.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void rtr_posix_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* The cleaner hears of the path before it exists, so that there is no moment at which it could be left behind. It is
 * absolute because a core may change the current folder. */
static char *reserve_path(const char *folder, const char *prefix, const char *purpose, rtr_error *error)
{
    uint64_t random;
    char *absolute = realpath(folder, NULL);
    char *path = NULL;
    if (absolute && getentropy(&random, sizeof random) == 0)
        path = rtr_format("%s/%s-%s-%016" PRIx64, absolute, prefix, purpose, random);
    if (path)
        rtr_cleaner_add_path(path);
    else
        rtr_fail_errno(error, "%s", folder);
    free(absolute);
    return path;
}

char *rtr_temporary_folder(const char *purpose, rtr_error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *path = reserve_path(parent, "retrace", purpose, error);
    if (path && mkdir(path, S_IRWXU) == 0)
        return path;
    if (path)
        rtr_fail_errno(error, "%s", parent);
    rtr_fail_in(error, "cannot make a temporary folder");
    rtr_temporary_remove(path);
    return NULL;
}

char *rtr_temporary_beside(const char *path, rtr_error *error)
{
    char *folder = rtr_path_folder(path);
    char *reserved = folder ? reserve_path(folder, ".retrace", "tmp", error) : NULL;
    if (!reserved)
        rtr_fail_errno(error, "%s", path);
    free(folder);
    return reserved;
}

void rtr_temporary_remove(char *path)
{
    if (!path)
        return;
    rtr_posix_remove_tree(path);
    rtr_cleaner_forget_path(path);
    free(path);
}
