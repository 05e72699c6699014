#include "tools/cli/cpu/disasm_steps.h"

#include "replay/debug/report/steps.h"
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

static void print_text(const rtr_debugger *debugger, const rtr_listed_step *listed)
{
    const rtr_cpu_step *step = &listed->step;
    char text[RTR_ASSEMBLY_TEXT];
    rtr_buffer changes = {0};
    rtr_step_text(debugger, listed, text);
    rtr_put_step_changes(&changes, debugger, listed);
    printf("%7" PRIu64 " %7" PRIu64 "  %08" PRIX32 "  ", listed->frame, step->number, step->pc);
    if (step->is_thumb)
        printf("    %04" PRIX64, rtr_load_le(listed->code, 2));
    else
        printf("%08" PRIX64, rtr_load_le(listed->code, 4));
    printf("  %-*s%s\n", changes.size ? TEXT_WIDTH : 0, text, changes.size ? (const char *)changes.data : "");
    rtr_buffer_free(&changes);
}

static bool show(void *user, const rtr_debugger *debugger, const rtr_listed_step *listed)
{
    listing *list = user;
    if (list->json) {
        fputs(list->shown++ ? ",\n" : "[\n", stdout);
        json_t *element = rtr_step_json(list->map, debugger, listed);
        json_dumpf(element, stdout, 0);
        json_decref(element);
    } else {
        rtr_source_line source = rtr_step_source(list->map, listed);
        print_heading(list, listed->step.thread, &source);
        print_text(debugger, listed);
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
