#include "replay/debug/instructions.h"

#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

typedef struct bus_reader {
    rtr_bus_history history;
    rtr_m6502_listing *listing;
    rtr_m6502_instruction instruction;
} bus_reader;

static bool open_bus(rtr_trace *trace, bus_reader *bus, rtr_error *error)
{
    bus->listing = NULL;
    return rtr_bus_history_open(trace, &bus->history, error) &&
           rtr_m6502_listing_open(&bus->history, &bus->listing, error);
}

static void close_bus(bus_reader *bus)
{
    rtr_m6502_listing_close(bus->listing);
    rtr_bus_history_close(&bus->history);
}

static const char *sequence_name(const rtr_m6502_instruction *instruction)
{
    switch (instruction->interrupt) {
    case RTR_M6502_NMI:
        return "NMI";
    case RTR_M6502_RESET:
        return "RESET";
    case RTR_M6502_IRQ:
        return "IRQ";
    default:
        break;
    }
    if (!instruction->cycle_count)
        return "DMA";
    return instruction->size ? NULL : "jammed";
}

static void place_on_nes(const rtr_m6502_instruction *instruction, rtr_listed *listed)
{
    listed->row.fields |= 1U << RTR_CPULOG_SCANLINE | 1U << RTR_CPULOG_DOT;
    listed->row.values[RTR_CPULOG_SCANLINE] = instruction->beam.line;
    listed->row.values[RTR_CPULOG_DOT] = instruction->beam.dot;
    uint16_t pc = instruction->registers.pc;
    unsigned page = rtr_m6502_page_at(instruction, pc);
    listed->is_in_rom = !(page & RTR_M6502_PAGE_IS_RAM);
    listed->rom_offset = page * RTR_M6502_WINDOW_SIZE + pc % RTR_M6502_WINDOW_SIZE;
    listed->has_bank = listed->is_in_rom && instruction->banks.pages_per_bank;
    if (listed->has_bank)
        listed->bank = page / instruction->banks.pages_per_bank;
}

static rtr_step read_instruction(bus_reader *bus, rtr_listed *listed, rtr_error *error)
{
    const rtr_m6502_instruction *instruction = &bus->instruction;
    rtr_step step = rtr_m6502_listing_next(bus->listing, &bus->instruction, error);
    if (step != RTR_STEP_MOVED)
        return step;
    const rtr_m6502_registers *r = &instruction->registers;
    const uint8_t *bytes = instruction->bytes;
    rtr_cpulog_row row = {
        .fields = 1U << RTR_CPULOG_PC | 1U << RTR_CPULOG_CYCLE,
        .values = {r->pc, bytes[0], bytes[1] | bytes[2] << 8, r->a, r->x, r->y, r->p, r->s, (int64_t)instruction->tick},
    };
    if (instruction->size == rtr_m6502_size_of(bytes[0]))
        row.fields |= 1U << RTR_CPULOG_OPCODE | 1U << RTR_CPULOG_OPERAND;
    for (size_t field = RTR_CPULOG_A; instruction->has_registers && field <= RTR_CPULOG_S; field++)
        row.fields |= 1U << field;
    *listed = (rtr_listed){row, .bus = instruction, .sequence = sequence_name(instruction),
                           .frame = rtr_clock_frame_of(&bus->history.clock, instruction->tick)};
    if (instruction->is_on_nes)
        place_on_nes(instruction, listed);
    return step;
}

static bool list_bus(bus_reader *bus, const rtr_listing_desc *desc, rtr_listing_visitor *visit, void *user,
                     rtr_error *error)
{
    uint64_t first = rtr_clock_frame_start(&bus->history.clock, desc->from);
    uint64_t end = rtr_clock_frame_end(&bus->history.clock, desc->to);
    uint64_t start = desc->cycle == RTR_LISTING_ANY ? first : desc->cycle;
    if (desc->cycle != RTR_LISTING_ANY && (start < first || start >= end))
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s: has no cycle %" PRIu64 "; the %" PRIu64 " cycles of these frames start at %" PRIu64,
                        rtr_trace_name(bus->history.trace), start, end - first, first);
    if (!rtr_m6502_listing_seek(bus->listing, start, desc->before, error))
        return false;
    for (uint64_t left = desc->count; left;) {
        rtr_listed listed;
        rtr_step step = read_instruction(bus, &listed, error);
        if (step != RTR_STEP_MOVED)
            return step == RTR_STEP_END;
        listed.is_before = listed.bus->end_tick <= start;
        if (listed.bus->tick >= end || !visit(user, &listed))
            break;
        left -= !listed.is_before;
    }
    return true;
}

/* Moves `first` to the last row in which a rising field is at most the value. */
static bool find_row(rtr_cpulog *log, size_t field, uint64_t value, uint64_t *first, uint64_t end, rtr_error *error)
{
    const char *name = rtr_cpulog_column_name(field);
    if (value == RTR_LISTING_ANY || *first >= end)
        return true;
    if (!rtr_cpulog_has(log->fields, field))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: has no column %s", rtr_trace_name(log->trace), name);
    rtr_cpulog_row row;
    if (!rtr_cpulog_row_at(log, end - 1, &row, error))
        return false;
    if ((int64_t)value > row.values[field] + (field == RTR_CPULOG_CYCLE ? RTR_M6502_LONGEST_INSTRUCTION : 0))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: its last %s is %" PRId64, rtr_trace_name(log->trace), name,
                        row.values[field]);
    while (*first + 1 < end) {
        uint64_t middle = *first + (end - *first) / 2;
        if (!rtr_cpulog_row_at(log, middle, &row, error))
            return false;
        if (row.values[field] <= (int64_t)value)
            *first = middle;
        else
            end = middle;
    }
    return true;
}

