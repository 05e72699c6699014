/* Turns the journal's frames into chunks, a span at a time.
 *
 * A span ends at each multiple of RTR_SPAN_FRAMES, and early when it holds very many changes. Both depend only on the
 * frames themselves, so a run packs to the same chunks whatever the threads do. */
#ifndef RTR_TRACE_WRITE_PACKER_H
#define RTR_TRACE_WRITE_PACKER_H

#include "trace/model/chunk.h"
#include "trace/write/emit.h"

typedef struct rtr_span_packer rtr_span_packer;

typedef struct rtr_packer_desc {
    const rtr_header *header; /* borrowed; only its columns and first frame are read */
    rtr_effort effort;
    rtr_chunk_list *chunks; /* borrowed; finished chunks are appended */
    /* Optional: called when `chunks` completes every frame before `end_frame`. */
    bool (*span_ended)(void *user, uint64_t end_frame, rtr_error *error);
    void *user;
} rtr_packer_desc;

bool rtr_span_packer_open(const rtr_packer_desc *desc, rtr_span_packer **packer, rtr_error *error);
void rtr_span_packer_close(rtr_span_packer *packer);
/* Takes up where a trace's chunks end. Frames of the journal before that one are passed over. */
bool rtr_span_packer_resume(rtr_span_packer *packer, rtr_trace *trace, uint64_t end_frame, rtr_error *error);
/* The journal holds whole frames. */
bool rtr_span_packer_feed(rtr_span_packer *packer, const void *journal, size_t size, rtr_error *error);
/* Ends the last span. */
bool rtr_span_packer_finish(rtr_span_packer *packer, rtr_error *error);

#endif
