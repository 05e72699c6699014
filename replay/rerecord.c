#include "replay/rerecord.h"

#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <string.h>

static bool run(rtr_replay *replay, rtr_trace *inputs, const rtr_record_desc *desc, rtr_ending *ending,
                rtr_error *error)
{
    uint64_t last = rtr_trace_last_frame(inputs);
    uint64_t end = desc->frames ? rtr_trace_first_frame(inputs) + desc->frames : last + 1;
    uint64_t last_load;
    if (!rtr_trace_find_event(inputs, RTR_NAME_LOAD, last, &last_load, error))
        return false;
    rtr_session *session;
    bool goes_on;
    do {
        if (!rtr_replay_step(replay, error))
            return false;
        session = rtr_replay_session(replay);
        uint64_t next = rtr_session_next_frame(session);
        /* A savestate brings a stopped machine back. */
        bool will_load = last_load != UINT64_MAX && last_load >= next;
        goes_on = next < end && (rtr_session_machine(session)->status == RTR_MACHINE_RUNNING || will_load);
    } while (goes_on && !rtr_replay_at_end(replay));
    if (goes_on && !rtr_session_run(session, NULL, end - last - 1, desc->progress, error))
        return false;
    const rtr_machine *machine = rtr_session_machine(session);
    uint64_t next = rtr_session_next_frame(session);
    *ending = (rtr_ending){.status = machine->status, .early = next < end, .last_frame = next - 1};
    memcpy(ending->reason, machine->stop_reason, sizeof ending->reason);
    return true;
}

bool rtr_rerecord_trace(rtr_trace *inputs, const rtr_record_desc *desc, rtr_effort effort, rtr_trace **trace,
                        rtr_ending *ending, rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(desc->machine.content, effort, &writer, error))
        return false;
    rtr_replay_desc again = {
        .machine = desc->machine, .other_content = true, .compared.ignored = "*", .progress = desc->progress};
    rtr_replay *replay = NULL;
    bool ok = rtr_replay_open(inputs, &again, &replay, error) && rtr_replay_record(replay, writer, error) &&
              run(replay, inputs, desc, ending, error);
    ok &= rtr_replay_close(replay, ok ? error : &(rtr_error){0});
    if (ok)
        return rtr_writer_finish_memory(writer, trace, error);
    rtr_writer_abandon(writer);
    return false;
}
