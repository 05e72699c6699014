#include "tools/cli/formats.h"
#include "trace/base/text.h"
#include "trace/formats/duckstation/regtest.h"

#include <string.h>

#define DISTANCE_KEY "max-distance="

static bool apply_setting(const char *setting, rtr_regtest_desc *desc, rtr_error *error)
{
    if (strcmp(setting, "missing=warn") == 0 || strcmp(setting, "missing=fail") == 0) {
        desc->allow_missing = strcmp(setting, "missing=warn") == 0;
        return true;
    }
    return (strncmp(setting, DISTANCE_KEY, strlen(DISTANCE_KEY)) == 0 &&
            rtr_text_to_u64(setting + strlen(DISTANCE_KEY), &desc->max_distance)) ||
           rtr_fail(error, RTR_ERROR_INVALID,
                    "--set %s: a DuckStation run takes max-distance=FRAMES and missing=fail|warn", setting);
}

static bool read_run(const char *path, const rtr_words *settings, rtr_writer *writer, rtr_error *error)
{
    rtr_regtest_desc desc = {.path = path, .max_distance = RTR_REGTEST_USUAL_DISTANCE, .warnings = cli_warnings};
    for (size_t i = 0; i < settings->count; i++)
        if (!apply_setting(settings->items[i], &desc, error))
            return false;
    return rtr_regtest_read(&desc, writer, error);
}

const cli_importer cli_duckstation_importer = {
    .description = "a DuckStation regtest folder or its log (--set max-distance=FRAMES, missing=warn)",
    .opens_as_trace = true,
    .accepts = rtr_regtest_accepts,
    .read = read_run,
};
