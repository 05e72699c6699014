#include "tools/cli/formats.h"

#include "trace/formats/vcd.h"

static bool write_vcd(cli_call *call, rtr_trace *trace)
{
    if (call->at)
        call->from = call->to = call->at;
    uint64_t from;
    uint64_t to;
    rtr_bus_history history;
    rtr_output output;
    bool ok = rtr_bus_history_open(trace, &history, &call->error) && cli_span(call, trace, &from, &to) &&
              cli_open_output(call, &output);
    if (ok)
        ok = cli_close_output(call, &output,
                              rtr_bus_write_vcd(&history, rtr_clock_frame_start(&history.clock, from),
                                                rtr_clock_frame_end(&history.clock, to), output.stream, &call->error));
    rtr_bus_history_close(&history);
    return ok;
}

const cli_exporter cli_vcd_exporter = {
    .name = "vcd",
    .description = "the bus cycles, for waveform viewers such as GTKWave",
    .write = write_vcd,
    .takes = CLI_TAKES_AT | CLI_TAKES_SPAN,
};
