/* An open trace's header and its index of chunks. */
#include "trace/base/text.h"
#include "trace/codec/signals.h"
#include "trace/model/names.h"
#include "trace/read/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

static bool chunk_fits(const rtr_trace *trace, const rtr_chunk *chunk, const rtr_chunk *before)
{
    if (chunk->column >= trace->header.columns.count || chunk->first > chunk->last || chunk->last > RTR_MAX_TIME)
        return false;
    const rtr_column_info *info = &trace->header.columns.items[chunk->column];
    bool shared = rtr_trace_is_shared(trace, chunk);
    if (rtr_chunk_is_in_sheet(chunk) && (shared || info->kind != RTR_COLUMN_MEMORY))
        return false;
    if (!shared && before && before->column == chunk->column && before->group == chunk->group &&
        before->last >= chunk->first)
        return false;
    if (info->clock)
        return info->stream == chunk->column && !chunk->group && chunk->last - chunk->first < RTR_MAX_CHUNK_TICKS;
    return (shared || chunk->group < (info->kind == RTR_COLUMN_MEMORY ? rtr_column_group_count(info) : 1)) &&
           chunk->first >= rtr_trace_first_frame(trace) && chunk->last <= rtr_trace_last_frame(trace) &&
           chunk->first / RTR_SPAN_FRAMES == chunk->last / RTR_SPAN_FRAMES;
}

bool rtr_trace_add_chunks(rtr_trace *trace, rtr_chunk_list *chunks, rtr_error *error)
{
    rtr_trace_forget_memories(trace);
    trace->signal_chunk = NULL;
    rtr_trace_forget_shared(trace);
    if (!RTR_ARRAY_RESERVE(trace->chunks, trace->chunks.count + chunks->count + 1)) {
        rtr_chunk_list_free(chunks);
        return rtr_fail_memory(error);
    }
    for (size_t i = 0; i < chunks->count; i++)
        trace->chunks.items[trace->chunks.count++] = chunks->items[i];
    chunks->count = 0;
    rtr_chunk_list_free(chunks);
    rtr_chunk *items = trace->chunks.items;
    qsort(items, trace->chunks.count, sizeof *items, rtr_chunk_compare);
    for (size_t i = 0; i < trace->chunks.count; i++)
        if (!chunk_fits(trace, &items[i], i ? &items[i - 1] : NULL))
            return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: a chunk of column %u does not fit the header", trace->name,
                            items[i].column);
    if (trace->header.predates_map && !rtr_trace_map_version1(trace, error))
        return rtr_fail_in(error, "%s", trace->name);
    return rtr_trace_list_extents(trace, error);
}

bool rtr_trace_assemble(const char *name, rtr_header *header, rtr_chunk_list *chunks, rtr_source *source,
                        rtr_trace **trace, rtr_error *error)
{
    rtr_trace *made = malloc(sizeof *made);
    if (made) {
        *made = (rtr_trace){.name = strdup(name), .header = *header, .source = source};
        *header = (rtr_header){0};
    } else if (source) {
        source->close(source);
    }
    bool ok = made && made->name ? rtr_trace_add_chunks(made, chunks, error) : rtr_fail_memory(error);
    rtr_header_free(header);
    rtr_chunk_list_free(chunks);
    if (ok)
        *trace = made;
    else
        rtr_trace_close(made);
    return ok;
}

void rtr_trace_close(rtr_trace *trace)
{
    if (!trace)
        return;
    rtr_trace_attach_symbols(trace, NULL);
    rtr_trace_forget_memories(trace);
    if (trace->source)
        trace->source->close(trace->source);
    rtr_header_free(&trace->header);
    rtr_chunk_list_free(&trace->chunks);
    ZSTD_freeDCtx(trace->decompressor);
    rtr_buffer_free(&trace->stored);
    rtr_buffer_free(&trace->signal_contents);
    rtr_series_free(&trace->signal);
    free(trace->extents.items);
    rtr_trace_forget_shared(trace);
    rtr_buffer_free(&trace->pool_contents);
    free(trace->name);
    free(trace);
}

void rtr_trace_attach_symbols(rtr_trace *trace, rtr_attachment *symbols)
{
    if (trace->symbols)
        trace->symbols->release(trace->symbols);
    trace->symbols = symbols;
}

rtr_attachment *rtr_trace_attached_symbols(const rtr_trace *trace)
{
    return trace->symbols;
}

