#include "trace/formats/csv.h"

#include "trace/base/text.h"
#include "trace/codec/events.h"
#include "trace/query/value.h"
#include "trace/read/lookahead.h"
#include "trace/read/playhead.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A value or a whole column, followed through the frames. */
typedef struct follower {
    rtr_value value;
    rtr_lookahead ahead;
    rtr_playhead *playhead;
} follower;

typedef struct csv_export {
    rtr_trace *trace;
    FILE *out;
    rtr_error *error;
    uint64_t from;
    uint64_t to;
    RTR_ARRAY(follower) followers;
    size_t next_marker;
} csv_export;

/* A spreadsheet would run what begins like a formula, and would turn "007" or "1-2" into a number or date. */
static void put_text(FILE *out, const char *text, size_t size, bool is_label)
{
    bool guarded = size && (strchr("=+-@\t\r\n ", *text) || (is_label && *text >= '0' && *text <= '9'));
    bool quoted = guarded;
    for (size_t i = 0; i < size; i++)
        quoted |= strchr(",;\"\t\r\n", text[i]) != NULL;
    fputs(quoted ? "\"" : "", out);
    fputs(guarded ? "'" : "", out);
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"')
            putc('"', out);
        putc(text[i], out);
    }
    fputs(quoted ? "\"" : "", out);
}

static uint64_t next_marker_frame(const csv_export *csv)
{
    uint64_t frame;
    return rtr_trace_marker_at(csv->trace, csv->next_marker, &frame) ? frame : UINT64_MAX;
}

static const char *take_marker(csv_export *csv, uint64_t frame)
{
    return next_marker_frame(csv) == frame ? rtr_trace_marker_at(csv->trace, csv->next_marker++, &frame) : NULL;
}

static bool find_next_frame(csv_export *csv, uint64_t *frame)
{
    *frame = next_marker_frame(csv);
    for (size_t i = 0; i < csv->followers.count; i++) {
        follower *one = &csv->followers.items[i];
        uint64_t next = rtr_lookahead_time(&one->ahead);
        if (one->playhead && !rtr_playhead_next_frame(one->playhead, &next, csv->error))
            return false;
        *frame = RTR_MIN(*frame, next);
    }
    return true;
}

static bool follow(csv_export *csv, rtr_value value, bool whole_column)
{
    if (!RTR_ARRAY_PUSH(csv->followers, (follower){.value = value}))
        return rtr_fail_memory(csv->error);
    follower *one = &csv->followers.items[csv->followers.count - 1];
    if (whole_column && value.kind == RTR_COLUMN_MEMORY)
        return rtr_playhead_open(csv->trace, value.column, csv->from, &one->playhead, csv->error);
    return rtr_value_open_cursor(csv->trace, &value, &one->ahead.cursor, csv->error) &&
           rtr_lookahead_start(&one->ahead, csv->from, csv->error);
}

static bool follow_chosen(csv_export *csv, const rtr_csv_desc *desc)
{
    for (size_t i = 0; i < desc->value_count; i++) {
        rtr_value value;
        if (!rtr_value_parse(csv->trace, desc->values[i], &value, csv->error))
            return false;
        if (value.clock)
            return rtr_fail(csv->error, RTR_ERROR_INVALID,
                            "'%s' is not timed in frames; `retrace changes` or a VCD export gives its history",
                            value.name);
        if (!follow(csv, value, false))
            return false;
    }
    return true;
}

static bool follow_all(csv_export *csv)
{
    const rtr_header *header = rtr_trace_header(csv->trace);
    for (rtr_column column = 0; column < header->columns.count; column++) {
        const rtr_column_info *info = &header->columns.items[column];
        if (!info->clock && !follow(csv, (rtr_value){.name = info->name, .kind = info->kind, .column = column}, true))
            return false;
    }
    return true;
}

static bool put_table_row(csv_export *csv, uint64_t frame)
{
    fprintf(csv->out, "%" PRIu64, frame);
    for (size_t i = 0; i < csv->followers.count; i++) {
        follower *one = &csv->followers.items[i];
        char text[RTR_SCALAR_TEXT];
        uint64_t stops = 0;
        for (; rtr_lookahead_time(&one->ahead) <= frame; stops++)
            if (!rtr_lookahead_pass(&one->ahead, csv->error))
                return false;
        uint64_t raw = one->value.kind == RTR_COLUMN_EVENT ? stops : (uint64_t)one->ahead.value;
        fprintf(csv->out, ",%s", rtr_scalar_text(rtr_scalar_of(one->value.size, raw), text));
    }
    rtr_buffer labels = {0};
    for (const char *name; (name = take_marker(csv, frame));)
        rtr_buffer_printf(&labels, "%s%s", labels.size ? "; " : "", name);
    putc(',', csv->out);
    put_text(csv->out, (const char *)labels.data, labels.size, true);
    putc('\n', csv->out);
    bool ok = rtr_buffer_check(&labels, csv->error);
    rtr_buffer_free(&labels);
    return ok;
}

