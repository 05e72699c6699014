#include "replay/debug/bus_log.h"

#include "replay/debug/instructions.h"
#include "trace/read/inspect.h"
#include "trace/write/cpulog_writer.h"

#include <inttypes.h>

enum {
    REGISTERS = 1 << RTR_CPULOG_A | 1 << RTR_CPULOG_X | 1 << RTR_CPULOG_Y | 1 << RTR_CPULOG_P | 1 << RTR_CPULOG_S,
};

typedef struct lister {
    const rtr_diff_desc *desc;
    const char *name;
    rtr_bus_log *made;
    rtr_cpulog_row log_start;
    bool has_line_minus_one; /* the log's name for the scanline before the picture, which is our last */
    unsigned unknown_fields;
    bool seeks_cycle; /* the log must start on the cycle that it says */
    uint64_t to_skip;
    uint64_t skipped;
    uint64_t room; /* for more rows */
    rtr_cpulog_writer rows;
    bool failed;
    rtr_error *error;
} lister;

/* On the bus. */
static uint64_t first_cycle_of_log(const lister *work)
{
    uint64_t offset = (uint64_t)work->desc->log_rules.cycle_offset;
    return (uint64_t)work->log_start.values[RTR_CPULOG_CYCLE] + (work->made->side ? offset : -offset);
}

static bool is_start_of_log(const lister *work, const rtr_cpulog_row *row)
{
    if (work->seeks_cycle && (uint64_t)row->values[RTR_CPULOG_CYCLE] != first_cycle_of_log(work))
        return false;
    for (size_t field = 0; field <= RTR_CPULOG_S; field++) {
        int64_t ignored = field == RTR_CPULOG_P ? work->desc->log_rules.ignored_flags : 0;
        if (rtr_cpulog_has(row->fields & work->log_start.fields, field) &&
            (row->values[field] ^ work->log_start.values[field]) & ~ignored &&
            rtr_diff_selects(work->desc, rtr_cpulog_column_name(field)))
            return false;
    }
    return true;
}

static void begin_rows(lister *work, const rtr_cpulog_row *row)
{
    work->made->first_cycle = (uint64_t)row->values[RTR_CPULOG_CYCLE];
    work->rows.fields = row->fields;
    /* The log says what is to be compared. The rest is there to be shown. */
    work->rows.aside_fields = row->fields & ~work->log_start.fields;
}

static bool add_instruction(void *user, const rtr_listed *listed)
{
    lister *work = user;
    /* Logs do not list interrupts, and a recording may end inside an instruction. */
    if (listed->sequence || !rtr_cpulog_has(listed->row.fields, RTR_CPULOG_OPCODE))
        return true;
    rtr_cpulog_row row = listed->row;
    row.fields = (row.fields | 1U << RTR_CPULOG_FRAME | (unsigned)listed->bus->is_on_nes << RTR_CPULOG_BANK) &
                 ~work->unknown_fields;
    row.values[RTR_CPULOG_FRAME] = (int64_t)listed->frame;
    row.values[RTR_CPULOG_BANK] = listed->has_bank ? (int64_t)listed->bank : RTR_CPULOG_NO_BANK;
    if (work->has_line_minus_one && listed->bus->beam.line + 1 == listed->bus->beam.line_count)
        row.values[RTR_CPULOG_SCANLINE] = -1;
    if (!work->rows.fields) {
        if (work->desc->finds_shift ? !is_start_of_log(work, &row) : work->skipped < work->to_skip) {
            work->skipped++;
            return !work->seeks_cycle || listed->bus->tick < first_cycle_of_log(work);
        }
        begin_rows(work, &row);
    }
    if (work->rows.fields & ~row.fields)
        work->failed =
            !rtr_fail(work->error, RTR_ERROR_UNRECORDED, "%s: the bus does not tell the registers on cycle %" PRIu64,
                      work->name, listed->bus->tick);
    else
        work->failed = !rtr_cpulog_writer_add(&work->rows, &row, work->error);
    return !work->failed && --work->room;
}

