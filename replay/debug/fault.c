#include "replay/debug/fault.h"

#include "trace/read/inspect.h"

#include <inttypes.h>

typedef struct finding {
    rtr_spot *spot;
    bool is_found;
} finding;

static void pass(rtr_probe *probe)
{
    (void)probe;
}

static void pass_write(rtr_probe *probe, const rtr_access *write)
{
    (void)probe, (void)write;
}

/* A fault leaves the registers as they were. */
static void take_spot(rtr_probe *probe)
{
    finding *found = probe->user;
    found->is_found = probe->has_stepped;
    if (found->is_found)
        rtr_probe_take_spot(probe, found->spot);
}

bool rtr_fault_find(rtr_trace *trace, const rtr_replay_desc *desc, rtr_source_map source, uint64_t frame,
                    rtr_spot *spot, rtr_error *error)
{
    finding found = {.spot = spot};
    rtr_probe probe = {
        .begin = pass, .step = pass, .write = pass_write, .end = take_spot, .user = &found, .source = source};
    rtr_replay *replay = NULL;
    bool ok = rtr_replay_open(trace, desc, &replay, error) && rtr_probe_run(&probe, replay, trace, frame, error);
    if (ok && rtr_replay_desync(replay))
        ok = rtr_fail(error, RTR_ERROR_INVALID, "%s: frame %" PRIu64 " does not replay as it was recorded",
                      rtr_trace_name(trace), rtr_replay_desync(replay)->frame);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok && (found.is_found || rtr_fail(error, RTR_ERROR_NOT_FOUND, "no instruction ran just before it"));
}
