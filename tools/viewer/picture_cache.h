/* The replayer's pictures of recent frames, compressed, because a machine cannot run backwards. */
#ifndef RTR_TOOLS_VIEWER_REEL_H
#define RTR_TOOLS_VIEWER_REEL_H

#include "tools/viewer/replayer.h"

#include <zstd.h>

/* Frames this close to the wanted one are kept whatever they cost. */
enum { VIEW_CACHE_FRAMES = 4096, VIEW_CACHE_BEHIND = 360, VIEW_CACHE_AHEAD = 180 };

typedef struct view_cached_picture {
    uint64_t frame;
    view_outcome outcome;
    unsigned attempts;
    rtr_picture shape; /* without its pixels */
    void *bytes;       /* compressed pixels, or the reason for a failure; NULL in an empty place */
    size_t size;
} view_cached_picture;

/* The zero value is empty. */
typedef struct view_picture_cache {
    view_cached_picture pictures[VIEW_CACHE_FRAMES];
    uint64_t wanted;
    size_t size;
    ZSTD_CCtx *compressor;
    rtr_buffer scratch;
} view_picture_cache;

void view_cache_free(view_picture_cache *cache);
/* NULL when the frame is not kept. */
view_cached_picture *view_cache_find(view_picture_cache *cache, uint64_t frame);
bool view_cache_keep(view_picture_cache *cache, uint64_t frame, view_outcome outcome, const rtr_picture *picture,
                     rtr_error *error);
bool view_cache_keep_failure(view_picture_cache *cache, uint64_t frame, view_outcome outcome, const char *reason,
                             rtr_error *error);
/* Appends a PNG, or the reason for a failure. */
bool view_cache_write_png(view_picture_cache *cache, const view_cached_picture *kept, rtr_buffer *out,
                          rtr_error *error);

#endif
