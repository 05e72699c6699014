#include "trace/file/salvage.h"

#include "trace/base/hash.h"
#include "trace/file/rtr_file.h"
#include "trace/model/names.h"
#include "trace/read/source.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* Marks a chunk that is to be taken out. */
#define LOST UINT32_MAX

/* Each attempt to mend can take seconds, and a file with more than a few bad chunks has more than flipped bits. */
enum { MAX_FAILED_MENDS = 3 };

typedef struct salvage {
    rtr_trace *trace;
    rtr_warnings report;
    unsigned failed_mends;
    uint64_t *ends; /* for each column, the time of its first damage that cannot be passed over */
} salvage;

static bool mend(salvage *work, rtr_chunk *chunk)
{
    const uint8_t *stored;
    rtr_error error;
    if (work->failed_mends == MAX_FAILED_MENDS || !rtr_trace_stored_bytes(work->trace, chunk, &stored, &error) ||
        rtr_chunk_check(chunk, stored, &error) || !(chunk->held = malloc(chunk->stored_size)))
        return false;
    memcpy(chunk->held, stored, chunk->stored_size);
    bool mended = rtr_hash_mend_bit(chunk->held, chunk->stored_size, chunk->checksum) &&
                  rtr_trace_check_chunk(work->trace, chunk, &error);
    work->failed_mends += !mended;
    return mended;
}

/* A replay needs none of these. */
static bool can_pass_over(const rtr_column_info *info)
{
    return info->kind == RTR_COLUMN_EVENT && info->flags & RTR_COLUMN_ASIDE && !rtr_name_is_of_input(info->name);
}

/* Each is checked before those that are made from it, which are then found to be damaged if it was lost. */
typedef enum layer { BLOCKS_AND_POOLS, SHEETS, COLUMNS, EVENTS, LAYER_COUNT } layer;

static layer layer_of(const rtr_trace *trace, const rtr_chunk *chunk)
{
    if (rtr_trace_is_shared(trace, chunk))
        return chunk->group == RTR_GROUP_SHEETS ? SHEETS : BLOCKS_AND_POOLS;
    return rtr_trace_column_kind(trace, chunk->column) == RTR_COLUMN_EVENT ? EVENTS : COLUMNS;
}

/* Writes a list of events again, without those that lack a part. False when none is left. */
static bool keep_whole_events(rtr_trace *trace, rtr_chunk *chunk)
{
    rtr_event_chunk all = {0};
    rtr_event_chunk whole = {0};
    rtr_buffer contents = {0};
    rtr_error error;
    bool ok = rtr_trace_load_events(trace, chunk, &all, &error);
    for (size_t i = 0; ok && i < all.events.count; i++) {
        rtr_event event = all.events.items[i];
        if (!rtr_trace_check_event(trace, chunk->column, event, all.bytes.data, &error))
            continue;
        rtr_buffer_put(&whole.bytes, all.bytes.data + event.body, rtr_event_stored_size(event));
        ok = RTR_ARRAY_PUSH(whole.events, event);
    }
    rtr_events_encode(&whole, chunk->first, &contents);
    rtr_compressor *compressor = ZSTD_createCCtx();
    uint8_t *held = chunk->held;
    ok = ok && whole.events.count && compressor && !whole.bytes.failed && !contents.failed &&
         rtr_chunk_seal(chunk, contents.data, contents.size, (rtr_compression){compressor, ZSTD_CLEVEL_DEFAULT, NULL},
                        &error);
    if (ok)
        free(held);
    ZSTD_freeCCtx(compressor);
    rtr_buffer_free(&contents);
    rtr_event_chunk_free(&whole);
    rtr_event_chunk_free(&all);
    return ok;
}

static bool remove_marked(rtr_trace *trace, rtr_error *error)
{
    rtr_trace_forget_memories(trace);
    size_t kept = 0;
    for (size_t i = 0; i < trace->chunks.count; i++) {
        if (trace->chunks.items[i].stored_size != LOST)
            trace->chunks.items[kept++] = trace->chunks.items[i];
        else
            free(trace->chunks.items[i].held);
    }
    trace->chunks.count = kept;
    return rtr_trace_add_chunks(trace, &(rtr_chunk_list){0}, error);
}

