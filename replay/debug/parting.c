/* The first run is logged, the second is held against the log, and the first then runs again to be looked at. They take
 * turns, because a process can run only one libretro core at a time. */
#include "replay/debug/parting.h"

#include "trace/base/hash.h"
#include "trace/query/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NOT_YET UINT64_MAX

typedef enum pass { LOG_FIRST, COMPARE_SECOND, SHOW_FIRST } pass;

typedef struct logged_step {
    uint64_t registers; /* hashed */
    uint8_t code[RTR_MOST_CODE_BYTES];
} logged_step;

typedef struct comparison {
    const rtr_parting_desc *desc;
    rtr_parting *parting;
    pass pass;
    const rtr_debugger *debugger;
    rtr_watch watch;
    RTR_ARRAY(logged_step) steps;
    RTR_ARRAY(uint64_t) changes; /* the watched bytes after each, hashed */
    bool out_of_memory;

    uint64_t step_count; /* in this pass */
    uint64_t change_count;
    uint64_t parting_step;
    uint64_t parting_change;
} comparison;

static logged_step log_step(const rtr_probe *probe)
{
    const rtr_debugger *debugger = probe->machine->debugger;
    uint32_t registers[RTR_MOST_REGISTERS];
    debugger->read_registers(probe->machine, 0, registers);
    logged_step step = {.registers = rtr_hash(registers, debugger->register_count * sizeof *registers)};
    rtr_probe_read_code(probe, step.code);
    return step;
}

static rtr_parting_kind compare_step(const comparison *c, const rtr_probe *probe)
{
    if (c->step_count == c->steps.count)
        return c->step_count ? RTR_PARTS_IN_LENGTH : RTR_PARTS_EARLIER;
    const logged_step *first = &c->steps.items[c->step_count];
    logged_step second = log_step(probe);
    if (first->registers != second.registers)
        return c->step_count ? RTR_PARTS_IN_RESULT : RTR_PARTS_EARLIER;
    return memcmp(first->code, second.code, sizeof second.code) ? RTR_PARTS_IN_CODE : RTR_PARTS_NOWHERE;
}

static void on_step(rtr_probe *probe)
{
    comparison *c = probe->user;
    rtr_parting *parting = c->parting;
    rtr_watch_step(&c->watch, probe);
    if (c->desc->has_moved)
        return;
    if (c->pass == LOG_FIRST) {
        logged_step step = log_step(probe);
        c->out_of_memory |= !RTR_ARRAY_PUSH(c->steps, step);
    } else if (c->pass == COMPARE_SECOND && c->parting_step == NOT_YET) {
        parting->kind = compare_step(c, probe);
        c->parting_step = parting->kind == RTR_PARTS_NOWHERE ? NOT_YET : c->step_count;
    }
    if (c->step_count == c->parting_step)
        rtr_probe_take_spot(probe, &parting->spots[c->pass == COMPARE_SECOND]);
    else if (c->pass == SHOW_FIRST && c->step_count + 1 == c->parting_step)
        rtr_probe_take_spot(probe, &parting->cause);
    c->step_count++;
}

static void keep_change(comparison *c, const rtr_watched_change *change)
{
    size_t run = c->pass == COMPARE_SECOND;
    size_t index = 0;
    while (change->before[index] == change->after[index])
        index++;
    c->parting->has_change[run] = true;
    c->parting->changed_index[run] = index;
    c->parting->changes[run] = *change;
}

static void on_change(void *user, const rtr_watched_change *change)
{
    comparison *c = user;
    uint64_t hash = rtr_hash(change->after, c->watch.count);
    if (c->pass == LOG_FIRST)
        c->out_of_memory |= !RTR_ARRAY_PUSH(c->changes, hash);
    else if (c->pass == COMPARE_SECOND && c->parting_change == NOT_YET &&
             (c->change_count == c->changes.count || c->changes.items[c->change_count] != hash))
        c->parting_change = c->change_count;
    if (c->change_count++ == c->parting_change)
        keep_change(c, change);
}

static void on_write(rtr_probe *probe, const rtr_access *write)
{
    rtr_watch_write(&((comparison *)probe->user)->watch, probe, write);
}

static void on_begin(rtr_probe *probe)
{
    comparison *c = probe->user;
    c->step_count = c->change_count = 0;
    if (c->pass == LOG_FIRST)
        c->steps.count = c->changes.count = 0;
    if (c->pass != SHOW_FIRST) {
        c->parting_step = c->parting_change = NOT_YET;
        *c->parting = (rtr_parting){.kind = c->desc->has_moved ? RTR_PARTS_UNCOMPARED : RTR_PARTS_NOWHERE};
    }
    rtr_watch_begin(&c->watch, probe);
}

static bool probe_run(comparison *c, const rtr_parting_run *run, rtr_replay *replay, rtr_error *error)
{
    const char *name = rtr_trace_name(run->trace);
    const rtr_debugger *debugger = rtr_session_machine(rtr_replay_session(replay))->debugger;
    if (!debugger || (c->debugger && c->debugger != debugger))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: the two machines cannot be stepped side by side", name);
    c->debugger = debugger;
    rtr_probe probe = {on_begin, on_step, on_write, c, .source = run->source};
    if (!rtr_probe_run(&probe, replay, run->trace, run->frame, error))
        return false;
    rtr_watch_end(&c->watch, &probe);
    const rtr_desync *desync = rtr_replay_desync(replay);
    if (desync && !run->desyncs)
        return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: its own build parts from the recording at frame %" PRIu64,
                        name, desync->frame);
    if (!desync && run->desyncs)
        return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: the desync does not come again in a run from a keyframe",
                        name);
    return !c->out_of_memory || rtr_fail_memory(error);
}

