/* The journal: a frame's changes in the order they were found, which is cheap to make on the emulation thread and to
 * save several times a second. The packer later turns it into columns. */
#ifndef RTR_TRACE_WRITE_JOURNAL_H
#define RTR_TRACE_WRITE_JOURNAL_H

#include "trace/base/buffer.h"
#include "trace/base/reader.h"

#include <retrace/trace.h>

typedef enum rtr_record_kind {
    RTR_RECORD_FRAME,  /* `first` is the frame that the following records belong to */
    RTR_RECORD_SIGNAL, /* `first` is the value, zigzagged */
    RTR_RECORD_MEMORY, /* the body is what rtr_scan wrote */
    RTR_RECORD_EVENT,  /* `first` is its size; the body is as in an event chunk */
    RTR_RECORD_BLOCK,  /* part of a large event */
    RTR_RECORD_CHUNK,  /* a stream's chunk, from tick `first` to `last` */
    RTR_RECORD_LOG,    /* a frame's lines of a log; the body is as a chunk of that one frame */
    RTR_RECORD_STATE,  /* a savestate of size `first`: a plan of size `last`, and then the bytes that it leaves */
} rtr_record_kind;

typedef struct rtr_record {
    rtr_record_kind kind;
    rtr_column column;
    uint64_t first;
    uint64_t last;
    const uint8_t *body;
    size_t size;
} rtr_record;

static inline void rtr_journal_put(rtr_buffer *journal, const rtr_record *record)
{
    rtr_buffer_put_varint(journal, record->kind);
    rtr_buffer_put_varint(journal, record->column);
    rtr_buffer_put_varint(journal, record->first);
    rtr_buffer_put_varint(journal, record->last);
    rtr_buffer_put_varint(journal, record->size);
    if (record->size)
        rtr_buffer_put(journal, record->body, record->size);
}

/* False at the end, and when the reader has failed. */
static inline bool rtr_journal_next(rtr_reader *journal, rtr_record *record)
{
    if (!journal->left)
        return false;
    record->kind = (rtr_record_kind)rtr_read_varint(journal);
    record->column = (rtr_column)rtr_read_varint(journal);
    record->first = rtr_read_varint(journal);
    record->last = rtr_read_varint(journal);
    record->size = (size_t)rtr_read_varint(journal);
    record->body = rtr_read_bytes(journal, record->size);
    return !journal->failed;
}

#endif
