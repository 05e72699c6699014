/* Where two traces part. Chunks with equal hashes are passed over undecoded.
 *
 *     rtr_diff diff;
 *     rtr_diff_run(a, b, &(rtr_diff_desc){0}, &diff, error);
 *     if (diff.differs)
 *         printf("%" PRIu64 "\n", diff.first_frame);
 *     else if (rtr_diff_require_verdict(&diff, error))
 *         puts("the same");
 *     rtr_diff_free(&diff);
 *
 * Memory is compared by address, whatever its columns are called, and the rest by name. What was neither compared nor
 * left out is a gap: traces with a gap and no difference are not known to be the same. Frames are A's throughout. Two
 * CPU logs are compared by row alone, and `shift` then counts rows.
 */
#ifndef RTR_TRACE_COMPARE_DIFF_H
#define RTR_TRACE_COMPARE_DIFF_H

#include "trace/base/words.h"
#include "trace/compare/diff_logs.h"
#include "trace/model/bus.h"
#include "trace/model/header.h"

enum { RTR_DIFF_TEXT = 96, RTR_GAP_TEXT = 320 };

typedef struct rtr_diff_selection {
    rtr_words words;   /* borrowed: columns, as shell patterns such as "pad.*", ranges, and names */
    rtr_ranges ranges; /* the caller leaves these empty */
} rtr_diff_selection;

/* Adds the words of a list with commas, which it cuts up in place. */
bool rtr_diff_selection_add(rtr_diff_selection *selection, char *list, rtr_error *error);
void rtr_diff_selection_free(rtr_diff_selection *selection);

typedef struct rtr_diff rtr_diff;

typedef struct rtr_picture_finding {
    bool is_compared;
    bool is_cropped;           /* they had two sizes, so only the middle was */
    uint64_t frame_count;      /* on which they differ */
    uint64_t recoloured_count; /* of those, where the shapes are alike */
    uint64_t first_frame;
    uint64_t last_frame;
    bool first_is_recoloured;
    uint32_t x; /* the first pixel that does, and its colours */
    uint32_t y;
    uint32_t colours[2];
} rtr_picture_finding;

/* Fills in a zeroed finding, for the diff's frames and shift. */
typedef bool rtr_picture_comparer(void *user, const rtr_diff *diff, rtr_picture_finding *finding, rtr_error *error);

typedef struct rtr_diff_desc {
    int64_t shift;      /* A's frame N is held against B's frame N + shift */
    bool finds_shift;   /* in place of that one */
    bool written_only;  /* leaves out each byte until it has changed on one side or the other */
    bool follows_names; /* where two builds' variables have moved, compares those in place of work RAM */
    bool has_span;
    uint64_t from;
    uint64_t to;
    rtr_diff_selection only; /* everything, when it is empty */
    rtr_diff_selection ignored;
    bool ignores_extra[2]; /* leaves out the columns, addresses and frames that only A has, or only B */
    size_t range_limit;    /* how many of the earliest address ranges to keep */
    rtr_cpulog_rules log_rules;
    rtr_picture_comparer *compare_pictures; /* in place of their check values and the screenshots; may be NULL */
    void *picture_user;
} rtr_diff_desc;

typedef struct rtr_divergence {
    rtr_column column;
    uint64_t first_frame;
    uint64_t last_frame; /* it heals if this is before the last frame that was compared */
    rtr_range range;     /* for a column: the first address that parts, and how many bytes ever do */
    int64_t a;           /* on the first frame; for events, how many it has */
    int64_t b;
} rtr_divergence;

typedef struct rtr_column_divergence {
    rtr_divergence where;
    bool parted;                /* always, in a result */
    bool by_check;              /* only a check value or running hash shows it, so there are no values and no address */
    char a_text[RTR_DIFF_TEXT]; /* the first event that differs, made printable */
    char b_text[RTR_DIFF_TEXT];
} rtr_column_divergence;

