#include "tools/cli/cpu/disasm_steps.h"

#include "replay/debug/assembly/assembly.h"
#include "tools/cli/cpu/spot.h"
#include "tools/cli/machines.h"
#include "trace/base/reader.h"

#include <inttypes.h>
#include <string.h>

enum { TEXT_WIDTH = 32 };

typedef struct listing {
    rtr_source_map map;
    bool json;
    uint64_t shown;
    rtr_source_line source; /* of the line before */
    uint32_t thread;
} listing;

static bool is_same_text(const char *one, const char *other)
{
    return one == other || (one && other && strcmp(one, other) == 0);
}

static void print_heading(listing *list, uint32_t thread, const rtr_source_line *source)
{
    if (thread != list->thread)
        printf("thread %" PRIx32 "\n", thread);
    bool has_moved = source->line != list->source.line || !is_same_text(source->function, list->source.function);
    if (has_moved && source->file)
        printf("%s at %s:%u\n", source->function ? source->function : "?", source->file, source->line);
    else if (has_moved)
        printf("%s\n", source->function ? source->function : "?");
    list->thread = thread;
    list->source = *source;
}

static void print_text(const rtr_debugger *debugger, const rtr_listed_step *listed, const char *text)
{
    const rtr_cpu_step *step = &listed->step;
    printf("%7" PRIu64 " %7" PRIu64 "  %08" PRIX32 "  ", listed->frame, step->number, step->pc);
    if (step->is_thumb)
        printf("    %04" PRIX64, rtr_load_le(listed->code, 2));
    else
        printf("%08" PRIX64, rtr_load_le(listed->code, 4));
    printf("  %-*s", listed->change_count ? TEXT_WIDTH : 0, text);
    for (size_t i = 0; i < listed->change_count; i++)
        printf(" %s=%08" PRIX32, debugger->registers[listed->changed[i]].name, listed->values[i]);
    putchar('\n');
}

static void print_json(const rtr_debugger *debugger, const rtr_listed_step *listed, const char *text,
                       const rtr_source_line *source)
{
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
    if (source->function || source->file)
        json_object_set_new(element, "source",
                            json_pack("{so so si}", "function", rtr_json_string(source->function), "file",
                                      rtr_json_string(source->file), "line", (int)source->line));
    json_dumpf(element, stdout, 0);
    json_decref(element);
}

static bool show(void *user, const rtr_debugger *debugger, const rtr_listed_step *listed)
{
    listing *list = user;
    char text[RTR_ASSEMBLY_TEXT] = "(no memory here)";
    if (listed->has_code)
        rtr_assembly_text(debugger->cpu, &listed->step, listed->code, text);
    rtr_source_line lines[RTR_MAX_INLINED];
    if (!rtr_level_source(list->map, &(rtr_level){.pc = listed->step.pc, .rom_offset = RTR_NOT_IN_ROM}, lines))
        lines[0] = (rtr_source_line){0};
    if (list->json) {
        fputs(list->shown++ ? ",\n" : "[\n", stdout);
        print_json(debugger, listed, text, lines);
    } else {
        print_heading(list, listed->step.thread, lines);
        print_text(debugger, listed, text);
    }
    return !ferror(stdout);
}

bool cli_list_steps(cli_call *call, rtr_trace *trace, rtr_steps_desc desc)
{
    listing list = {.map = rtr_trace_source_map(trace), .json = call->json};
    rtr_replay_desc replay_desc = cli_replay_desc(call);
    rtr_replay *replay = NULL;
    desc.visit = show;
    desc.user = &list;
    bool ok = rtr_replay_open(trace, &replay_desc, &replay, &call->error) &&
              rtr_list_steps(replay, trace, &desc, &call->error);
    rtr_replay_close(replay, &(rtr_error){0});
    if (ok && call->json)
        puts(list.shown ? "\n]" : "[]");
    return ok;
}
