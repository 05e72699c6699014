#include "trace/formats/duckstation/captures.h"

#include "trace/base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "frame_"

static bool frame_of(const char *name, uint64_t *frame)
{
    if (strncasecmp(name, PREFIX, strlen(PREFIX)) != 0 || !isdigit((unsigned char)name[strlen(PREFIX)]))
        return false;
    char *end;
    *frame = strtoull(name + strlen(PREFIX), &end, 10);
    return strcasecmp(end, ".png") == 0;
}

static int compare_captures(const void *a, const void *b)
{
    const rtr_capture *left = a;
    const rtr_capture *right = b;
    return left->frame == right->frame ? strcmp(left->path, right->path) : RTR_COMPARE(left->frame, right->frame);
}

typedef struct ancestor {
    rtr_file_status status;
    const struct ancestor *parent;
} ancestor;

static bool add_capture(const char *path, rtr_captures *captures, rtr_error *error)
{
    rtr_capture capture;
    if (!frame_of(rtr_path_name(path), &capture.frame))
        return true;
    capture.path = strdup(path);
    if (capture.path && RTR_ARRAY_PUSH(*captures, capture))
        return true;
    free(capture.path);
    return rtr_fail_memory(error);
}

/* Links are followed, but not round in a circle. */
static bool visit(const char *path, const ancestor *parent, rtr_captures *captures, rtr_error *error)
{
    ancestor self = {rtr_file_status_of(path), parent};
    if (self.status.kind == RTR_FILE_MISSING)
        return rtr_file_is_link(path) || rtr_fail_errno(error, "%s", path);
    if (self.status.kind != RTR_FILE_FOLDER)
        return self.status.kind != RTR_FILE_REGULAR || add_capture(path, captures, error);
    for (; parent; parent = parent->parent)
        if (parent->status.device == self.status.device && parent->status.number == self.status.number)
            return true;
    rtr_words paths = {0};
    bool ok = rtr_folder_list(path, "*", &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = visit(paths.items[i], &self, captures, error);
    rtr_words_free(&paths);
    return ok;
}

bool rtr_captures_find(const char *folder, rtr_captures *captures, rtr_error *error)
{
    if (!visit(folder, NULL, captures, error))
        return false;
    if (captures->count)
        qsort(captures->items, captures->count, sizeof *captures->items, compare_captures);
    return true;
}

void rtr_captures_free(rtr_captures *captures)
{
    for (size_t i = 0; i < captures->count; i++)
        free(captures->items[i].path);
    free(captures->items);
}
