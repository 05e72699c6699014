/* A sink that packs frames as they come, into a trace that lives in memory. */
#include "trace/read/source.h"
#include "trace/write/packer.h"
#include "trace/write/sink.h"

#include <stdlib.h>
#include <string.h>

typedef struct memory_sink {
    rtr_sink sink;
    char *name;
    rtr_effort effort;
    rtr_header header;
    rtr_chunk_list chunks;
    rtr_span_packer *packer;
} memory_sink;

static bool take(rtr_sink *sink, const rtr_header *header, const rtr_buffer *journal, rtr_error *error)
{
    memory_sink *self = (memory_sink *)sink;
    rtr_packer_desc desc = {.header = &self->header, .effort = self->effort, .chunks = &self->chunks};
    bool ok = self->header.frame_count ? rtr_header_merge(&self->header, header, error)
                                       : rtr_header_copy(header, &self->header, error);
    self->header.frame_count = header->frame_count;
    return (ok && (self->packer || rtr_span_packer_open(&desc, &self->packer, error)) &&
            rtr_span_packer_feed(self->packer, journal->data, journal->size, error)) ||
           rtr_fail_in(error, "%s", self->name);
}

static bool finish(rtr_sink *sink, rtr_trace **trace, rtr_error *error)
{
    memory_sink *self = (memory_sink *)sink;
    if (!trace)
        return true;
    if (!rtr_span_packer_finish(self->packer, error))
        return false;
    rtr_span_packer_close(self->packer);
    self->packer = NULL;
    return rtr_trace_assemble(self->name, &self->header, &self->chunks, NULL, trace, error);
}

static void close_sink(rtr_sink *sink)
{
    memory_sink *self = (memory_sink *)sink;
    rtr_span_packer_close(self->packer);
    rtr_header_free(&self->header);
    rtr_chunk_list_free(&self->chunks);
    free(self->name);
    free(self);
}

bool rtr_writer_create_memory(const char *name, rtr_effort effort, rtr_writer **writer, rtr_error *error)
{
    memory_sink *self = malloc(sizeof *self);
    char *copy = strdup(name);
    if (!self || !copy) {
        free(self);
        free(copy);
        return rtr_fail_memory(error);
    }
    *self = (memory_sink){.sink = {take, finish, close_sink}, .name = copy, .effort = effort};
    return rtr_writer_create_on(&self->sink, name, writer, error);
}
