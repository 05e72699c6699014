#include "trace/write/packer.h"

#include "trace/codec/events.h"
#include "trace/codec/signals.h"
#include "trace/read/source.h"
#include "trace/write/journal.h"
#include "trace/write/memory_packer.h"
#include "trace/write/pooler.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    /* A span's weight is its changed bytes and event bytes. This bounds the memory of writers and readers. */
    SPAN_WEIGHT_LIMIT = 4 << 20,
    /* Up to these amounts get the top level, and a few times more the middle one. */
    LIGHT_SPAN = 640 << 10,
    LIGHT_BLOCKS = 128 << 10,
    LIGHT_STREAM_CHUNK = 16 << 10,
    MEDIUM_FACTOR = 3,
    /* A log weighs this many times less than its text, which bounds what a reader has to expand. */
    LOG_TEXT_PER_WEIGHT = 32,
    /* Most of what a savestate's plan leaves is in pools already, but until the span ends it is in the journal. */
    STATE_BYTES_PER_WEIGHT = 8,
};

typedef struct column_state {
    rtr_memory_packer *memory;
    int64_t value; /* a signal's latest */
    rtr_series series;
    rtr_event_chunk events;
    rtr_log *log;
    rtr_pooler *pooler; /* of savestates */
} column_state;

struct rtr_span_packer {
    rtr_packer_desc desc;
    column_state *columns;
    rtr_sealer sealer;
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
    made->sealer = (rtr_sealer){desc->header, desc->chunks, desc->effort, ZSTD_createCCtx()};
    bool ok = made->columns && made->sealer.compressor;
    for (rtr_column i = 0; ok && i < desc->header->columns.count; i++) {
        if (column_info(made, i)->kind != RTR_COLUMN_MEMORY)
            continue;
        made->columns[i].memory = rtr_memory_packer_create(&made->sealer, i);
        ok = made->columns[i].memory != NULL;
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
        rtr_memory_packer_free(state->memory);
        rtr_pooler_free(state->pooler);
        rtr_series_free(&state->series);
        rtr_event_chunk_free(&state->events);
        rtr_log_free(state->log);
    }
    free(packer->columns);
    ZSTD_freeCCtx(packer->sealer.compressor);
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
            ok = rtr_trace_read_column(trace, i, end_frame - 1, 0, rtr_memory_packer_bytes(packer->columns[i].memory),
                                       info->size, error);
        else if (info->kind == RTR_COLUMN_SIGNAL && !info->clock)
            ok = rtr_trace_read_signal(trace, end_frame - 1, i, &packer->columns[i].value, error);
    }
    return ok;
}

static int choose_level(size_t amount, size_t light)
{
    if (amount <= light)
        return RTR_LEVEL_LIGHT;
    return amount <= light * MEDIUM_FACTOR ? RTR_LEVEL_MEDIUM : RTR_LEVEL_HEAVY;
}

static bool add_encoded(rtr_span_packer *packer, rtr_chunk chunk, rtr_error *error)
{
    int level = choose_level(packer->weight, LIGHT_SPAN);
    bool ok = rtr_sealer_add(&packer->sealer, &chunk, &packer->contents, NULL, level, error);
    packer->contents.size = 0;
    return ok;
}

static bool pack_log(rtr_span_packer *packer, rtr_chunk chunk, rtr_log *log, rtr_error *error)
{
    if (rtr_log_is_empty(log))
        return true;
    rtr_log_encode(log, chunk.first, &packer->contents);
    rtr_log_clear(log);
    return add_encoded(packer, chunk, error);
}

/* A narrow check value's high bytes come last. With codes of their own they take no more than their bits. */
static bool pack_signal(rtr_span_packer *packer, rtr_chunk chunk, rtr_series *series, rtr_error *error)
{
    enum { WORTH_A_PART = 256 };
    rtr_signal_encode(series, 1, &packer->contents);
    size_t size = packer->contents.size;
    size_t changes = series->count - 1;
    series->count = 0;
    bool is_narrow = column_info(packer, chunk.column)->flags & RTR_COLUMN_NARROW;
    if (!is_narrow || changes < WORTH_A_PART || size <= 2 * changes)
        return add_encoded(packer, chunk, error);
    rtr_chunk_parts parts = {{size - changes, size}, 2};
    bool ok = rtr_sealer_add(&packer->sealer, &chunk, &packer->contents, &parts, RTR_LEVEL_LIGHT, error);
    packer->contents.size = 0;
    return ok;
}

static bool pack_column(rtr_span_packer *packer, rtr_chunk chunk, rtr_error *error)
{
    column_state *state = &packer->columns[chunk.column];
    if (state->memory)
        return rtr_memory_packer_pack(state->memory, chunk.first, chunk.last, choose_level(packer->weight, LIGHT_SPAN),
                                      error);
    if (state->log)
        return pack_log(packer, chunk, state->log, error);
    if (state->series.count)
        return pack_signal(packer, chunk, &state->series, error);
    if (!state->events.events.count)
        return true;
    rtr_events_encode(&state->events, chunk.first, &packer->contents);
    state->events.events.count = state->events.bytes.size = 0;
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
    uint32_t frame = (uint32_t)(packer->frame - packer->span_first);
    rtr_reader scan = rtr_reader_of(record->body, record->size);
    return rtr_memory_packer_take(packer->columns[record->column].memory, frame, scan, &packer->weight) ||
           malformed(error);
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

static bool take_state(rtr_span_packer *packer, const rtr_record *record, rtr_error *error)
{
    column_state *state = &packer->columns[record->column];
    if (record->last > record->size)
        return malformed(error);
    if (!state->pooler)
        state->pooler = rtr_pooler_create(&packer->sealer, RTR_POOLED_STATES);
    if (!state->pooler)
        return rtr_fail_memory(error);
    rtr_buffer *bodies = &state->events.bytes;
    size_t begin = bodies->size;
    size_t rest = record->size - (size_t)record->last;
    rtr_chunk place = {.column = record->column, .first = packer->frame, .last = packer->frame};
    int level = packer->block_bytes <= LIGHT_SPAN ? RTR_LEVEL_LIGHT : RTR_LEVEL_BULK;
    rtr_buffer_put(bodies, record->body, (size_t)record->last);
    if (!rtr_pooler_add(state->pooler, record->body + record->last, rest, &place, level, bodies, error))
        return false;
    rtr_event event = {packer->frame, (uint32_t)record->first, .plan_size = (uint32_t)(bodies->size - begin)};
    packer->weight += event.plan_size;
    packer->block_bytes += rest / STATE_BYTES_PER_WEIGHT;
    return RTR_ARRAY_PUSH(state->events.events, event) ? rtr_buffer_check(bodies, error) : rtr_fail_memory(error);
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
    int level = RTR_MIN(choose_level(record->size, LIGHT_STREAM_CHUNK), RTR_LEVEL_MEDIUM);
    packer->block_bytes += record->size;
    if (record->kind == RTR_RECORD_BLOCK) {
        chunk.group = RTR_GROUP_BLOCKS;
        chunk.first = chunk.last = packer->frame;
        level = choose_level(packer->block_bytes, LIGHT_BLOCKS);
    }
    const rtr_buffer contents = {.data = (uint8_t *)record->body, .size = record->size};
    return rtr_sealer_add(&packer->sealer, &chunk, &contents, NULL, level, error);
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
    if (record->kind == RTR_RECORD_STATE && kind == RTR_COLUMN_EVENT)
        return take_state(packer, record, error);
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
