#include "tools/cli/cpu/spot.h"

#include <inttypes.h>
#include <string.h>

enum { REGISTERS_IN_A_LINE = 8, MIPS_SHOWN_REGISTERS = 32 };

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

void cli_print_instruction(const char *margin, const rtr_spot *spot)
{
    char text[RTR_ASSEMBLY_TEXT];
    rtr_spot_disassemble(spot, text);
    printf("%s%0*" PRIX32 " ", margin, rtr_cpu_address_digits(spot->debugger->cpu), spot->step.pc);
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
        printf("%s#%-2zu %0*" PRIX32, margin, i, rtr_cpu_address_digits(cpu), level->pc);
        rtr_source_line lines[RTR_MAX_INLINED];
        size_t line_count = rtr_level_source(map, level, lines);
        for (size_t line = 0; line < line_count; line++) {
            if (line)
                printf("\n%s    %*s", margin, rtr_cpu_address_digits(cpu), "");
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
