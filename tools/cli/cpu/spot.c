#include "tools/cli/cpu/spot.h"

#include "replay/debug/assembly/assembly.h"
#include "trace/model/m6502/disassemble.h"
#include "trace/model/sm83/disassemble.h"
#include "trace/query/names.h"

#include <inttypes.h>
#include <string.h>

enum { INSTRUCTION_TEXT = RTR_ASSEMBLY_TEXT, REGISTERS_IN_A_LINE = 8, MIPS_SHOWN_REGISTERS = 32 };

rtr_source_map cli_source_map(const rtr_trace *trace)
{
    return rtr_source_map_of(trace, rtr_trace_symbols(trace));
}

static void print_source(const char *before_function, const char *before_file, const rtr_source_line *source)
{
    if (source->function)
        printf("%s%s", before_function, source->function);
    if (source->file)
        printf("%s%s:%u", source->function ? before_file : before_function, source->file, source->line);
}

void cli_print_actor(rtr_source_map map, rtr_actor actor, const char *name, const rtr_spot *spot)
{
    if (actor == RTR_BY_INSTRUCTION)
        fputs(", by an instruction", stdout);
    else if (actor == RTR_BY_INTERRUPT)
        printf(", by the CPU, as it pushed its registers for an interrupt (%s)", name);
    else if (actor == RTR_BY_SYSTEM_CALL)
        printf(", by the system call %s", name);
    else if (actor == RTR_BY_DMA && !strstr(name, "DMA"))
        printf(", by the DMA of %s", name);
    else
        printf(", by %s", name);
    rtr_source_line source;
    const rtr_level *level = spot ? rtr_backtrace_source(map, &spot->backtrace, &source) : NULL;
    if (level && level != spot->backtrace.levels)
        print_source(" called from ", ", ", &source);
    else if (level)
        print_source(actor == RTR_BY_DMA ? " while the CPU was in " : " in ", ", ", &source);
    puts(level && level->is_inferred ? " (inferred)" : "");
}

void cli_add_actor(json_t *object, rtr_actor actor, const char *name)
{
    static const char *const kinds[] = {
        [RTR_BY_INSTRUCTION] = "instruction", [RTR_BY_INTERRUPT] = "interrupt", [RTR_BY_DMA] = "DMA",
        [RTR_BY_SYSTEM_CALL] = "system call", [RTR_BY_SYSTEM] = "system",
    };
    json_object_set_new(object, "by", json_string(kinds[actor]));
    if (name)
        json_object_set_new(object, "name", json_string(name));
}

static int address_digits(rtr_cpu_kind cpu)
{
    return cpu == RTR_CPU_6502 || cpu == RTR_CPU_SM83 ? 4 : 8;
}

static void disassemble(const rtr_spot *spot, char text[INSTRUCTION_TEXT])
{
    *text = '\0';
    if (!spot->code_size)
        return;
    if (spot->debugger->cpu == RTR_CPU_6502)
        rtr_m6502_disassemble((uint16_t)spot->step.pc, spot->code, text);
    else if (spot->debugger->cpu == RTR_CPU_SM83)
        rtr_sm83_disassemble((uint16_t)spot->step.pc, spot->code, text);
    else
        rtr_assembly_text(spot->debugger->cpu, &spot->step, spot->code, text);
}

void cli_print_instruction(const char *margin, const rtr_spot *spot)
{
    char text[INSTRUCTION_TEXT];
    disassemble(spot, text);
    printf("%s%0*" PRIX32 " ", margin, address_digits(spot->debugger->cpu), spot->step.pc);
    for (size_t i = 0; i < spot->code_size; i++)
        printf(" %02X", spot->code[i]);
    printf("%s%s\n", *text ? "  " : "", text);
}

void cli_print_registers(const char *margin, const rtr_spot *spot)
{
    const rtr_debugger *debugger = spot->debugger;
    size_t count = debugger->cpu == RTR_CPU_MIPS ? MIPS_SHOWN_REGISTERS : debugger->register_count;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        const rtr_register *named = &debugger->registers[i];
        if (strcmp(named->name, "pc") == 0)
            continue;
        if (shown++ % (named->bits < 32 ? count : REGISTERS_IN_A_LINE))
            putchar(' ');
        else
            printf("%s%s", shown > 1 ? "\n" : "", margin);
        printf("%s=%0*" PRIX32, named->name, (int)(named->bits + 3) / 4, spot->registers[i]);
    }
    putchar('\n');
}

