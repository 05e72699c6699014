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

json_t *cli_json_text(const char *text, size_t size)
{
    json_t *string = json_stringn(size ? text : "", size);
    if (string)
        return string;
    rtr_buffer escaped = {0};
    for (size_t i = 0; i < size; i++)
        rtr_buffer_printf(&escaped, text[i] && !(text[i] & 0x80) ? "%c" : "\\x%02x", (uint8_t)text[i]);
    string = json_stringn((const char *)escaped.data, escaped.size);
    rtr_buffer_free(&escaped);
    return string;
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

json_t *cli_json_string(const char *text)
{
    return text ? cli_json_text(text, strlen(text)) : json_null();
}

void cli_warn_and_list(void *list, const char *message)
{
    rtr_warn(cli_warnings, "%s", message);
    json_array_append_new(list, cli_json_string(message));
}