const char *rtr_trace_name(const rtr_trace *trace)
{
    return trace->name;
}

bool rtr_trace_is_unfinished(const rtr_trace *trace)
{
    const char *noted = rtr_trace_property(trace, RTR_KEY_UNFINISHED);
    uint64_t frame;
    return trace->state != RTR_TRACE_SEALED ||
           (noted && rtr_text_to_u64(noted, &frame) && frame == rtr_trace_last_frame(trace));
}

bool rtr_trace_note_unfinished(rtr_trace *trace, rtr_error *error)
{
    char frame[sizeof "18446744073709551615"];
    snprintf(frame, sizeof frame, "%" PRIu64, rtr_trace_last_frame(trace));
    return rtr_header_set_property(&trace->header, RTR_KEY_UNFINISHED, frame, error);
}

rtr_trace_state rtr_trace_get_state(const rtr_trace *trace)
{
    return trace->state;
}

const rtr_header *rtr_trace_header(const rtr_trace *trace)
{
    return &trace->header;
}

rtr_header *rtr_trace_edit_header(rtr_trace *trace)
{
    return &trace->header;
}

uint64_t rtr_trace_first_frame(const rtr_trace *trace)
{
    return trace->header.first_frame;
}

uint64_t rtr_trace_last_frame(const rtr_trace *trace)
{
    return trace->header.first_frame + trace->header.frame_count - 1;
}

const char *rtr_trace_property(const rtr_trace *trace, const char *key)
{
    return rtr_header_property(&trace->header, key);
}

size_t rtr_trace_property_count(const rtr_trace *trace)
{
    return trace->header.properties.count;
}

const char *rtr_trace_property_key(const rtr_trace *trace, size_t index)
{
    return index < trace->header.properties.count ? trace->header.properties.items[index].key : NULL;
}

const char *rtr_trace_console(const rtr_trace *trace)
{
    return *trace->header.map.console ? trace->header.map.console : NULL;
}

size_t rtr_trace_marker_count(const rtr_trace *trace)
{
    return trace->header.markers.count;
}

const char *rtr_trace_marker_at(const rtr_trace *trace, size_t index, uint64_t *frame)
{
    if (index >= trace->header.markers.count)
        return NULL;
    *frame = trace->header.markers.items[index].frame;
    return trace->header.markers.items[index].name;
}

bool rtr_trace_find_marker(const rtr_trace *trace, const char *name, uint64_t *frame)
{
    const rtr_marker *marker = rtr_header_find_marker(&trace->header, name);
    if (marker)
        *frame = marker->frame;
    return marker != NULL;
}

size_t rtr_trace_column_count(const rtr_trace *trace)
{
    return trace->header.columns.count;
}

const char *rtr_trace_column_name(const rtr_trace *trace, rtr_column column)
{
    return column < trace->header.columns.count ? trace->header.columns.items[column].name : NULL;
}

rtr_column_kind rtr_trace_column_kind(const rtr_trace *trace, rtr_column column)
{
    return column < trace->header.columns.count ? trace->header.columns.items[column].kind : RTR_COLUMN_NONE;
}

bool rtr_trace_find_column(const rtr_trace *trace, const char *name, rtr_column *column)
{
    return rtr_header_find_column(&trace->header, name, column);
}

bool rtr_trace_has_frame(const rtr_trace *trace, uint64_t frame, rtr_error *error)
{
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t last = rtr_trace_last_frame(trace);
    return (frame >= first && frame <= last) ||
           rtr_fail(error, RTR_ERROR_INVALID,
                    "%s: there is no frame %" PRIu64 "; its frames are %" PRIu64 " to %" PRIu64, trace->name, frame,
                    first, last);
}