static bool list(rtr_trace *bus, lister *work)
{
    const rtr_diff_desc *desc = work->desc;
    rtr_listing_desc listing = {.from = rtr_trace_first_frame(bus),
                                .to = rtr_trace_last_frame(bus),
                                .cycle = RTR_LISTING_ANY,
                                .line = RTR_LISTING_ANY,
                                .count = UINT64_MAX};
    if (desc->has_span) {
        listing.from = RTR_MAX(listing.from, desc->from);
        listing.to = RTR_MIN(listing.to, desc->to);
    }
    /* A loop repeats its state, so the cycle is the best witness. But the log may count from another start. */
    work->seeks_cycle = desc->finds_shift && rtr_cpulog_has(work->log_start.fields, RTR_CPULOG_CYCLE);
    bool ok = rtr_list_instructions(bus, &listing, add_instruction, work, work->error);
    if (ok && work->seeks_cycle && !work->rows.fields) {
        work->seeks_cycle = false;
        work->skipped = 0;
        ok = rtr_list_instructions(bus, &listing, add_instruction, work, work->error);
    }
    if (!ok || work->failed)
        return false;
    if (!work->rows.fields && desc->finds_shift)
        return rtr_fail(work->error, RTR_ERROR_NOT_FOUND, "%s: no instruction on the bus is the log's first",
                        work->name);
    if (!work->rows.fields)
        return rtr_fail(work->error, RTR_ERROR_INVALID, "%s: has no instruction after its first %" PRIu64, work->name,
                        work->skipped);
    return rtr_cpulog_writer_flush(&work->rows, work->error);
}

static bool read_log(rtr_trace *trace, lister *work)
{
    rtr_cpulog log;
    bool ok = rtr_cpulog_open(trace, &log, work->error) &&
              rtr_cpulog_row_at(&log, log.clock.first_tick, &work->log_start, work->error);
    /* One more than the log has shows that the bus goes on. */
    work->room = log.clock.end_tick - log.clock.first_tick + 1;
    /* A chunk of rows is several frames long. */
    for (uint64_t i = 0; ok && i < RTR_MIN(work->room - 1, (uint64_t)RTR_CPULOG_CHUNK_ROWS); i++) {
        rtr_cpulog_row row;
        ok = rtr_cpulog_row_at(&log, log.clock.first_tick + i, &row, work->error);
        work->has_line_minus_one |= ok && row.values[RTR_CPULOG_SCANLINE] == -1;
    }
    rtr_cpulog_close(&log);
    return ok;
}

bool rtr_bus_log_make(rtr_trace *const traces[2], rtr_diff_desc *desc, rtr_bus_log *made, rtr_error *error)
{
    *made = (rtr_bus_log){.side = rtr_trace_has_cpulog(traces[0])};
    rtr_trace *bus = traces[made->side];
    if (rtr_trace_has_cpulog(traces[0]) == rtr_trace_has_cpulog(traces[1]))
        return true;
    int64_t direction = made->side ? 1 : -1;
    lister work = {desc, rtr_trace_name(bus), made, .to_skip = (uint64_t)RTR_MAX(desc->shift * direction, 0),
                   .error = error};
    /* Registers that were worked out are those of a correct CPU, and say nothing of the one that ran. */
    if (rtr_trace_property_is(bus, RTR_KEY_BUS_REGISTERS, RTR_BUS_REGISTERS_SAMPLED))
        work.unknown_fields = REGISTERS;
    if (!read_log(traces[!made->side], &work) ||
        !rtr_writer_create_memory(work.name, RTR_EFFORT_QUICK, &work.rows.writer, error))
        return false;
    bool ok = list(bus, &work);
    rtr_cpulog_writer_free(&work.rows);
    if (!ok) {
        rtr_writer_abandon(work.rows.writer);
        return false;
    }
    made->shift = (int64_t)work.skipped * direction;
    desc->shift = work.skipped ? 0 : desc->shift;
    desc->has_span = desc->finds_shift = false;
    return rtr_writer_finish_memory(work.rows.writer, &made->trace, error);
}
