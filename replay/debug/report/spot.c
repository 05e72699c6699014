#include "replay/debug/report/spot.h"

#include "trace/model/m6502/disassemble.h"
#include "trace/model/sm83/disassemble.h"

int rtr_cpu_address_digits(rtr_cpu_kind cpu)
{
    return cpu == RTR_CPU_6502 || cpu == RTR_CPU_SM83 ? 4 : 8;
}

void rtr_spot_disassemble(const rtr_spot *spot, char text[RTR_ASSEMBLY_TEXT])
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

void rtr_json_add_actor(json_t *object, rtr_actor actor, const char *name)
{
    static const char *const kinds[] = {
        [RTR_BY_INSTRUCTION] = "instruction", [RTR_BY_INTERRUPT] = "interrupt", [RTR_BY_DMA] = "DMA",
        [RTR_BY_SYSTEM_CALL] = "system call", [RTR_BY_SYSTEM] = "system",
    };
    json_object_set_new(object, "by", json_string(kinds[actor]));
    if (name)
        json_object_set_new(object, "name", json_string(name));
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

void rtr_json_add_stack(json_t *object, rtr_source_map map, const rtr_backtrace *backtrace)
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
    char text[RTR_ASSEMBLY_TEXT];
    rtr_spot_disassemble(spot, text);
    json_t *bytes = json_array();
    for (size_t i = 0; i < spot->code_size; i++)
        json_array_append_new(bytes, json_integer(spot->code[i]));
    json_t *object = json_pack("{sI so ss* sI}", "pc", (json_int_t)spot->step.pc, "bytes", bytes, "text",
                               *text ? text : NULL, "step", (json_int_t)spot->step.number);
    if (spot->backtrace.levels[0].rom_offset != RTR_NOT_IN_ROM)
        json_object_set_new(object, "rom_offset", json_integer(spot->backtrace.levels[0].rom_offset));
    return object;
}

void rtr_json_add_spot(json_t *object, rtr_source_map map, const rtr_spot *spot)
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
    rtr_json_add_stack(object, map, &spot->backtrace);
}
