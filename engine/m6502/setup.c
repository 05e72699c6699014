#include "engine/m6502/board.h"

#include "trace/base/file.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    EASY6502_CODE = 0x0600,
    LAST_ADDRESS = RTR_M6502_MEMORY_SIZE - 1,
    USUAL_FRAME_CYCLES = 30000,
    FEWEST_FRAME_CYCLES = 16,
    MOST_FRAME_CYCLES = 100000000,
};

/* The value stays as it is when the option is not given. */
static bool read_number(const rtr_machine_desc *desc, const char *key, uint64_t least, uint64_t most, uint64_t *value,
                        rtr_error *error)
{
    const char *text = rtr_machine_option(desc, key);
    if (!text || (rtr_text_to_u64(text, value) && *value >= least && *value <= most))
        return true;
    return rtr_fail(error, RTR_ERROR_INVALID,
                    "option %s=%s: expected a number from %" PRIu64 " to %" PRIu64 ", in decimal or after 0x or $", key,
                    text, least, most);
}

static bool read_address(const rtr_machine_desc *desc, const char *key, uint32_t usual, uint32_t *address,
                         rtr_error *error)
{
    uint64_t value = usual;
    bool ok = read_number(desc, key, 0, LAST_ADDRESS, &value, error);
    *address = (uint32_t)value;
    return ok;
}

static bool read_options(const rtr_machine_desc *desc, size_t size, rtr_m6502_setup *setup, rtr_error *error)
{
    static const char *const known[] = {"load", "entry", "stop-pc", "io", "cycles", "seed", "cpu", NULL};
    const char *io = rtr_machine_option(desc, "io");
    const char *entry = rtr_machine_option(desc, "entry");
    *setup = (rtr_m6502_setup){.has_io = !io || strcmp(io, "easy6502") == 0,
                               .entry = RTR_M6502_NO_ADDRESS,
                               .frame_cycles = USUAL_FRAME_CYCLES};
    if (!setup->has_io && strcmp(io, "none") != 0)
        return rtr_fail(error, RTR_ERROR_INVALID, "option io=%s: expected easy6502 or none", io);
    const char *cpu = rtr_machine_option(desc, "cpu");
    setup->is_2a03 = cpu && strcasecmp(cpu, RTR_BUS_CPU_2A03) == 0;
    if (cpu && !setup->is_2a03 && strcmp(cpu, "6502") != 0)
        return rtr_fail(error, RTR_ERROR_INVALID, "option cpu=%s: expected 6502 or 2a03", cpu);
    if (!rtr_machine_check_options(desc, known, error) ||
        !read_address(desc, "load", size == RTR_M6502_MEMORY_SIZE ? 0 : EASY6502_CODE, &setup->load, error) ||
        !read_address(desc, "stop-pc", RTR_M6502_NO_ADDRESS, &setup->stop_pc, error) ||
        !read_number(desc, "cycles", FEWEST_FRAME_CYCLES, MOST_FRAME_CYCLES, &setup->frame_cycles, error) ||
        !read_number(desc, "seed", 0, UINT64_MAX, &setup->seed, error))
        return false;
    bool has_vector = setup->load <= RTR_M6502_RESET && setup->load + size > RTR_M6502_RESET + 1;
    return (entry && strcmp(entry, "reset") == 0) ||
           read_address(desc, "entry", has_vector ? RTR_M6502_NO_ADDRESS : setup->load, &setup->entry, error);
}

static bool place_program(const rtr_machine_desc *desc, const rtr_buffer *program, rtr_m6502_setup *setup,
                          uint8_t *memory, rtr_error *error)
{
    if (!program->size)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the program is empty", desc->content);
    if (!read_options(desc, program->size, setup, error))
        return false;
    if (setup->load + program->size > RTR_M6502_MEMORY_SIZE)
        return rtr_fail(error, RTR_ERROR_LIMIT,
                        "%s: %zu bytes loaded at $%04X run past $FFFF; give a lower address with the option load",
                        desc->content, program->size, setup->load);
    memcpy(memory + setup->load, program->data, program->size);
    return true;
}

bool rtr_m6502_set_up(const rtr_machine_desc *desc, rtr_m6502_setup *setup, uint8_t *memory, rtr_error *error)
{
    rtr_buffer program = {0};
    bool ok = rtr_file_read(desc->content, RTR_M6502_MEMORY_SIZE, &program, error) &&
              place_program(desc, &program, setup, memory, error);
    rtr_buffer_free(&program);
    return ok;
}

static void record_number(rtr_writer *writer, const char *key, const char *format, uint64_t value)
{
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, format, value);
    rtr_machine_record_option(writer, key, text);
}

void rtr_m6502_record_setup(const rtr_m6502_setup *setup, rtr_writer *writer)
{
    rtr_machine_record_option(writer, "io", setup->has_io ? "easy6502" : "none");
    if (setup->is_2a03) {
        rtr_machine_record_option(writer, "cpu", RTR_BUS_CPU_2A03);
        rtr_writer_set_property(writer, RTR_KEY_BUS_CPU, RTR_BUS_CPU_2A03);
    }
    record_number(writer, "load", "0x%04" PRIx64, setup->load);
    if (setup->entry == RTR_M6502_NO_ADDRESS)
        rtr_machine_record_option(writer, "entry", "reset");
    else
        record_number(writer, "entry", "0x%04" PRIx64, setup->entry);
    if (setup->stop_pc != RTR_M6502_NO_ADDRESS)
        record_number(writer, "stop-pc", "0x%04" PRIx64, setup->stop_pc);
    record_number(writer, "cycles", "%" PRIu64, setup->frame_cycles);
    record_number(writer, "seed", "%" PRIu64, setup->seed);
}
