#include "trace/write/packer.h"

#include "trace/codec/events.h"
#include "trace/codec/memory.h"
#include "trace/codec/signals.h"
#include "trace/read/source.h"
#include "trace/write/journal.h"
#include "trace/write/scan.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    /* A span's weight is its changed bytes and event bytes. This bounds the memory of writers and readers. */
    SPAN_WEIGHT_LIMIT = 4 << 20,
    /* The more there is to compress, the lower the level, so that packing keeps up with a busy machine. */
    LIGHT_SPAN = 640 << 10,
    LIGHT_BLOCKS = 128 << 10,
    LIGHT_STREAM_CHUNK = 16 << 10,
    MEDIUM_FACTOR = 3,
    /* A log weighs this many times less than its text, which bounds what a reader has to expand. */
    LOG_TEXT_PER_WEIGHT = 32,
    LEVEL_QUICK = 1,
    LEVEL_HEAVY = 3,
    LEVEL_MEDIUM = 9,
    LEVEL_LIGHT = 19,
};

typedef struct memory_group {
    RTR_ARRAY(rtr_byte_change) changes;
    bool changed; /* also by the span's first frame, whose changes go straight into the start */
} memory_group;

typedef struct column_state {
    uint8_t *start; /* memory at the span's first frame */
    memory_group *groups;
    int64_t value; /* a signal's latest */
    rtr_series series;
    rtr_event_chunk events;
    rtr_log *log;
} column_state;

struct rtr_span_packer {
    rtr_packer_desc desc;
    column_state *columns;
    rtr_compressor *compressor;
    rtr_buffer contents;
    uint64_t span_first;
    uint64_t frame;
    bool in_span; /* false while passing over frames that are already packed */
    size_t weight;
    size_t block_bytes;
};

static const rtr_column_info *column_info(const rtr_span_packer *packer, rtr_column column)
{
    return &packer->desc.header->columns.items[column];
}

bool rtr_span_packer_open(const rtr_packer_desc *desc, rtr_span_packer **packer, rtr_error *error)
{
    rtr_span_packer *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->desc = *desc;
    made->span_first = desc->header->first_frame;
    made->columns = calloc(desc->header->columns.count + 1, sizeof *made->columns);
    made->compressor = ZSTD_createCCtx();
    bool ok = made->columns && made->compressor;
    for (rtr_column i = 0; ok && i < desc->header->columns.count; i++) {
        const rtr_column_info *info = column_info(made, i);
        if (info->kind != RTR_COLUMN_MEMORY)
            continue;
        made->columns[i].start = calloc(info->size + 1, 1);
        made->columns[i].groups = calloc(rtr_column_group_count(info) + 1, sizeof(memory_group));
        ok = made->columns[i].start && made->columns[i].groups;
    }
    if (!ok) {
        rtr_span_packer_close(made);
        return rtr_fail_memory(error);
    }
    *packer = made;
    return true;
}

void rtr_span_packer_close(rtr_span_packer *packer)
{
    if (!packer)
        return;
    for (rtr_column i = 0; packer->columns && i < packer->desc.header->columns.count; i++) {
        column_state *state = &packer->columns[i];
        for (uint32_t group = 0; state->groups && group < rtr_column_group_count(column_info(packer, i)); group++)
            free(state->groups[group].changes.items);
        free(state->groups);
        free(state->start);
        rtr_series_free(&state->series);
        rtr_event_chunk_free(&state->events);
        rtr_log_free(state->log);
    }
    free(packer->columns);
    ZSTD_freeCCtx(packer->compressor);
    rtr_buffer_free(&packer->contents);
    free(packer);
}

bool rtr_span_packer_resume(rtr_span_packer *packer, rtr_trace *trace, uint64_t end_frame, rtr_error *error)
{
    packer->span_first = end_frame;
    bool ok = true;
    for (rtr_column i = 0; ok && end_frame > rtr_trace_first_frame(trace) && i < rtr_trace_column_count(trace); i++) {
        const rtr_column_info *info = column_info(packer, i);
        if (info->kind == RTR_COLUMN_MEMORY)
            ok = rtr_trace_read_column(trace, i, end_frame - 1, 0, packer->columns[i].start, info->size, error);
        else if (info->kind == RTR_COLUMN_SIGNAL && !info->clock)
            ok = rtr_trace_read_signal(trace, end_frame - 1, i, &packer->columns[i].value, error);
    }
    return ok;
}