static bool sift(salvage *work, layer wanted, rtr_error *error)
{
    bool is_shared = wanted < COLUMNS;
    rtr_trace *trace = work->trace;
    for (rtr_chunk *chunk = trace->chunks.items; chunk != RTR_ARRAY_END(trace->chunks); chunk++) {
        if (layer_of(trace, chunk) != wanted || chunk->first >= work->ends[chunk->column] ||
            rtr_trace_check_chunk(trace, chunk, error))
            continue;
        bool mended = mend(work, chunk);
        /* Its sheet has been reported. */
        if (!rtr_chunk_is_in_sheet(chunk) || work->ends[chunk->column] == UINT64_MAX)
            rtr_warn(work->report, "%s; %s", error->message, mended ? "mended" : "lost");
        bool optional = can_pass_over(&trace->header.columns.items[chunk->column]);
        if (mended || (!is_shared && optional && keep_whole_events(trace, chunk)))
            continue;
        chunk->stored_size = LOST;
        if (!is_shared && !optional)
            work->ends[chunk->column] = chunk->first;
    }
    return remove_marked(trace, error);
}

static bool end_at(salvage *work, uint64_t end_frame, rtr_error *error)
{
    rtr_header *header = &work->trace->header;
    for (size_t i = 0; i < work->trace->chunks.count; i++) {
        rtr_chunk *chunk = &work->trace->chunks.items[i];
        if (header->columns.items[chunk->column].clock ? chunk->first >= work->ends[chunk->column]
                                                       : chunk->last >= end_frame)
            chunk->stored_size = LOST;
    }
    if (end_frame - header->first_frame < header->frame_count) {
        header->frame_count = end_frame - header->first_frame;
        if (!rtr_trace_note_unfinished(work->trace, error))
            return false;
    }
    while (header->markers.count && header->markers.items[header->markers.count - 1].frame >= end_frame)
        free(header->markers.items[--header->markers.count].name);
    return remove_marked(work->trace, error);
}

static bool keep_sound_columns(salvage *work, rtr_error *error)
{
    rtr_trace *damaged = work->trace;
    size_t count = damaged->header.columns.count;
    rtr_copy_mode *modes = calloc(count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(error);
    for (rtr_column i = 0; i < count; i++) {
        if (work->ends[i] == UINT64_MAX && !damaged->header.columns.items[i].clock)
            continue;
        modes[i] = RTR_COPY_NOTHING;
        rtr_warn(work->report, "%s: column '%s' is left out", damaged->name, rtr_trace_column_name(damaged, i));
    }
    rtr_writer *writer = NULL;
    rtr_copy_desc desc = {rtr_trace_first_frame(damaged), rtr_trace_last_frame(damaged), .modes = modes};
    bool ok = rtr_writer_create_memory(damaged->name, RTR_EFFORT_SMALL, &writer, error) &&
              rtr_trace_copy(damaged, &desc, writer, error);
    if (!ok)
        rtr_writer_abandon(writer);
    ok = ok && rtr_writer_finish_memory(writer, &work->trace, error);
    if (ok)
        rtr_trace_close(damaged);
    free(modes);
    return ok;
}

/* A chunk is kept whole or not at all, and some begin in the middle of a span. */
static uint64_t end_between_chunks(const rtr_trace *trace, uint64_t end_frame)
{
    for (uint64_t tried = UINT64_MAX; tried != end_frame;) {
        tried = end_frame;
        for (const rtr_chunk *chunk = trace->chunks.items; chunk != RTR_ARRAY_END(trace->chunks); chunk++)
            if (!trace->header.columns.items[chunk->column].clock && chunk->last >= tried)
                end_frame = RTR_MIN(end_frame, chunk->first);
    }
    return end_frame;
}

static bool make_sound(salvage *work, rtr_error *error)
{
    const rtr_header *header = &work->trace->header;
    memset(work->ends, 0xff, header->columns.count * sizeof *work->ends);
    for (layer next = 0; next < LAYER_COUNT; next++)
        if (!sift(work, next, error))
            return false;
    uint64_t end_frame = UINT64_MAX;
    for (rtr_column i = 0; i < header->columns.count; i++)
        if (!header->columns.items[i].clock)
            end_frame = RTR_MIN(end_frame, work->ends[i]);
    end_frame = end_between_chunks(work->trace, end_frame);
    return end_frame > header->first_frame ? end_at(work, end_frame, error) : keep_sound_columns(work, error);
}

bool rtr_trace_salvage(const char *path, rtr_warnings report, rtr_trace **trace, rtr_error *error)
{
    salvage work = {.report = report};
    if (!rtr_file_open_damaged(path, report, &work.trace, error))
        return false;
    work.ends = calloc(work.trace->header.columns.count + 1, sizeof *work.ends);
    bool ok = work.ends ? make_sound(&work, error) : rtr_fail_memory(error);
    free(work.ends);
    if (ok)
        *trace = work.trace;
    else
        rtr_trace_close(work.trace);
    return ok;
}