static bool run_pass(comparison *c, pass which, rtr_error *error)
{
    const rtr_parting_run *run = &c->desc->runs[which == COMPARE_SECOND];
    rtr_replay *replay;
    rtr_replay_desc quiet = run->replay;
    quiet.machine.warnings = (rtr_warnings){0};
    quiet.machine.bus = false;
    c->pass = which;
    memcpy(c->watch.addresses, run->addresses, sizeof run->addresses);
    if (!rtr_replay_open(run->trace, &quiet, &replay, error))
        return false;
    bool ok = probe_run(c, run, replay, error);
    return rtr_replay_close(replay, ok ? error : &(rtr_error){0}) && ok;
}

/* The second run may have ended with the first's steps or changes still to come. */
static void note_shortfall(comparison *c)
{
    if (c->parting_step == NOT_YET && c->step_count < c->steps.count) {
        c->parting_step = c->step_count;
        c->parting->kind = c->step_count ? RTR_PARTS_IN_LENGTH : RTR_PARTS_EARLIER;
    }
    if (c->parting_change == NOT_YET && c->change_count < c->changes.count)
        c->parting_change = c->change_count;
}

static bool compare(comparison *c, rtr_error *error)
{
    if (!run_pass(c, LOG_FIRST, error) || !run_pass(c, COMPARE_SECOND, error))
        return false;
    note_shortfall(c);
    if (c->parting_step == NOT_YET && c->parting_change == NOT_YET)
        return true;
    return run_pass(c, SHOW_FIRST, error);
}

/* Where the second build has the first's byte. What has no name, such as a stack or a device, stays where it is. */
static uint32_t follow_name(const rtr_parting_desc *desc, uint32_t address)
{
    char name[RTR_NAME_TEXT];
    rtr_range place;
    const rtr_trace *second = desc->runs[1].trace;
    if (!desc->has_moved || !*rtr_trace_name_at(desc->runs[0].trace, address, 1, name) ||
        !rtr_place_parse(second, name, strlen(name), &place, &(rtr_error){0}))
        return address;
    return rtr_trace_locate(second, RTR_SPACE_ALL, place.address).address;
}

static void add_addresses(rtr_parting_desc *desc, uint32_t address, uint64_t size)
{
    for (uint32_t i = 0; i < size && desc->address_count < RTR_MOST_WATCHED; i++) {
        desc->runs[0].addresses[desc->address_count] = address + i;
        desc->runs[1].addresses[desc->address_count++] = follow_name(desc, address + i);
    }
}

/* A press differs before the program has looked at it. */
static bool is_input(const rtr_trace *trace, rtr_column column)
{
    static const char prefix[] = "pad.";
    const char *name = rtr_trace_column_name(trace, column);
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

bool rtr_parting_aim_at_diff(rtr_parting_desc *desc, const rtr_diff *diff)
{
    uint64_t frame = UINT64_MAX;
    desc->has_moved = diff->moved_count;
    if (diff->ranges.count)
        frame = diff->ranges.items[0].first_frame;
    for (size_t i = 0; i < diff->columns.count && !desc->has_moved; i++)
        if (!is_input(diff->traces[0], diff->columns.items[i].where.column))
            frame = RTR_MIN(frame, diff->columns.items[i].where.first_frame);
    for (size_t i = 0; i < diff->ranges.count; i++)
        if (diff->ranges.items[i].first_frame == frame)
            add_addresses(desc, diff->ranges.items[i].range.address, diff->ranges.items[i].range.size);
    desc->runs[0].frame = frame;
    desc->runs[1].frame = frame + (uint64_t)diff->shift;
    return frame != UINT64_MAX;
}

void rtr_parting_aim_at_desync(rtr_parting_desc *desc, const rtr_desync *desync)
{
    for (size_t i = 0; i < RTR_MIN(desync->count, (size_t)RTR_DESYNC_DETAILS); i++)
        if (rtr_trace_column_kind(desc->runs[0].trace, desync->details[i].column) == RTR_COLUMN_MEMORY)
            add_addresses(desc, desync->details[i].address, 1);
    desc->runs[0].frame = desc->runs[1].frame = desync->frame;
    desc->runs[1].desyncs = true;
}

bool rtr_find_parting(const rtr_parting_desc *desc, rtr_parting *parting, rtr_error *error)
{
    for (size_t i = 0; i < RTR_COUNT(desc->runs); i++)
        if (!rtr_probe_suits(desc->runs[i].trace))
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: its machine cannot be stepped",
                            rtr_trace_name(desc->runs[i].trace));
    comparison c = {desc, parting, .watch = {.count = desc->address_count, .changed = on_change, .user = &c}};
    bool ok = compare(&c, error);
    free(c.steps.items);
    free(c.changes.items);
    return ok;
}