static void begin_change(const csv_export *csv, uint64_t frame, const char *column)
{
    fprintf(csv->out, "%" PRIu64 ",", frame);
    put_text(csv->out, column, strlen(column), false);
}

static bool put_memory(csv_export *csv, const follower *one, uint64_t frame)
{
    const rtr_column_info *info = &rtr_trace_header(csv->trace)->columns.items[one->value.column];
    const uint32_t *offsets = NULL;
    size_t count = info->size;
    if (frame != csv->from && !rtr_playhead_advance(one->playhead, frame, &offsets, &count, csv->error))
        return false;
    const uint8_t *bytes = rtr_playhead_bytes(one->playhead);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = offsets ? offsets[i] : i;
        if (!offsets && !bytes[offset])
            continue;
        /* A column may hold bytes that the address map disowns. */
        uint32_t address = rtr_column_address(info, offset);
        if (!rtr_trace_covers(csv->trace, address, 1))
            continue;
        begin_change(csv, frame, info->name);
        fprintf(csv->out, ",%u,%u,\n", address, bytes[offset]);
    }
    return true;
}

/* The value of an event is its size. Its bytes are given only if they are a short text. */
static bool put_stop(csv_export *csv, follower *one, uint64_t frame)
{
    const void *bytes = NULL;
    size_t size = 0;
    if (one->value.kind == RTR_COLUMN_EVENT && rtr_cursor_value(one->ahead.cursor) <= RTR_SMALL_EVENT &&
        !rtr_cursor_event(one->ahead.cursor, &bytes, &size, csv->error))
        return false;
    begin_change(csv, frame, one->value.name);
    fprintf(csv->out, ",,%" PRId64 ",", rtr_cursor_value(one->ahead.cursor));
    if (size && !memchr(bytes, 0, size) && rtr_text_is_utf8(bytes, size))
        put_text(csv->out, bytes, size, true);
    putc('\n', csv->out);
    return rtr_lookahead_pass(&one->ahead, csv->error);
}

static bool put_changes(csv_export *csv, uint64_t frame)
{
    for (size_t i = 0; i < csv->followers.count; i++) {
        follower *one = &csv->followers.items[i];
        if (one->playhead && !put_memory(csv, one, frame))
            return false;
        if (one->value.kind == RTR_COLUMN_SIGNAL && frame == csv->from && rtr_lookahead_time(&one->ahead) != frame) {
            begin_change(csv, frame, one->value.name);
            fprintf(csv->out, ",,%" PRId64 ",\n", one->ahead.value);
        }
        while (rtr_lookahead_time(&one->ahead) == frame)
            if (!put_stop(csv, one, frame))
                return false;
    }
    for (const char *name; (name = take_marker(csv, frame)); putc('\n', csv->out)) {
        fprintf(csv->out, "%" PRIu64 ",marker,,,", frame);
        put_text(csv->out, name, strlen(name), true);
    }
    return true;
}

static bool put_rows(csv_export *csv, bool table)
{
    fputs(table ? "frame," : "frame,column,address,value,text\n", csv->out);
    for (size_t i = 0; table && i < csv->followers.count; i++) {
        put_text(csv->out, csv->followers.items[i].value.name, strlen(csv->followers.items[i].value.name), false);
        fputs(i + 1 < csv->followers.count ? "," : ",marker\n", csv->out);
    }
    while (next_marker_frame(csv) < csv->from)
        csv->next_marker++;
    for (uint64_t frame = csv->from; frame <= csv->to && !ferror(csv->out);)
        if (!(table ? put_table_row : put_changes)(csv, frame) || !find_next_frame(csv, &frame))
            return false;
    return true;
}

bool rtr_csv_write(rtr_trace *trace, const rtr_csv_desc *desc, FILE *out, rtr_error *error)
{
    csv_export csv = {.trace = trace, .out = out, .error = error, .from = desc->from, .to = desc->to};
    bool table = desc->value_count > 0;
    bool ok = (table ? follow_chosen(&csv, desc) : follow_all(&csv)) && put_rows(&csv, table);
    for (size_t i = 0; i < csv.followers.count; i++) {
        rtr_cursor_close(csv.followers.items[i].ahead.cursor);
        rtr_playhead_close(csv.followers.items[i].playhead);
    }
    free(csv.followers.items);
    return ok;
}
