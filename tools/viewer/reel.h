/* The projector's pictures of recent frames, compressed, because a machine cannot run backwards. */
#ifndef RTR_TOOLS_VIEWER_REEL_H
#define RTR_TOOLS_VIEWER_REEL_H

#include "tools/viewer/projector.h"

#include <zstd.h>

/* Frames this close to the wanted one are kept whatever they cost. */
enum { VIEW_REEL_FRAMES = 4096, VIEW_REEL_BEHIND = 360, VIEW_REEL_AHEAD = 180 };

typedef struct view_still {
    uint64_t frame;
    view_outcome outcome;
    unsigned attempts;
    rtr_picture shape; /* without its pixels */
    void *bytes;       /* compressed pixels, or the reason for a failure; NULL in an empty place */
    size_t size;
} view_still;

/* The zero value is empty. */
typedef struct view_reel {
    view_still stills[VIEW_REEL_FRAMES];
    uint64_t wanted;
    size_t size;
    ZSTD_CCtx *compressor;
    rtr_buffer scratch;
} view_reel;

void view_reel_free(view_reel *reel);
/* NULL when the frame is not kept. */
view_still *view_reel_find(view_reel *reel, uint64_t frame);
bool view_reel_keep(view_reel *reel, uint64_t frame, view_outcome outcome, const rtr_picture *picture,
                    rtr_error *error);
bool view_reel_keep_failure(view_reel *reel, uint64_t frame, const char *reason, rtr_error *error);
/* Appends a PNG, or the reason for a failure. */
bool view_reel_develop(view_reel *reel, const view_still *still, rtr_buffer *out, rtr_error *error);

#endif
