/* Where two traces part, in detail: what `retrace diff` reports.
 *
 *     rtr_diff_report *report;
 *     rtr_diff_open(a, b, &(rtr_diff_options){.ignore = "pad.*,0x100+256"}, &report, &error);
 *     const rtr_difference *found;
 *     for (size_t i = 0; (found = rtr_diff_range_at(report, i)); i++)
 *         printf("0x%04x parts at frame %" PRIu64 "\n", found->address, found->first_frame);
 *     bool same = rtr_diff_verdict_of(report) == RTR_DIFF_SAME;
 *     rtr_diff_close(report);
 *
 * Frames are A's throughout. Close a report before its traces. What a call returns lasts until the next call on the
 * same report, and its struct may gain members at the end.
 */
#ifndef RETRACE_DIFF_H
#define RETRACE_DIFF_H

#include <retrace/trace.h>

typedef struct rtr_diff_report rtr_diff_report;

/* The zero value compares everything. */
typedef struct rtr_diff_options {
    /* Columns and ranges of addresses, with commas between. A word that matches nothing is RTR_ERROR_NOT_FOUND. */
    const char *only;
    const char *ignore;
    bool common; /* leaves out the columns and addresses that only one trace has, and frames before a branch */
    /* Each a frame number or one of A's markers; NULL leaves that end open. */
    const char *from;
    const char *to;
    int64_t shift;      /* A's frame N, or a log's instruction N, is held against B's N + shift */
    size_t most_ranges; /* keeps only so many of the earliest; 0 keeps all */
    /* For CPU logs. */
    uint8_t ignored_flags; /* bits of P */
    int64_t cycle_offset;  /* B's cycles are expected to be this many ahead */
    /* For two emulators. */
    bool finds_shift;  /* in place of `shift`; RTR_ERROR_NOT_FOUND when the traces have nothing to go by */
    bool written_only; /* leaves out each byte until it has changed on one side or the other */
} rtr_diff_options;

/* The options may be NULL. */
RTR_API bool rtr_diff_open(rtr_trace *a, rtr_trace *b, const rtr_diff_options *options, rtr_diff_report **report,
                           rtr_error *error);
RTR_API void rtr_diff_close(rtr_diff_report *report);

/* The numbers are the command's exit statuses. */
typedef enum rtr_diff_verdict {
    RTR_DIFF_SAME,
    RTR_DIFF_DIFFERENT,
    RTR_DIFF_CANNOT_TELL, /* nothing differs, but something was not compared */
} rtr_diff_verdict;

RTR_API rtr_diff_verdict rtr_diff_verdict_of(const rtr_diff_report *report);
RTR_API int64_t rtr_diff_shift_of(const rtr_diff_report *report);
/* These three are false when there is no such difference. The first also counts one trace's ending before the other. */
RTR_API bool rtr_diff_first_frame(const rtr_diff_report *report, uint64_t *frame);
/* Of a 6502's bus, by A's count. */
RTR_API bool rtr_diff_first_cycle(const rtr_diff_report *report, uint64_t *cycle);
/* The frames, in order, on which both traces have a screenshot and their pixels differ. */
RTR_API bool rtr_diff_shot_at(const rtr_diff_report *report, size_t index, uint64_t *frame);

typedef struct rtr_difference {
    const char *column;
    uint64_t first_frame;
    uint64_t last_frame;
    bool heals; /* it is equal again after the last frame */
    /* For memory, the first address that parts, and how many bytes do. Otherwise both are 0. */
    uint32_t address;
    uint32_t size;
    /* The values on the first frame. For events, how many that frame has. */
    int64_t a;
    int64_t b;
    /* For events, the first that differs, made printable. Otherwise empty. */
    const char *a_text;
    const char *b_text;
    bool by_check; /* only a check value shows it, as against a stripped trace, so there is no address */
    /* For a field of two CPU logs, where it first differs. Its frames are then 0, as logs have none. */
    uint64_t a_line;
    uint64_t b_line;
} rtr_difference;

/* Earliest first, and NULL past the last. A range is neighbouring bytes that part on the same frame. */
RTR_API const rtr_difference *rtr_diff_column_at(rtr_diff_report *report, size_t index);
RTR_API const rtr_difference *rtr_diff_range_at(rtr_diff_report *report, size_t index);

/* Something that was not compared, and that the options did not leave out. */
typedef struct rtr_not_compared {
    const char *what; /* such as "bus.addr", "0x0800-0x0fff" or "frames 0 to 599" */
    const char *why;
} rtr_not_compared;

/* NULL past the last. */
RTR_API const rtr_not_compared *rtr_diff_not_compared_at(rtr_diff_report *report, size_t index);

#endif
