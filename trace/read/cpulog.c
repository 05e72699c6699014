#include "trace/read/cpulog.h"

#include "trace/base/hash.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

const char *rtr_cpulog_column_name(size_t field)
{
    static const char *const names[RTR_CPULOG_FIELD_COUNT] = {
        "cpu.pc",    "cpu.opcode",   "cpu.operand", "cpu.a",    "cpu.x",     "cpu.y",     "cpu.p",    "cpu.s",
        "cpu.cycle", "ppu.scanline", "ppu.dot",     "log.line", "log.frame", "log.count", "cpu.bank",
    };
    return names[field];
}

int64_t rtr_cpulog_pack_text(const char *text, size_t length)
{
    uint64_t packed = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        if (length > sizeof packed || c < ' ' || c > '~')
            return (int64_t)(rtr_hash(text, length) | RTR_CPULOG_HASHED);
        packed |= (uint64_t)c << 8 * i;
    }
    return (int64_t)packed;
}

void rtr_cpulog_spell_extra(const char *column, int64_t value, char text[RTR_CPULOG_VALUE_TEXT])
{
    uint64_t bits = (uint64_t)value;
    const char *suffix = strrchr(column, '.');
    if (!suffix || strcmp(suffix, RTR_CPULOG_TEXT_SUFFIX) != 0) {
        int digits = 2;
        while (digits < 16 && bits >> 4 * digits)
            digits *= 2;
        snprintf(text, RTR_CPULOG_VALUE_TEXT, "%0*" PRIX64, digits, bits);
    } else if (bits & RTR_CPULOG_HASHED) {
        snprintf(text, RTR_CPULOG_VALUE_TEXT, "#%08" PRIx32, (uint32_t)bits);
    } else {
        for (; bits; bits >>= 8)
            *text++ = (char)RTR_MIN(RTR_MAX(bits & UINT8_MAX, (uint64_t)' '), (uint64_t)'~');
        *text = 0;
    }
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
    return find_field(trace, RTR_CPULOG_PC, &column) || find_field(trace, RTR_CPULOG_LINE, &column);
}

/* They are the columns of the stream after those that we know by name. */
static bool find_extras(rtr_cpulog *log, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(log->trace);
    size_t known = (size_t)__builtin_popcount(log->fields);
    log->stream = header->columns.items[log->columns[__builtin_ctz(log->fields)]].stream;
    size_t extra_count = rtr_header_stream_width(header, log->stream) - known;
    bool in_order = extra_count <= RTR_CPULOG_MOST_EXTRAS;
    for (unsigned left = log->fields; left; left &= left - 1)
        in_order &= log->columns[__builtin_ctz(left)] - log->stream < known;
    if (!in_order)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: its columns are not those of a CPU log",
                        rtr_trace_name(log->trace));
    log->extras = &header->columns.items[log->stream + known];
    log->extra_count = extra_count;
    for (size_t i = 0; i < extra_count; i++)
        log->columns[RTR_CPULOG_FIELD_COUNT + i] = log->stream + (rtr_column)(known + i);
    return true;
}

static bool has_value(const rtr_cpulog *log, size_t field)
{
    return field >= RTR_CPULOG_FIELD_COUNT || rtr_cpulog_has(log->fields, field);
}

bool rtr_cpulog_open(rtr_trace *trace, rtr_cpulog *log, rtr_error *error)
{
    *log = (rtr_cpulog){.trace = trace};
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        log->fields |= (unsigned)find_field(trace, field, &log->columns[field]) << field;
    if (!rtr_trace_has_cpulog(trace))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: is not a CPU log", rtr_trace_name(trace));
    return find_extras(log, error) && rtr_clock_load(trace, log->stream, &log->clock, error);
}

void rtr_cpulog_close(rtr_cpulog *log)
{
    rtr_clock_free(&log->clock);
    for (size_t field = 0; field < RTR_CPULOG_MOST_VALUES; field++)
        rtr_series_free(&log->loaded[field]);
}

static bool load_around(rtr_cpulog *log, uint64_t index, rtr_error *error)
{
    uint64_t edge = index - index % RTR_CPULOG_CHUNK_ROWS;
    uint64_t first = RTR_MAX(edge, log->clock.first_tick);
    uint64_t end = RTR_MIN(edge + RTR_CPULOG_CHUNK_ROWS, log->clock.end_tick);
    log->loaded_count = 0;
    memset(log->entries, 0, sizeof log->entries);
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT + log->extra_count; field++)
        if (has_value(log, field) &&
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
    row->fields = log->fields;
    row->extras = log->extras;
    row->extra_count = log->extra_count;
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT + log->extra_count; field++) {
        row->values[field] = 0;
        if (!has_value(log, field))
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