void cli_print_stack(const char *margin, rtr_source_map map, rtr_cpu_kind cpu, const rtr_backtrace *backtrace)
{
    for (size_t i = 0; i < backtrace->count; i++) {
        const rtr_level *level = &backtrace->levels[i];
        printf("%s#%-2zu %0*" PRIX32, margin, i, address_digits(cpu), level->pc);
        rtr_source_line lines[RTR_MAX_INLINED];
        size_t line_count = rtr_level_source(map, level, lines);
        for (size_t line = 0; line < line_count; line++) {
            if (line)
                printf("\n%s    %*s", margin, address_digits(cpu), "");
            print_source(line ? "  inlined in " : "  ", "  ", &lines[line]);
        }
        if (level->interrupt)
            printf("  (interrupted by %s)", level->interrupt);
        puts(level->is_inferred ? "  (inferred)" : "");
    }
}

void cli_print_spot(const char *margin, rtr_source_map map, const rtr_spot *spot)
{
    cli_print_instruction(margin, spot);
    cli_print_registers(margin, spot);
    if (spot->step.thread) {
        json_t *name = rtr_json_string(spot->thread_name);
        char *quoted = json_dumps(name, JSON_ENCODE_ANY);
        printf("%sin the thread %s\n", margin, quoted ? quoted : "");
        free(quoted);
        json_decref(name);
    }
    cli_print_stack(margin, map, spot->debugger->cpu, &spot->backtrace);
}

static json_t *source_json(const rtr_source_line *source)
{
    return json_pack("{so so so}", "function", rtr_json_string(source->function), "file", rtr_json_string(source->file),
                     "line", source->file ? json_integer(source->line) : json_null());
}

static json_t *level_json(rtr_source_map map, const rtr_level *level)
{
    json_t *object = json_pack("{sI sb ss*}", "pc", (json_int_t)level->pc, "inferred", level->is_inferred,
                               "interrupted_by", level->interrupt);
    if (level->rom_offset != RTR_NOT_IN_ROM)
        json_object_set_new(object, "rom_offset", json_integer(level->rom_offset));
    rtr_source_line lines[RTR_MAX_INLINED];
    size_t count = rtr_level_source(map, level, lines);
    if (count)
        json_object_update_new(object, source_json(lines));
    if (count > 1)
        json_object_set_new(object, "inlined_in", json_array());
    for (size_t i = 1; i < count; i++)
        json_array_append_new(json_object_get(object, "inlined_in"), source_json(&lines[i]));
    return object;
}

void cli_add_stack(json_t *object, rtr_source_map map, const rtr_backtrace *backtrace)
{
    json_t *levels = json_array();
    for (size_t i = 0; i < backtrace->count; i++)
        json_array_append_new(levels, level_json(map, &backtrace->levels[i]));
    json_object_set_new(object, "stack", levels);
    rtr_source_line source;
    const rtr_level *level = rtr_backtrace_source(map, backtrace, &source);
    json_object_set_new(object, "source", level ? source_json(&source) : json_null());
    if (level && level->is_inferred)
        json_object_set_new(json_object_get(object, "source"), "inferred", json_true());
}

static json_t *instruction_json(const rtr_spot *spot)
{
    char text[INSTRUCTION_TEXT];
    disassemble(spot, text);
    json_t *bytes = json_array();
    for (size_t i = 0; i < spot->code_size; i++)
        json_array_append_new(bytes, json_integer(spot->code[i]));
    json_t *object = json_pack("{sI so ss* sI}", "pc", (json_int_t)spot->step.pc, "bytes", bytes, "text",
                               *text ? text : NULL, "step", (json_int_t)spot->step.number);
    if (spot->backtrace.levels[0].rom_offset != RTR_NOT_IN_ROM)
        json_object_set_new(object, "rom_offset", json_integer(spot->backtrace.levels[0].rom_offset));
    return object;
}

void cli_add_spot(json_t *object, rtr_source_map map, const rtr_spot *spot)
{
    if (!spot) {
        json_object_update_new(object, json_pack("{sn sn}", "instruction", "source"));
        return;
    }
    json_t *registers = json_object();
    for (size_t i = 0; i < spot->debugger->register_count; i++)
        json_object_set_new(registers, spot->debugger->registers[i].name, json_integer(spot->registers[i]));
    json_object_set_new(object, "instruction", instruction_json(spot));
    json_object_set_new(object, "registers", registers);
    if (spot->step.thread)
        json_object_set_new(
            object, "thread",
            json_pack("{sI so}", "id", (json_int_t)spot->step.thread, "name", rtr_json_string(spot->thread_name)));
    cli_add_stack(object, map, &spot->backtrace);
}
