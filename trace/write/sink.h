/* Where a writer's frames go. */
#ifndef RTR_TRACE_WRITE_SINK_H
#define RTR_TRACE_WRITE_SINK_H

#include "trace/emit.h"

/* The first member of each sink's own struct. */
typedef struct rtr_sink {
    /* The header has the columns and the frames so far, and only the properties and markers set since the last call.
     * The journal has one frame, or at the very end just stream chunks. */
    bool (*take)(struct rtr_sink *sink, const rtr_header *header, const rtr_buffer *journal, rtr_error *error);
    /* Only a sink in memory gives a trace. */
    bool (*finish)(struct rtr_sink *sink, rtr_trace **trace, rtr_error *error);
    void (*close)(struct rtr_sink *sink);
} rtr_sink;

/* The writer owns the sink, which may be NULL, even when this fails. The name is for messages. */
bool rtr_writer_create_on(rtr_sink *sink, const char *name, rtr_writer **writer, rtr_error *error);

/* What a writer knows of the frame that has just ended. */
const rtr_header *rtr_writer_header(const rtr_writer *writer);
const rtr_buffer *rtr_writer_last_journal(const rtr_writer *writer);
const uint8_t *rtr_writer_memory(const rtr_writer *writer, rtr_column column);
int64_t rtr_writer_signal(const rtr_writer *writer, rtr_column column);

#endif