static int choose_level(const rtr_span_packer *packer, size_t amount, size_t light)
{
    if (packer->desc.effort == RTR_EFFORT_QUICK)
        return LEVEL_QUICK;
    return amount <= light ? LEVEL_LIGHT : amount <= light * MEDIUM_FACTOR ? LEVEL_MEDIUM : LEVEL_HEAVY;
}

static bool add_chunk(rtr_span_packer *packer, rtr_chunk chunk, const void *contents, size_t size, int level,
                      rtr_error *error)
{
    rtr_chunk_list *chunks = packer->desc.chunks;
    if (!RTR_ARRAY_RESERVE(*chunks, chunks->count + 1))
        return rtr_fail_memory(error);
    if (!rtr_chunk_seal(&chunk, contents, size, packer->compressor, level, error))
        return rtr_fail_in(error, "column '%s'", column_info(packer, chunk.column)->name);
    chunks->items[chunks->count++] = chunk;
    return true;
}

static bool add_encoded(rtr_span_packer *packer, rtr_chunk chunk, rtr_error *error)
{
    rtr_buffer *contents = &packer->contents;
    bool ok = rtr_buffer_check(contents, error) && add_chunk(packer, chunk, contents->data, contents->size,
                                                             choose_level(packer, packer->weight, LIGHT_SPAN), error);
    contents->size = 0;
    return ok;
}

static bool pack_memory(rtr_span_packer *packer, rtr_chunk chunk, rtr_error *error)
{
    const rtr_column_info *info = column_info(packer, chunk.column);
    column_state *state = &packer->columns[chunk.column];
    for (; chunk.group < rtr_column_group_count(info); chunk.group++) {
        memory_group *group = &state->groups[chunk.group];
        if (!group->changed)
            continue;
        uint8_t *start = state->start + chunk.group * info->group_size;
        rtr_memory_encode(start, rtr_column_group_bytes(info, chunk.group), group->changes.items, group->changes.count,
                          &packer->contents);
        for (size_t i = 0; i < group->changes.count; i++)
            start[rtr_byte_change_offset(group->changes.items[i])] = (uint8_t)group->changes.items[i];
        free(group->changes.items);
        *group = (memory_group){0};
        if (!add_encoded(packer, chunk, error))
            return false;
    }
    return true;
}

static bool pack_log(rtr_span_packer *packer, rtr_chunk chunk, rtr_log *log, rtr_error *error)
{
    if (rtr_log_is_empty(log))
        return true;
    rtr_log_encode(log, chunk.first, &packer->contents);
    rtr_log_clear(log);
    return add_encoded(packer, chunk, error);
}

static bool pack_column(rtr_span_packer *packer, rtr_chunk chunk, rtr_error *error)
{
    column_state *state = &packer->columns[chunk.column];
    if (state->groups)
        return pack_memory(packer, chunk, error);
    if (state->log)
        return pack_log(packer, chunk, state->log, error);
    if (state->series.count)
        rtr_signal_encode(&state->series, 1, &packer->contents);
    else if (state->events.events.count)
        rtr_events_encode(&state->events, chunk.first, &packer->contents);
    else
        return true;
    state->series.count = state->events.events.count = state->events.bytes.size = 0;
    return add_encoded(packer, chunk, error);
}

static bool end_span(rtr_span_packer *packer, uint64_t last, rtr_error *error)
{
    for (rtr_column i = 0; i < packer->desc.header->columns.count; i++)
        if (!pack_column(packer, (rtr_chunk){.column = i, .first = packer->span_first, .last = last}, error))
            return false;
    packer->span_first = last + 1;
    packer->weight = packer->block_bytes = 0;
    return !packer->desc.span_ended || packer->desc.span_ended(packer->desc.user, last + 1, error);
}

static bool malformed(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the journal of the latest frames is malformed");
}

static bool begin_frame(rtr_span_packer *packer, uint64_t frame, rtr_error *error)
{
    if (packer->in_span) {
        uint64_t edge = packer->span_first | (RTR_SPAN_FRAMES - 1);
        bool full = packer->weight + packer->block_bytes >= SPAN_WEIGHT_LIMIT;
        if (frame <= packer->frame)
            return malformed(error);
        if ((full || frame > edge) && !end_span(packer, full ? packer->frame : edge, error))
            return false;
    }
    packer->frame = frame;
    packer->in_span = frame >= packer->span_first;
    packer->span_first = RTR_MAX(packer->span_first, frame - frame % RTR_SPAN_FRAMES);
    return true;
}

