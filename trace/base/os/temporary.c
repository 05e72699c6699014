#include "trace/base/os/temporary.h"

#include "trace/base/file.h"
#include "trace/base/os/system.h"

#include <inttypes.h>
#include <stdlib.h>

void rtr_remove_tree(const char *path)
{
    if (rtr_file_remove(path) || rtr_file_is_link(path) || !rtr_file_is_folder(path))
        return;
    rtr_words names = {0};
    rtr_folder_names(path, &names, &(rtr_error){0});
    for (size_t i = 0; i < names.count; i++) {
        char *inner = rtr_format("%s/%s", path, names.items[i]);
        if (inner)
            rtr_remove_tree(inner);
        free(inner);
    }
    rtr_words_free(&names);
    rtr_file_remove(path);
}

/* The cleaner hears of the path before it exists, so that there is no moment at which it could be left behind. It is
 * absolute because a core may change the current folder. */
static char *reserve_path(const char *folder, const char *prefix, const char *purpose, rtr_error *error)
{
    uint64_t random;
    char *absolute = rtr_path_real(folder);
    char *path = NULL;
    if (absolute && rtr_random_number(&random))
        path = rtr_format("%s%s%s-%s-%016" PRIx64, absolute, rtr_path_joint(absolute), prefix, purpose, random);
    if (path)
        rtr_cleaner_add_path(path);
    else
        rtr_fail_errno(error, "%s", folder);
    free(absolute);
    return path;
}

char *rtr_temporary_folder(const char *purpose, rtr_error *error)
{
    char *parent = rtr_temporary_root();
    char *path = parent ? reserve_path(parent, "retrace", purpose, error) : NULL;
    if (!path || !rtr_folder_make_private(path)) {
        rtr_fail_errno(error, "cannot make a temporary folder: %s", parent ? parent : "");
        rtr_temporary_remove(path);
        path = NULL;
    }
    free(parent);
    return path;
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
    rtr_remove_tree(path);
    rtr_cleaner_forget_path(path);
    free(path);
}