/* The first cycle on which two buses differ. */
typedef struct rtr_bus_divergence {
    bool differs;
    uint64_t frame;
    uint64_t ticks[2]; /* by each trace's count */
    rtr_bus_cycle cycles[2];
} rtr_bus_divergence;

typedef enum rtr_gap_kind {
    RTR_GAP_COLUMN,
    RTR_GAP_ADDRESSES,
    RTR_GAP_FIRST_FRAMES,
    RTR_GAP_LAST_FRAMES,
    RTR_GAP_LINES,    /* at the end of a log */
    RTR_GAP_CYCLES,   /* of a bus, from the end of a log on */
    RTR_GAP_CUT_LINE, /* half of a last line, such as a crash leaves */
    RTR_GAP_UNNAMED,  /* work RAM outside the variables that two builds share */
    RTR_GAP_EVERYTHING,
} rtr_gap_kind;

typedef enum rtr_gap_cause {
    RTR_GAP_ONLY_IN_A,
    RTR_GAP_ONLY_IN_B,
    RTR_GAP_IN_NEITHER,
    RTR_GAP_UNRESTORED,    /* it differs, as it may after a savestate that does not carry it */
    RTR_GAP_CHECKED_WHOLE, /* its check value differs, perhaps only in addresses that were left out */
    RTR_GAP_SHIFTED,
    RTR_GAP_UNPAIRED,
    RTR_GAP_CROPPED,
    RTR_GAP_INCOMPARABLE,
    RTR_GAP_MOVED,
    RTR_GAP_NOTHING_SHARED,
} rtr_gap_cause;

typedef struct rtr_diff_gap {
    rtr_gap_kind kind;
    rtr_gap_cause cause;
    const char *column; /* NULL unless it lies in one */
    uint64_t first;     /* addresses, or the frames or lines of the trace that has them */
    uint64_t last;
} rtr_diff_gap;

struct rtr_diff {
    const rtr_trace *traces[2]; /* borrowed, as are the names in the gaps */
    bool differs;
    uint64_t first_frame;
    int64_t shift; /* as given or found */

    /* The frames that were compared: none, when `from` is past `to`. */
    uint64_t from;
    uint64_t to;
    bool starts_differ; /* a branch that starts within the other trace is not such a difference */
    bool ends_differ;

    /* Each by first frame. A range is neighbouring bytes that part on the same frame. */
    RTR_ARRAY(rtr_column_divergence) columns;
    RTR_ARRAY(rtr_divergence) ranges;
    size_t range_count;        /* before the limit */
    RTR_ARRAY(uint64_t) shots; /* the frames where both have a screenshot, and their pixels differ */

    size_t moved_count;     /* variables that were compared at another address in B; addresses are A's */
    bool is_by_name;        /* work RAM was compared only by its variables */
    size_t unwritten_bytes; /* that differed while `written_only` left them out */
    rtr_picture_finding pictures;
    rtr_bus_divergence bus;
    bool of_logs;
    rtr_cpulog_comparison log;

    size_t compared_columns; /* and pieces of memory */
    RTR_ARRAY(rtr_diff_gap) gaps;
};

/* Release the result with rtr_diff_free, after a failure too. */
bool rtr_diff_run(rtr_trace *a, rtr_trace *b, const rtr_diff_desc *desc, rtr_diff *diff, rtr_error *error);
void rtr_diff_free(rtr_diff *diff);
/* Fails with RTR_ERROR_UNRECORDED, naming the first gap, when there are gaps and no difference. */
bool rtr_diff_require_verdict(const rtr_diff *diff, rtr_error *error);
bool rtr_diff_selects(const rtr_diff_desc *desc, const char *column_name);
/* Such as "0x0800-0x0fff", and "only in a.rtr". */
void rtr_diff_name_gap(const rtr_diff_gap *gap, char name[RTR_GAP_TEXT]);
void rtr_diff_explain_gap(const rtr_diff *diff, const rtr_diff_gap *gap, char reason[RTR_GAP_TEXT]);

#endif