static bool take_memory(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    const rtr_column_info *info = column_info(packer, record->column);
    column_state *state = &packer->columns[record->column];
    unsigned group_bits = (unsigned)__builtin_ctz(info->group_size);
    uint32_t frame = (uint32_t)(packer->frame - packer->span_first);
    rtr_scan_reader scan = {.rows = rtr_reader_of(record->body, record->size)};
    uint64_t offset;
    uint8_t value;
    size_t count = 0;
    for (; rtr_scan_next(&scan, &offset, &value); count++) {
        if (offset >= info->size)
            return malformed(error);
        memory_group *group = &state->groups[offset >> group_bits];
        group->changed = true;
        if (!frame)
            state->start[offset] = value;
        else if (!RTR_ARRAY_PUSH(group->changes,
                                 rtr_byte_change_of((uint32_t)offset & (info->group_size - 1), frame, value)))
            return rtr_fail_memory(error);
    }
    packer->weight += count;
    return true;
}

static bool take_signal(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    column_state *state = &packer->columns[record->column];
    bool ok = state->series.count || rtr_series_add(&state->series, packer->span_first, state->value);
    state->value = rtr_unzigzag(record->first);
    return (ok && rtr_series_add(&state->series, packer->frame, state->value)) || rtr_fail_memory(error);
}

static bool take_event(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    rtr_event_chunk *events = &packer->columns[record->column].events;
    rtr_buffer_put(&events->bytes, record->body, record->size);
    packer->weight += record->size + 2;
    return RTR_ARRAY_PUSH(events->events, (rtr_event){.frame = packer->frame, .size = (uint32_t)record->first})
               ? rtr_buffer_check(&events->bytes, error)
               : rtr_fail_memory(error);
}

static bool take_log(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    rtr_log **log = &packer->columns[record->column].log;
    if (!*log)
        *log = rtr_log_create();
    if (!*log)
        return rtr_fail_memory(error);
    size_t before = rtr_log_text_size(*log);
    bool ok = rtr_log_add_encoded(*log, packer->frame, record->body, record->size, error);
    packer->weight += (rtr_log_text_size(*log) - before) / LOG_TEXT_PER_WEIGHT;
    return ok;
}

static bool take_chunk(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    rtr_chunk chunk = {.column = record->column, .first = record->first, .last = record->last};
    /* A bus fills a chunk in milliseconds, and the top level takes several times as long to save 3% of it. */
    int level = RTR_MIN(choose_level(packer, record->size, LIGHT_STREAM_CHUNK), LEVEL_MEDIUM);
    packer->block_bytes += record->size;
    if (record->kind == RTR_RECORD_BLOCK) {
        chunk.group = RTR_GROUP_BLOCKS;
        chunk.first = chunk.last = packer->frame;
        level = choose_level(packer, packer->block_bytes, LIGHT_BLOCKS);
    }
    return add_chunk(packer, chunk, record->body, record->size, level, error);
}

static bool take_record(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    if (record->kind == RTR_RECORD_FRAME)
        return begin_frame(packer, record->first, error);
    if (!packer->in_span)
        return true;
    if (record->column >= packer->desc.header->columns.count)
        return malformed(error);
    rtr_column_kind kind = column_info(packer, record->column)->kind;
    if (record->kind == RTR_RECORD_MEMORY && kind == RTR_COLUMN_MEMORY)
        return take_memory(packer, record, error);
    if (record->kind == RTR_RECORD_SIGNAL && kind == RTR_COLUMN_SIGNAL)
        return take_signal(packer, record, error);
    if (record->kind == RTR_RECORD_EVENT && kind == RTR_COLUMN_EVENT)
        return take_event(packer, record, error);
    if (record->kind == RTR_RECORD_LOG && kind == RTR_COLUMN_EVENT)
        return take_log(packer, record, error);
    if (record->kind == RTR_RECORD_BLOCK || record->kind == RTR_RECORD_CHUNK)
        return take_chunk(packer, record, error);
    return malformed(error);
}

bool rtr_span_packer_feed(rtr_span_packer *packer, const void *journal, size_t size, rtr_error *error)
{
    rtr_reader reader = rtr_reader_of(journal, size);
    rtr_record record;
    while (rtr_journal_next(&reader, &record))
        if (!take_record(packer, &record, error))
            return false;
    return !reader.failed || malformed(error);
}

bool rtr_span_packer_finish(rtr_span_packer *packer, rtr_error *error)
{
    return !packer->in_span || end_span(packer, packer->frame, error);
}
