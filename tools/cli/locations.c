/* The traces and frames that a command's arguments name. */
#include "replay/symbols.h"
#include "tools/cli/cli.h"

#include <inttypes.h>

bool cli_open_trace(cli_call *call, const char *trace_name, rtr_trace **trace, rtr_error *error)
{
    if (!rtr_named_open(call->store_path, trace_name, cli_warnings, trace, error))
        return false;
    if (call->assume_zero)
        rtr_trace_assume_zero(*trace);
    if (rtr_trace_use_symbols(*trace, call->symbols, call->content, cli_warnings, error))
        return true;
    rtr_trace_close(*trace);
    *trace = NULL;
    return false;
}

static bool need_output(cli_call *call)
{
    return call->output ||
           rtr_fail(&call->error, RTR_ERROR_INVALID, "-o TRACE is needed: a .rtr file, or a name in the store");
}

bool cli_create_writer(cli_call *call, rtr_writer **writer)
{
    return need_output(call) &&
           rtr_named_create_writer(call->store_path, call->output, call->force, writer, &call->error);
}

bool cli_save_trace(cli_call *call, rtr_trace *trace)
{
    return need_output(call) && rtr_named_save(call->store_path, call->output, call->force, trace, &call->error);
}

bool cli_frame(cli_call *call, const rtr_trace *trace, uint64_t *frame)
{
    *frame = rtr_trace_last_frame(trace);
    return !call->at || rtr_trace_resolve(trace, call->at, frame, &call->error);
}

bool cli_span(cli_call *call, const rtr_trace *trace, uint64_t *from, uint64_t *to)
{
    *from = rtr_trace_first_frame(trace);
    *to = rtr_trace_last_frame(trace);
    if (call->from && !rtr_trace_resolve(trace, call->from, from, &call->error))
        return false;
    if (call->to && !rtr_trace_resolve(trace, call->to, to, &call->error))
        return false;
    return *from <= *to || rtr_fail(&call->error, RTR_ERROR_INVALID,
                                    "--from is frame %" PRIu64 ", which comes after --to, frame %" PRIu64, *from, *to);
}
