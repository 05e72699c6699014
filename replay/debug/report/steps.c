#include "replay/debug/report/steps.h"

#include <inttypes.h>

void rtr_step_text(const rtr_debugger *debugger, const rtr_listed_step *listed, char text[RTR_ASSEMBLY_TEXT])
{
    if (listed->has_code)
        rtr_assembly_text(debugger->cpu, &listed->step, listed->code, text);
    else
        snprintf(text, RTR_ASSEMBLY_TEXT, "(no memory here)");
}

rtr_source_line rtr_step_source(rtr_source_map map, const rtr_listed_step *listed)
{
    rtr_source_line lines[RTR_MAX_INLINED];
    rtr_level level = {.pc = listed->step.pc, .rom_offset = RTR_NOT_IN_ROM};
    return rtr_level_source(map, &level, lines) ? lines[0] : (rtr_source_line){0};
}

void rtr_put_step_changes(rtr_buffer *text, const rtr_debugger *debugger, const rtr_listed_step *listed)
{
    for (size_t i = 0; i < listed->change_count; i++)
        rtr_buffer_printf(text, " %s=%08" PRIX32, debugger->registers[listed->changed[i]].name, listed->values[i]);
}

json_t *rtr_step_json(rtr_source_map map, const rtr_debugger *debugger, const rtr_listed_step *listed)
{
    char text[RTR_ASSEMBLY_TEXT];
    rtr_step_text(debugger, listed, text);
    rtr_source_line source = rtr_step_source(map, listed);
    const rtr_cpu_step *step = &listed->step;
    json_t *bytes = json_array();
    for (size_t i = 0; listed->has_code && i < (step->is_thumb ? 2U : 4U); i++)
        json_array_append_new(bytes, json_integer(listed->code[i]));
    json_t *changes = json_object();
    for (size_t i = 0; i < listed->change_count; i++)
        json_object_set_new(changes, debugger->registers[listed->changed[i]].name, json_integer(listed->values[i]));
    json_t *element = json_pack("{sI sI sI sI so ss so}", "frame", (json_int_t)listed->frame, "step",
                                (json_int_t)step->number, "thread", (json_int_t)step->thread, "pc",
                                (json_int_t)step->pc, "bytes", bytes, "text", text, "changes", changes);
    if (source.function || source.file)
        json_object_set_new(element, "source",
                            json_pack("{so so si}", "function", rtr_json_string(source.function), "file",
                                      rtr_json_string(source.file), "line", (int)source.line));
    return element;
}
