/* The shots of a trace, each paired by label with another trace's, and given a file name that is safe to write. */
#ifndef RTR_TOOLS_CHECKS_SHOTS_COMPARISON_H
#define RTR_TOOLS_CHECKS_SHOTS_COMPARISON_H

#include "trace/base/picture.h"

#include <retrace/trace.h>

enum { SHOT_OURS, SHOT_THEIRS, SHOT_SIDES };

typedef enum shot_verdict { SHOT_UNCOMPARED, SHOT_SAME, SHOT_CHANGED, SHOT_ADDED, SHOT_REMOVED } shot_verdict;

typedef struct shot_side {
    bool present;
    uint64_t frame;
    uint64_t distance; /* from the marker to the capture: 0 unless the run was imported */
    uint32_t width;
    uint32_t height;
} shot_side;

typedef struct shot_pair {
    const char *label;
    char *file;
    shot_side sides[SHOT_SIDES];
    shot_verdict verdict;
    size_t different_pixels;
} shot_pair;

typedef struct shot_comparison {
    rtr_trace *traces[SHOT_SIDES]; /* borrowed; theirs may be NULL */
    const char *names[SHOT_SIDES];
    RTR_ARRAY(shot_pair) pairs;     /* ours by frame, then those that only they have */
    RTR_ARRAY(const char *) unshot; /* our markers that have no screenshot */
    size_t difference_count;
} shot_comparison;

/* The folders of a report that hold their picture of a shot that differs, and both pictures side by side. */
#define SHOT_THEIR_FOLDER "against/"
#define SHOT_DIFF_FOLDER "diff/"

/* Given the traces, fills in the rest. Free it even after a failure. */
bool shot_comparison_make(shot_comparison *comparison, rtr_error *error);
void shot_comparison_free(shot_comparison *comparison);
/* Replaces the buffer's contents with one side's PNG, and decodes it. */
bool shot_load(const shot_comparison *comparison, const shot_pair *pair, unsigned side, rtr_buffer *png,
               rtr_image *image, rtr_error *error);
const char *shot_verdict_name(shot_verdict verdict);

static inline bool shot_differs(const shot_pair *pair)
{
    return pair->verdict != SHOT_UNCOMPARED && pair->verdict != SHOT_SAME;
}

#endif
