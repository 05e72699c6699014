#include "trace/formats/pspstate/pspstate.h"

#include "tools/cli/formats.h"

static bool accepts(const char *path)
{
    return rtr_path_has_extension(path, "pspstate");
}

static bool read_state(const char *path, const rtr_words *settings, rtr_writer *writer, rtr_error *error)
{
    if (settings->count)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: a psp-js state takes no --set", path);
    if (!rtr_pspstate_read(path, writer, error))
        return false;
    rtr_warn(cli_warnings, "%s: %s", path, RTR_PSPSTATE_NOTE);
    return true;
}

const cli_importer cli_pspstate_importer = {
    .description = "a psp-js .pspstate, which can be read but not resumed",
    .opens_as_trace = true,
    .accepts = accepts,
    .read = read_state,
};
