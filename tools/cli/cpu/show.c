#include "tools/cli/cpu/show.h"

#include <ctype.h>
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

static const char *short_name(const char *column)
{
    const char *dot = strchr(column, '.');
    return dot ? dot + 1 : column;
}

/* Gives the number of bytes, which is 0 when the row has none. */
static size_t disassemble(const rtr_cpulog_row *row, uint8_t bytes[RTR_M6502_MOST_BYTES], char *text)
{
    *text = 0;
    if (!has(row, RTR_CPULOG_OPCODE) || !has(row, RTR_CPULOG_OPERAND))
        return 0;
    bytes[0] = (uint8_t)row->values[RTR_CPULOG_OPCODE];
    bytes[1] = (uint8_t)row->values[RTR_CPULOG_OPERAND];
    bytes[2] = (uint8_t)(row->values[RTR_CPULOG_OPERAND] >> 8);
    rtr_m6502_disassemble((uint16_t)row->values[RTR_CPULOG_PC], bytes, text);
    return rtr_m6502_size_of(bytes[0]);
}

static void print_code(const rtr_cpulog_row *row)
{
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    char text[RTR_M6502_TEXT_SIZE];
    size_t size = disassemble(row, bytes, text);
    for (size_t i = 0; i < RTR_M6502_MOST_BYTES; i++)
        if (i < size)
            printf(" %02X", bytes[i]);
        else
            fputs("   ", stdout);
    printf(" %c%-12s", size && !rtr_m6502_is_documented(bytes[0]) ? '*' : ' ', text);
}

/* Its label is the second part of its column's name. */
static void print_extra(const char *column, int64_t value)
{
    char text[RTR_CPULOG_VALUE_TEXT];
    rtr_cpulog_spell_extra(column, value, text);
    putchar(' ');
    for (const char *next = short_name(column); *next && *next != '.'; next++)
        putchar(toupper((unsigned char)*next));
    printf(":%s", text);
}

static void print_fields(const char *margin, const rtr_cpulog_row *row)
{
    static const char *const formats[RTR_CPULOG_FIELD_COUNT] = {
        [RTR_CPULOG_A] = " A:%02" PRIX64,       [RTR_CPULOG_X] = " X:%02" PRIX64,
        [RTR_CPULOG_Y] = " Y:%02" PRIX64,       [RTR_CPULOG_P] = " P:%02" PRIX64,
        [RTR_CPULOG_S] = " SP:%02" PRIX64,      [RTR_CPULOG_CYCLE] = " CYC:%" PRId64,
        [RTR_CPULOG_SCANLINE] = " V:%" PRId64,  [RTR_CPULOG_DOT] = " H:%" PRId64,
        [RTR_CPULOG_FRAME] = " FRAME:%" PRId64, [RTR_CPULOG_COUNT] = " COUNT:%" PRId64,
        [RTR_CPULOG_BANK] = " BANK:%" PRId64,
    };
    fputs(margin, stdout);
    if (has(row, RTR_CPULOG_PC))
        printf("%04" PRIX64 " ", row->values[RTR_CPULOG_PC]);
    if (has(row, RTR_CPULOG_OPERAND) || !row->extra_count)
        print_code(row);
    for (size_t field = RTR_CPULOG_A; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (has(row, field) && formats[field] && (field != RTR_CPULOG_BANK || row->values[field] != RTR_CPULOG_NO_BANK))
            printf(formats[field], row->values[field]);
    for (size_t i = 0; i < row->extra_count; i++)
        print_extra(row->extras[i].name, row->values[RTR_CPULOG_FIELD_COUNT + i]);
    if (has(row, RTR_CPULOG_LINE))
        printf(" LINE:%" PRId64, row->values[RTR_CPULOG_LINE]);
}

json_t *cli_row_json(const rtr_cpulog_row *row)
{
    json_t *object = json_object();
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (has(row, field))
            json_object_set_new(object, short_name(rtr_cpulog_column_name(field)), json_integer(row->values[field]));
    for (size_t i = 0; i < row->extra_count; i++)
        json_object_set_new(object, short_name(row->extras[i].name),
                            json_integer(row->values[RTR_CPULOG_FIELD_COUNT + i]));
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    char text[RTR_M6502_TEXT_SIZE];
    if (disassemble(row, bytes, text))
        json_object_set_new(object, "text", json_string(text));
    return object;
}

void cli_print_listed(const char *margin, const rtr_listed *listed)
{
    cli_print_listed_with(margin, listed, "");
}

void cli_print_listed_with(const char *margin, const rtr_listed *listed, const char *comment)
{
    if (listed->sequence)
        printf("%s[%s] CYC:%" PRIu64, margin, listed->sequence, listed->bus->tick);
    else
        print_fields(margin, &listed->row);
    if (listed->has_bank)
        printf(" BANK:%u", listed->bank);
    if (listed->bus)
        printf(" FRAME:%" PRIu64, listed->frame);
    printf("%s%s\n", *comment ? "  // " : "", comment);
}

json_t *cli_listed_json(const rtr_listed *listed)
{
    json_t *object = cli_row_json(&listed->row);
    if (!listed->bus)
        return object;
    json_t *cycles = json_array();
    for (size_t i = 0; i < listed->bus->cycle_count; i++)
        json_array_append_new(cycles, cli_cycle_json(listed->bus->ticks[i], listed->bus->cycles[i]));
    if (listed->sequence)
        json_object_set_new(object, "text", json_string(listed->sequence));
    if (listed->has_bank)
        json_object_set_new(object, "bank", json_integer(listed->bank));
    if (listed->is_in_rom)
        json_object_set_new(object, "rom_offset", json_integer(listed->rom_offset));
    uint64_t dma_cycles = listed->bus->end_tick - listed->bus->tick - listed->bus->cycle_count;
    if (dma_cycles)
        json_object_set_new(object, "dma_cycles", json_integer((json_int_t)dma_cycles));
    json_object_set_new(object, "frame", json_integer((json_int_t)listed->frame));
    json_object_set_new(object, "bus", cycles);
    return object;
}
