/* Playtest scenarios for `export`. */
#include "trace/formats/playtest/playtest.h"

#include "tools/cli/formats.h"
#include "trace/query/value.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

static bool write_watched(cli_call *call, rtr_trace *trace, rtr_watchlist watchlist)
{
    const char *path = call->output;
    if (path && *path && (rtr_file_is_folder(path) || !*rtr_path_name(path)))
        return rtr_playtest_write_scenario(trace, watchlist, path, call->force, &call->error);
    rtr_output output;
    return cli_open_output(call, &output) &&
           cli_close_output(call, &output, rtr_playtest_write_recording(trace, watchlist, output.stream, &call->error));
}

static bool is_column_size(rtr_value_size size)
{
    return rtr_value_size_is_pointer(size) && !size.big_endian && !size.is_inverted && size.bytes != 3;
}

static bool write_recording(cli_call *call, rtr_trace *trace)
{
    size_t count = (size_t)call->operand_count - 1;
    rtr_range *columns = calloc(count + 1, sizeof *columns);
    bool ok = columns || rtr_fail_memory(&call->error);
    for (size_t i = 0; ok && i < count; i++) {
        rtr_value value;
        ok = rtr_value_parse(trace, call->operands[1 + i], &value, &call->error);
        if (ok && (value.kind != RTR_COLUMN_MEMORY || value.pointer_count || !is_column_size(value.size)))
            ok = rtr_fail(&call->error, RTR_ERROR_INVALID, "a recording holds u8, u16 and u32 addresses, not '%s'",
                          call->operands[1 + i]);
        if (ok)
            columns[i] = (rtr_range){value.address, value.size.bytes};
    }
    ok = ok && write_watched(call, trace, (rtr_watchlist){columns, count});
    free(columns);
    return ok;
}

const cli_exporter cli_recording_exporter = {
    .name = "recording",
    .description = "playtest's recording.txt, or with -o FOLDER/ the whole scenario",
    .write = write_recording,
    .takes = CLI_TAKES_VALUES,
};
