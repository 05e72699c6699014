#include "replay/debug/steps.h"

#include "replay/debug/probe.h"
#include "replay/debug/timeline/bookmarks.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

/* A frame with more is run again for each such batch. */
enum { BATCH = 1 << 17 };

typedef struct lister {
    rtr_bookmarks bookmarks;
    uint64_t frame;
    rtr_listed_step *batch;
    size_t count;
    size_t wanted;
    uint32_t registers[RTR_MOST_REGISTERS]; /* at the last step */
} lister;

bool rtr_steps_suit(const rtr_trace *trace)
{
    const char *console = rtr_trace_console(trace);
    return console && (strcmp(console, "psp") == 0 || strcmp(console, "gba") == 0);
}

static void note_changes(rtr_listed_step *listed, const rtr_debugger *debugger, const uint32_t *before,
                         const uint32_t *after)
{
    for (size_t i = 0; i < debugger->register_count && listed->change_count < RTR_MOST_LISTED_CHANGES; i++) {
        if (before[i] == after[i] || strcmp(debugger->registers[i].name, "pc") == 0)
            continue;
        listed->changed[listed->change_count] = (uint8_t)i;
        listed->values[listed->change_count++] = after[i];
    }
}

static void on_step(rtr_observer *observer, const rtr_cpu_step *step)
{
    lister *list = observer->user;
    rtr_machine *machine = rtr_bookmarks_machine(&list->bookmarks);
    const rtr_debugger *debugger = machine->debugger;
    uint32_t registers[RTR_MOST_REGISTERS];
    debugger->read_registers(machine, 0, registers);
    if (list->count && list->batch[list->count - 1].step.thread == step->thread)
        note_changes(&list->batch[list->count - 1], debugger, list->registers, registers);
    if (list->count == list->wanted) {
        observer->wake_at = RTR_STEP_NEVER;
        return;
    }
    memcpy(list->registers, registers, debugger->register_count * sizeof *registers);
    rtr_listed_step *listed = &list->batch[list->count++];
    *listed = (rtr_listed_step){.frame = list->frame, .step = *step};
    listed->has_code = debugger->read_memory(machine, step->pc, listed->code, sizeof listed->code) != 0;
}

static bool list_frames(lister *list, const rtr_steps_desc *desc, rtr_error *error)
{
    uint64_t left = desc->count;
    uint64_t next_step = desc->first_step;
    list->frame = RTR_MAX(desc->from, rtr_trace_first_run_frame(list->bookmarks.trace));
    while (left && list->frame <= desc->to) {
        rtr_observer observer = {.step = on_step, .user = list, .wake_at = next_step};
        list->count = 0;
        list->wanted = (size_t)RTR_MIN(left, (uint64_t)BATCH);
        list->bookmarks.was_misled = false;
        if (!rtr_bookmarks_run_frame(&list->bookmarks, list->frame, &observer, error)) {
            if (list->bookmarks.was_misled)
                continue;
            return false;
        }
        for (size_t i = 0; i < list->count; i++)
            if (!desc->visit(desc->user, rtr_bookmarks_machine(&list->bookmarks)->debugger, &list->batch[i]))
                return true;
        left -= list->count;
        next_step += list->count;
        if (next_step >= observer.steps) {
            list->frame++;
            next_step = 0;
        }
    }
    return true;
}

bool rtr_list_steps(rtr_replay *replay, rtr_trace *trace, const rtr_steps_desc *desc, rtr_error *error)
{
    lister list = {.bookmarks = {.replay = replay, .trace = trace}};
    if (!rtr_bookmarks_machine(&list.bookmarks)->debugger)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: the core %s cannot be stepped", rtr_trace_name(trace),
                        rtr_session_core_name(rtr_replay_session(replay)));
    list.batch = malloc(BATCH * sizeof *list.batch);
    bool ok = list.batch ? list_frames(&list, desc, error) : rtr_fail_memory(error);
    free(list.batch);
    rtr_bookmarks_free(&list.bookmarks);
    return ok;
}
