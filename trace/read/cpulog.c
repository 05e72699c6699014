#include "trace/read/cpulog.h"

#include "trace/read/inspect.h"

#include <string.h>

const char *rtr_cpulog_column_name(size_t field)
{
    static const char *const names[RTR_CPULOG_FIELD_COUNT] = {
        "cpu.pc", "cpu.opcode", "cpu.operand", "cpu.a",        "cpu.x",   "cpu.y",
        "cpu.p",  "cpu.s",      "cpu.cycle",   "ppu.scanline", "ppu.dot", "log.line",
    };
    return names[field];
}

static bool find_field(const rtr_trace *trace, size_t field, rtr_column *column)
{
    if (!rtr_trace_find_column(trace, rtr_cpulog_column_name(field), column))
        return false;
    const char *clock = rtr_trace_header(trace)->columns.items[*column].clock;
    return clock && strcmp(clock, RTR_CPULOG_CLOCK) == 0;
}

bool rtr_trace_has_cpulog(const rtr_trace *trace)
{
    rtr_column column;
    return find_field(trace, RTR_CPULOG_PC, &column);
}

bool rtr_cpulog_open(rtr_trace *trace, rtr_cpulog *log, rtr_error *error)
{
    *log = (rtr_cpulog){.trace = trace};
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        log->fields |= (unsigned)find_field(trace, field, &log->columns[field]) << field;
    if (!rtr_cpulog_has(log->fields, RTR_CPULOG_PC))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: is not a CPU log", rtr_trace_name(trace));
    return rtr_clock_load(trace, log->columns[RTR_CPULOG_PC], &log->clock, error);
}

void rtr_cpulog_close(rtr_cpulog *log)
{
    rtr_clock_free(&log->clock);
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        rtr_series_free(&log->loaded[field]);
}

static bool load_around(rtr_cpulog *log, uint64_t index, rtr_error *error)
{
    uint64_t edge = index - index % RTR_CPULOG_CHUNK_ROWS;
    uint64_t first = RTR_MAX(edge, log->clock.first_tick);
    uint64_t end = RTR_MIN(edge + RTR_CPULOG_CHUNK_ROWS, log->clock.end_tick);
    log->loaded_count = 0;
    memset(log->entries, 0, sizeof log->entries);
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (rtr_cpulog_has(log->fields, field) &&
            !rtr_series_load_signal(log->trace, log->columns[field], first, end - 1, &log->loaded[field], error))
            return false;
    log->loaded_first = first;
    log->loaded_count = end - first;
    return true;
}

bool rtr_cpulog_row_at(rtr_cpulog *log, uint64_t index, rtr_cpulog_row *row, rtr_error *error)
{
    if (index - log->loaded_first >= log->loaded_count && !load_around(log, index, error))
        return false;
    *row = (rtr_cpulog_row){.fields = log->fields};
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++) {
        if (!rtr_cpulog_has(log->fields, field))
            continue;
        const rtr_series *series = &log->loaded[field];
        size_t entry = log->entries[field];
        if (series->times[entry] > index)
            entry = rtr_series_find(series, index);
        while (entry + 1 < series->count && series->times[entry + 1] <= index)
            entry++;
        row->values[field] = series->values[entry];
        log->entries[field] = entry;
    }
    return true;
}
