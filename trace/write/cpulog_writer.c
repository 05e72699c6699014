#include "trace/write/cpulog_writer.h"

#include <stdlib.h>
#include <string.h>

/* Among the values of a row that is held. */
static size_t place_of(const rtr_cpulog_writer *log, size_t field)
{
    return (size_t)__builtin_popcount(log->fields & ((1U << field) - 1));
}

static size_t width_of(const rtr_cpulog_writer *log)
{
    return place_of(log, RTR_CPULOG_FIELD_COUNT) + log->extra_count;
}

/* Only code in ROM has a bank, so the first line cannot tell whether a log has them. */
static void drop_unused_bank(rtr_cpulog_writer *log)
{
    size_t width = width_of(log);
    size_t place = place_of(log, RTR_CPULOG_BANK);
    int64_t *values = log->values.items;
    for (size_t at = place; at < log->values.count; at += width)
        if (values[at] != RTR_CPULOG_NO_BANK)
            return;
    for (size_t row = 0; row < log->held; row++) {
        size_t from = row * width + place + 1;
        memmove(values + from - row - 1, values + from, RTR_MIN(width - 1, log->values.count - from) * sizeof *values);
    }
    log->values.count -= log->held;
    log->fields &= ~(1U << RTR_CPULOG_BANK);
}

static void add_columns(rtr_cpulog_writer *log)
{
    if (rtr_cpulog_has(log->fields, RTR_CPULOG_BANK))
        drop_unused_bank(log);
    const char *names[RTR_CPULOG_MOST_VALUES];
    size_t count = 0;
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (rtr_cpulog_has(log->fields, field))
            names[count++] = rtr_cpulog_column_name(field);
    for (size_t i = 0; i < log->extra_count; i++)
        names[count++] = log->extra_names[i];
    log->stream = rtr_writer_add_stream(log->writer, RTR_CPULOG_CLOCK, names, count);
    log->clock = rtr_writer_add_signal(log->writer, RTR_CPULOG_CLOCK);
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (rtr_cpulog_has(log->fields & log->aside_fields, field))
            rtr_writer_flag(log->writer, log->stream + (rtr_column)place_of(log, field), RTR_COLUMN_ASIDE);
}

/* Nothing on a line says which of the two numbers after "PPU:" is the dot, but it is the one that moves faster. */
static void order_ppu_pairs(rtr_cpulog_writer *log)
{
    size_t width = width_of(log);
    size_t place = place_of(log, RTR_CPULOG_SCANLINE);
    int64_t *values = log->values.items;
    if (!log->sent) {
        int64_t votes = 0;
        for (size_t at = width + place; at < log->values.count; at += width)
            votes += (values[at] != values[at - width]) - (values[at + 1] != values[at + 1 - width]);
        log->dot_first = votes > 0;
    }
    for (size_t at = place; log->dot_first && at < log->values.count; at += width) {
        int64_t dot = values[at];
        values[at] = values[at + 1];
        values[at + 1] = dot;
    }
}

/* A log has no frames that all dialects agree on, so each chunk is one. That keeps the writer's memory bounded. */
bool rtr_cpulog_writer_flush(rtr_cpulog_writer *log, rtr_error *error)
{
    if (!log->held)
        return true;
    if (!log->sent)
        add_columns(log);
    if (log->ppu_unsure)
        order_ppu_pairs(log);
    rtr_writer_put_rows(log->writer, log->stream, log->sent, log->values.items, log->held);
    log->sent += log->held;
    log->held = log->values.count = 0;
    rtr_writer_set(log->writer, log->clock, (int64_t)log->sent);
    return rtr_writer_end_frame(log->writer, error);
}

bool rtr_cpulog_writer_add(rtr_cpulog_writer *log, const rtr_cpulog_row *row, rtr_error *error)
{
    if (!RTR_ARRAY_RESERVE(log->values, log->values.count + RTR_CPULOG_MOST_VALUES))
        return rtr_fail_memory(error);
    int64_t *out = log->values.items + log->values.count;
    for (unsigned left = log->fields; left; left &= left - 1)
        *out++ = row->values[__builtin_ctz(left)];
    for (size_t i = 0; i < log->extra_count; i++)
        *out++ = row->values[RTR_CPULOG_FIELD_COUNT + i];
    log->values.count = (size_t)(out - log->values.items);
    return ++log->held < RTR_CPULOG_CHUNK_ROWS || rtr_cpulog_writer_flush(log, error);
}

void rtr_cpulog_writer_free(rtr_cpulog_writer *log)
{
    free(log->values.items);
}
