/* Holds a writer's frames against a trace as they end, at a cost in proportion to what changes. */
#ifndef RTR_TRACE_COMPARE_VERIFIER_H
#define RTR_TRACE_COMPARE_VERIFIER_H

#include "trace/compare/choice.h"
#include "trace/write/running_hash.h"

#include <retrace/writer.h>

enum { RTR_DESYNC_DETAILS = 32, RTR_DESYNC_TEXT = 96 };

typedef struct rtr_mismatch {
    rtr_column column; /* in the trace */
    uint32_t address;  /* of a memory byte */
    int64_t expected;  /* for events, how many the frame has */
    int64_t actual;
    bool of_running_hash;                /* the check values agree, and the texts give the running hashes that do not */
    char expected_text[RTR_DESYNC_TEXT]; /* for events, the first that differs, made printable */
    char actual_text[RTR_DESYNC_TEXT];
} rtr_mismatch;

typedef struct rtr_desync {
    uint64_t frame;
    uint64_t last_frame; /* later than `frame` when a running hash shows only that it lies between the two */
    size_t count;        /* of bytes, signals and event columns; at most RTR_DESYNC_DETAILS have details */
    rtr_mismatch details[RTR_DESYNC_DETAILS];
} rtr_desync;

typedef struct rtr_verifier rtr_verifier;

/* Compares the trace's chosen columns, except streams and those that are set aside: memory by address, and the rest by
 * name. It warns of what the writer lacks, and borrows all three. The choice has been resolved. */
bool rtr_verifier_open(rtr_trace *trace, const rtr_writer *writer, const rtr_choice *choice, rtr_warnings warnings,
                       rtr_verifier **verifier, rtr_error *error);
void rtr_verifier_close(rtr_verifier *verifier);
/* Before the first check: compares a signal only from this frame on. UINT64_MAX leaves out any kind of column. */
void rtr_verifier_delay(rtr_verifier *verifier, rtr_column column, uint64_t frame);
/* For a first frame that is restored and not run: events of which the trace has only check values are then unknown. */
void rtr_verifier_pass_over_events(rtr_verifier *verifier, uint64_t frame);
/* Of one of the trace's check signals, over the frames of the latest span that it has checked. False if none. */
bool rtr_verifier_running_hash(const rtr_verifier *verifier, rtr_column column, rtr_running_hash *hash);
/* For a run that moves to another writer: takes over the frames that the running hashes have yet to cover. */
void rtr_verifier_continue(rtr_verifier *verifier, const rtr_verifier *earlier);
/* Fails when finding no desync would prove too little, because the writer lacks something or nothing is compared. */
bool rtr_verifier_require_all(const rtr_verifier *verifier, rtr_error *error);
/* Call it after each frame ends, with no frame left out. `desync->count` is 0 when the frame matches. */
bool rtr_verifier_check(rtr_verifier *verifier, rtr_desync *desync, rtr_error *error);

#endif
