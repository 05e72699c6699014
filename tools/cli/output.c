/* Results and messages on their way out. */
#include "tools/cli/cli.h"

#include <string.h>

static void print_warning(void *user, const char *message)
{
    (void)user;
    fprintf(stderr, "retrace: warning: %s\n", message);
}

const rtr_warnings cli_warnings = {.report = print_warning};

void cli_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENCODE_ANY);
    putchar('\n');
    json_decref(value);
}

bool cli_open_output(cli_call *call, rtr_output *output)
{
    *output = (rtr_output){.stream = stdout};
    return !call->output || strcmp(call->output, "-") == 0 ||
           rtr_output_open(call->output, call->force, output, &call->error);
}

bool cli_close_output(cli_call *call, rtr_output *output, bool ok)
{
    if (output->stream == stdout)
        return ok;
    if (ok)
        return rtr_output_commit(output, &call->error);
    rtr_output_abandon(output);
    return false;
}

bool cli_write_bytes(cli_call *call, const rtr_buffer *bytes)
{
    rtr_output output;
    if (!cli_open_output(call, &output))
        return false;
    fwrite(bytes->data, 1, bytes->size, output.stream);
    return cli_close_output(call, &output, true);
}

void cli_warn_and_list(void *list, const char *message)
{
    rtr_warn(cli_warnings, "%s", message);
    json_array_append_new(list, rtr_json_string(message));
}
