#include "trace/formats/duckstation/captures.h"

#include <ctype.h>
#include <errno.h>
#include <fts.h>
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
    return left->frame == right->frame ? strcmp(left->path, right->path) : left->frame < right->frame ? -1 : 1;
}

static bool visit(const FTSENT *entry, rtr_captures *captures, rtr_error *error)
{
    if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        errno = entry->fts_errno;
        return rtr_fail_errno(error, "%s", entry->fts_path);
    }
    rtr_capture capture;
    if (entry->fts_info != FTS_F || !frame_of(entry->fts_name, &capture.frame))
        return true;
    capture.path = strdup(entry->fts_path);
    if (capture.path && RTR_ARRAY_PUSH(*captures, capture))
        return true;
    free(capture.path);
    return rtr_fail_memory(error);
}

bool rtr_captures_find(const char *folder, rtr_captures *captures, rtr_error *error)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return rtr_fail_errno(error, "%s", folder);
    bool ok = true;
    for (const FTSENT *entry = fts_read(walk); ok && entry; entry = fts_read(walk))
        ok = visit(entry, captures, error);
    fts_close(walk);
    if (ok && captures->count)
        qsort(captures->items, captures->count, sizeof *captures->items, compare_captures);
    return ok;
}

void rtr_captures_free(rtr_captures *captures)
{
    for (size_t i = 0; i < captures->count; i++)
        free(captures->items[i].path);
    free(captures->items);
}
