#include "tools/cli/machines.h"

rtr_replay_desc cli_replay_desc(const cli_call *call)
{
    rtr_machine_desc machine = {.content = call->content,
                                .core = call->core,
                                .system_dir = call->system_dir,
                                .options = call->options.items,
                                .option_count = call->options.count,
                                .bus = call->bus,
                                .warnings = cli_warnings};
    return (rtr_replay_desc){
        .machine = machine, .other_content = call->other_content, .other_savestates = call->other_savestates};
}

bool cli_picture_at(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_image *image)
{
    rtr_replay_desc desc = cli_replay_desc(call);
    return rtr_snapshot_picture(trace, &desc, frame, image, &call->error);
}

void cli_add_to_list(const cli_parser *parser, rtr_buffer *list, const char *argument)
{
    if (!*argument)
        cli_refuse(parser, "expected columns or addresses, but the list is empty");
    rtr_buffer_printf(list, "%s%s", list->size ? "," : "", argument);
    if (list->failed)
        cli_refuse(parser, "out of memory");
}