static bool list_log(rtr_cpulog *log, const rtr_listing_desc *desc, rtr_listing_visitor *visit, void *user,
                     rtr_error *error)
{
    uint64_t start = rtr_clock_frame_start(&log->clock, desc->from);
    uint64_t end = rtr_clock_frame_end(&log->clock, desc->to);
    if (!find_row(log, RTR_CPULOG_CYCLE, desc->cycle, &start, end, error) ||
        !find_row(log, RTR_CPULOG_LINE, desc->line, &start, end, error))
        return false;
    end = start + RTR_MIN(desc->count, RTR_MAX(end, start) - start);
    for (uint64_t index = start - RTR_MIN(desc->before, start - log->clock.first_tick); index < end; index++) {
        rtr_listed listed = {.is_before = index < start};
        if (!rtr_cpulog_row_at(log, index, &listed.row, error))
            return false;
        if (!visit(user, &listed))
            break;
    }
    return true;
}

bool rtr_list_instructions(rtr_trace *trace, const rtr_listing_desc *desc, rtr_listing_visitor *visit, void *user,
                           rtr_error *error)
{
    if (rtr_trace_has_cpulog(trace)) {
        rtr_cpulog log;
        bool ok = rtr_cpulog_open(trace, &log, error) && list_log(&log, desc, visit, user, error);
        rtr_cpulog_close(&log);
        return ok;
    }
    if (desc->line != RTR_LISTING_ANY)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: is not a CPU log, so it has cycles and no lines",
                        rtr_trace_name(trace));
    bus_reader bus;
    bool ok = open_bus(trace, &bus, error) && list_bus(&bus, desc, visit, user, error);
    close_bus(&bus);
    return ok;
}

/* The address lines that matter: a NES's RAM and its PPU's registers each answer at many addresses. */
static uint16_t decoded_lines(const rtr_trace *trace, uint16_t address)
{
    enum { RAM_END = 0x2000, RAM_LINES = 0xe7ff, PPU_END = 0x4000, PPU_LINES = 0xe007 };
    if (strcmp(rtr_trace_header(trace)->map.console, "nes") != 0 || address >= PPU_END)
        return UINT16_MAX;
    return address < RAM_END ? RAM_LINES : PPU_LINES;
}

static bool is_ram_page(unsigned page)
{
    return page != RTR_M6502_NO_PAGE && page & RTR_M6502_PAGE_IS_RAM;
}

/* The page of a cartridge that shows at the address just before the cycle. */
static bool find_page(bus_reader *bus, uint16_t address, uint64_t cycle, unsigned *page, rtr_error *error)
{
    *page = RTR_M6502_NO_PAGE;
    if (address < RTR_M6502_FIRST_WINDOW || cycle <= bus->history.clock.first_tick)
        return true;
    if (!rtr_m6502_listing_seek(bus->listing, cycle - 1, 0, error))
        return false;
    rtr_step step = rtr_m6502_listing_next(bus->listing, &bus->instruction, error);
    if (step == RTR_STEP_MOVED)
        *page = rtr_m6502_page_at(&bus->instruction, address);
    return step != RTR_STEP_FAILED;
}

static bool is_to_other_page(const rtr_bus_write *write, uint16_t address, unsigned wanted)
{
    unsigned page = rtr_m6502_page_at(write->instruction.bus, address);
    return is_ram_page(wanted) && page != wanted;
}

static rtr_step find_write(bus_reader *bus, uint16_t address, rtr_bus_write *write, rtr_error *error)
{
    rtr_bus_cycle lines = RTR_BUS_WRITE | decoded_lines(bus->history.trace, address);
    rtr_step step = rtr_bus_find_before(&bus->history, lines, (RTR_BUS_WRITE | address) & lines, &write->cycle, error);
    if (step != RTR_STEP_MOVED)
        return step;
    rtr_bus_cycle cycle;
    if (!rtr_bus_cycle_at(&bus->history, write->cycle, &cycle, error) ||
        !rtr_m6502_listing_seek(bus->listing, write->cycle, 0, error))
        return RTR_STEP_FAILED;
    write->value = rtr_bus_data(cycle);
    write->frame = rtr_clock_frame_of(&bus->history.clock, write->cycle);
    step = read_instruction(bus, &write->instruction, error);
    const rtr_m6502_instruction *writer = &bus->instruction;
    write->has_beam = step == RTR_STEP_MOVED && writer->is_on_nes;
    if (write->has_beam)
        write->beam = rtr_m6502_beam_after(writer->beam, write->cycle - writer->tick);
    return step;
}

static bool visit_writes(bus_reader *bus, uint16_t address, uint64_t end, rtr_write_visitor *visit, void *user,
                         rtr_error *error)
{
    unsigned page;
    if (!find_page(bus, address, end, &page, error))
        return false;
    rtr_bus_write write = {.cycle = end};
    rtr_step step;
    while ((step = find_write(bus, address, &write, error)) == RTR_STEP_MOVED)
        if (!is_to_other_page(&write, address, page) && !visit(user, &write))
            break;
    return step != RTR_STEP_FAILED;
}

bool rtr_list_writes(rtr_trace *trace, uint16_t address, uint64_t frame, uint64_t cycle, rtr_write_visitor *visit,
                     void *user, rtr_error *error)
{
    bus_reader bus;
    bool ok = open_bus(trace, &bus, error) &&
              visit_writes(&bus, address, RTR_MIN(rtr_clock_frame_end(&bus.history.clock, frame), cycle + 1), visit,
                           user, error);
    close_bus(&bus);
    return ok;
}