/* How many chunks sort before this column, group and time. */
static size_t count_before(const rtr_trace *trace, rtr_column column, uint32_t group, uint64_t time)
{
    rtr_chunk probe = {.column = column, .group = group, .first = time};
    size_t low = 0;
    for (size_t high = trace->chunks.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (rtr_chunk_compare(&trace->chunks.items[middle], &probe) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const rtr_chunk *rtr_trace_all_chunks(const rtr_trace *trace, size_t *count)
{
    *count = trace->chunks.count;
    return trace->chunks.items;
}

const rtr_chunk *rtr_trace_chunks(const rtr_trace *trace, rtr_column column, uint32_t group, size_t *count)
{
    size_t begin = count_before(trace, column, group, 0);
    *count = count_before(trace, column, group, UINT64_MAX) - begin;
    return begin ? trace->chunks.items + begin : trace->chunks.items;
}

const rtr_chunk *rtr_trace_chunk_at(const rtr_trace *trace, rtr_column column, uint32_t group, uint64_t time)
{
    size_t end = count_before(trace, column, group, RTR_MIN(time, RTR_MAX_TIME) + 1);
    const rtr_chunk *chunk = end ? &trace->chunks.items[end - 1] : NULL;
    return chunk && chunk->column == column && chunk->group == group ? chunk : NULL;
}

const rtr_chunk *rtr_trace_chunk_after(const rtr_trace *trace, rtr_column column, uint32_t group, uint64_t time)
{
    size_t index = count_before(trace, column, group, RTR_MIN(time, RTR_MAX_TIME) + 1);
    const rtr_chunk *chunk = index < trace->chunks.count ? &trace->chunks.items[index] : NULL;
    return chunk && chunk->column == column && chunk->group == group ? chunk : NULL;
}

bool rtr_trace_column_span(const rtr_trace *trace, rtr_column column, uint64_t *first, uint64_t *last)
{
    const rtr_column_info *info = &trace->header.columns.items[column];
    size_t count;
    const rtr_chunk *chunks = rtr_trace_chunks(trace, info->stream, 0, &count);
    if (info->clock && !count)
        return false;
    *first = info->clock ? chunks[0].first : rtr_trace_first_frame(trace);
    *last = info->clock ? chunks[count - 1].last : rtr_trace_last_frame(trace);
    return true;
}

uint64_t rtr_trace_column_bytes(const rtr_trace *trace, rtr_column column)
{
    uint64_t bytes = 0;
    for (size_t i = count_before(trace, column, 0, 0), end = count_before(trace, column + 1, 0, 0); i < end; i++)
        bytes += trace->chunks.items[i].stored_size;
    return bytes;
}

bool rtr_trace_fail_in_chunk(const rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error)
{
    const rtr_column_info *info = &trace->header.columns.items[chunk->column];
    char addresses[48] = "";
    char place[48] = "";
    if (info->kind == RTR_COLUMN_MEMORY && !rtr_trace_is_shared(trace, chunk)) {
        uint32_t offset = chunk->group * info->group_size;
        snprintf(addresses, sizeof addresses, " at 0x%04x to 0x%04x", rtr_column_address(info, offset),
                 rtr_column_address(info, offset + rtr_column_group_bytes(info, chunk->group) - 1));
    }
    if (chunk->offset)
        snprintf(place, sizeof place, " (from byte %" PRIu64 ")", chunk->offset);
    return rtr_fail_in(error, "%s: column '%s'%s, %ss %" PRIu64 " to %" PRIu64 "%s", trace->name, info->name, addresses,
                       info->clock ? info->clock : "frame", chunk->first, chunk->last, place);
}

bool rtr_trace_stored_bytes(rtr_trace *trace, const rtr_chunk *chunk, const uint8_t **stored, rtr_error *error)
{
    *stored = chunk->held;
    if (chunk->held || rtr_chunk_is_in_sheet(chunk))
        return true;
    uint8_t *room = rtr_buffer_room(&trace->stored, chunk->stored_size);
    *stored = room;
    return room ? trace->source->read(trace->source, chunk, room, error) : rtr_fail_memory(error);
}

bool rtr_trace_property_is(const rtr_trace *trace, const char *key, const char *value)
{
    const char *found = rtr_trace_property(trace, key);
    return found && strcmp(found, value) == 0;
}

bool rtr_trace_load_chunk(rtr_trace *trace, const rtr_chunk *chunk, rtr_buffer *contents, rtr_error *error)
{
    if (!trace->decompressor)
        trace->decompressor = ZSTD_createDCtx();
    const uint8_t *stored;
    return ((trace->decompressor || rtr_fail_memory(error)) && rtr_trace_stored_bytes(trace, chunk, &stored, error) &&
            rtr_chunk_unseal(chunk, stored, trace->decompressor, contents, error)) ||
           rtr_trace_fail_in_chunk(trace, chunk, error);
}

uint64_t rtr_trace_first_run_frame(const rtr_trace *trace)
{
    return rtr_trace_first_frame(trace) + rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME);
}
