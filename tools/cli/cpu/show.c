#include "tools/cli/cpu/show.h"

#include <inttypes.h>
#include <string.h>

void cli_cycle_text(rtr_bus_cycle cycle, char text[CLI_CYCLE_TEXT])
{
    snprintf(text, CLI_CYCLE_TEXT, "%-5s $%04X = $%02X", rtr_bus_kind(cycle), rtr_bus_address(cycle),
             rtr_bus_data(cycle));
}

json_t *cli_cycle_json(uint64_t tick, rtr_bus_cycle cycle)
{
    return json_pack("{sI si si ss}", "cycle", (json_int_t)tick, "address", rtr_bus_address(cycle), "data",
                     rtr_bus_data(cycle), "kind", rtr_bus_kind(cycle));
}

static bool has(const rtr_cpulog_row *row, size_t field)
{
    return rtr_cpulog_has(row->fields, field);
}

/* Gives the number of bytes, which is 0 when the row has none. */
static size_t disassemble(const rtr_cpulog_row *row, uint8_t bytes[RTR_M6502_MOST_BYTES], char *text)
{
    *text = 0;
    if (!has(row, RTR_CPULOG_OPCODE))
        return 0;
    bytes[0] = (uint8_t)row->values[RTR_CPULOG_OPCODE];
    bytes[1] = (uint8_t)row->values[RTR_CPULOG_OPERAND];
    bytes[2] = (uint8_t)(row->values[RTR_CPULOG_OPERAND] >> 8);
    rtr_m6502_disassemble((uint16_t)row->values[RTR_CPULOG_PC], bytes, text);
    return rtr_m6502_size_of(bytes[0]);
}

static void print_fields(const char *margin, const rtr_cpulog_row *row)
{
    static const char *const formats[RTR_CPULOG_FIELD_COUNT] = {
        [RTR_CPULOG_A] = " A:%02" PRIX64,      [RTR_CPULOG_X] = " X:%02" PRIX64,  [RTR_CPULOG_Y] = " Y:%02" PRIX64,
        [RTR_CPULOG_P] = " P:%02" PRIX64,      [RTR_CPULOG_S] = " SP:%02" PRIX64, [RTR_CPULOG_CYCLE] = " CYC:%" PRId64,
        [RTR_CPULOG_SCANLINE] = " V:%" PRId64, [RTR_CPULOG_DOT] = " H:%" PRId64,  [RTR_CPULOG_LINE] = " LINE:%" PRId64,
    };
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    char text[RTR_M6502_TEXT_SIZE];
    size_t size = disassemble(row, bytes, text);
    printf("%s%04" PRIX64 " ", margin, row->values[RTR_CPULOG_PC]);
    for (size_t i = 0; i < RTR_M6502_MOST_BYTES; i++)
        if (i < size)
            printf(" %02X", bytes[i]);
        else
            fputs("   ", stdout);
    printf(" %c%-12s", size && !rtr_m6502_is_documented(bytes[0]) ? '*' : ' ', text);
    for (size_t field = RTR_CPULOG_A; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (has(row, field))
            printf(formats[field], row->values[field]);
}

void cli_print_row(const char *margin, const rtr_cpulog_row *row)
{
    print_fields(margin, row);
    putchar('\n');
}

json_t *cli_row_json(const rtr_cpulog_row *row)
{
    json_t *object = json_object();
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (has(row, field))
            json_object_set_new(object, strchr(rtr_cpulog_column_name(field), '.') + 1,
                                json_integer(row->values[field]));
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    char text[RTR_M6502_TEXT_SIZE];
    if (disassemble(row, bytes, text))
        json_object_set_new(object, "text", json_string(text));
    return object;
}

static rtr_cpulog_row row_of(const rtr_m6502_instruction *instruction)
{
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
    return row;
}

/* NULL for an instruction. */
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
        return instruction->size ? NULL : "jammed";
    }
}

void cli_print_instruction(const char *margin, const rtr_m6502_instruction *instruction, const rtr_clock *clock)
{
    rtr_cpulog_row row = row_of(instruction);
    if (sequence_name(instruction))
        printf("%s[%s] CYC:%" PRIu64, margin, sequence_name(instruction), instruction->tick);
    else
        print_fields(margin, &row);
    printf(" FRAME:%" PRIu64 "\n", rtr_clock_frame_of(clock, instruction->tick));
}

void cli_print_cycles(const rtr_m6502_instruction *instruction)
{
    for (size_t i = 0; i < instruction->cycle_count; i++) {
        char text[CLI_CYCLE_TEXT];
        cli_cycle_text(instruction->cycles[i], text);
        printf("        cycle %" PRIu64 "  %s\n", instruction->tick + i, text);
    }
}

json_t *cli_instruction_json(const rtr_m6502_instruction *instruction, const rtr_clock *clock)
{
    rtr_cpulog_row row = row_of(instruction);
    json_t *object = cli_row_json(&row);
    json_t *cycles = json_array();
    for (size_t i = 0; i < instruction->cycle_count; i++)
        json_array_append_new(cycles, cli_cycle_json(instruction->tick + i, instruction->cycles[i]));
    if (sequence_name(instruction))
        json_object_set_new(object, "text", json_string(sequence_name(instruction)));
    json_object_set_new(object, "frame", json_integer((json_int_t)rtr_clock_frame_of(clock, instruction->tick)));
    json_object_set_new(object, "bus", cycles);
    return object;
}
