/* Where a writer's frames go. */
#ifndef RTR_TRACE_WRITE_SINK_H
#define RTR_TRACE_WRITE_SINK_H

#include "trace/write/emit.h"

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

#endif
