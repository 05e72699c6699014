#include "trace/formats/importers.h"

#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/formats/cpulog/cpulog.h"
#include "trace/formats/duckstation/regtest.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/formats/pspstate/pspstate.h"

#include <stdlib.h>
#include <string.h>

#define DISTANCE_KEY "max-distance="

static bool save_scenario_markers(const char *path, rtr_trace *trace, rtr_error *error)
{
    if (rtr_file_is_folder(path))
        return rtr_playtest_save_markers(trace, path, error);
    if (strcmp(rtr_path_name(path), RTR_PLAYTEST_RECORDING) != 0)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: only a scenario folder keeps markers; import it first",
                        path);
    char *folder = rtr_path_folder(path);
    if (!folder)
        return rtr_fail_memory(error);
    bool ok = rtr_playtest_save_markers(trace, folder, error);
    free(folder);
    return ok;
}

static bool apply_regtest_setting(const char *setting, rtr_regtest_desc *run)
{
    if (strncmp(setting, DISTANCE_KEY, strlen(DISTANCE_KEY)) == 0)
        return rtr_text_to_u64(setting + strlen(DISTANCE_KEY), &run->max_distance);
    run->allow_missing = strcmp(setting, "missing=warn") == 0;
    return run->allow_missing || strcmp(setting, "missing=fail") == 0;
}

static bool read_regtest(const rtr_import_desc *desc, rtr_writer *writer, rtr_error *error)
{
    rtr_regtest_desc run = {.path = desc->path, .max_distance = RTR_REGTEST_USUAL_DISTANCE, .warnings = desc->warnings};
    for (size_t i = 0; i < desc->settings.count; i++)
        if (!apply_regtest_setting(desc->settings.items[i], &run))
            return rtr_fail(error, RTR_ERROR_INVALID,
                            "%s: a DuckStation run takes max-distance=FRAMES and missing=fail|warn",
                            desc->settings.items[i]);
    return rtr_regtest_read(&run, writer, error);
}

static bool is_pspstate(const char *path)
{
    return rtr_path_has_extension(path, "pspstate");
}

static bool read_pspstate(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error)
{
    if (!rtr_pspstate_read(path, writer, error))
        return false;
    rtr_warn(warnings, "%s: %s", path, RTR_PSPSTATE_NOTE);
    return true;
}

/* The first that accepts a path reads it. */
static const rtr_importer importers[] = {
    {"a playtest scenario", .accepts = rtr_playtest_accepts, .read = rtr_playtest_import,
     .save_markers = save_scenario_markers},
    {"a DuckStation regtest run", .accepts = rtr_regtest_accepts, .read_with_settings = read_regtest},
    {"a CPU log", .takes_pipes = true, .accepts = rtr_cpulog_accepts, .read = rtr_cpulog_import},
    {"a psp-js .pspstate", .accepts = is_pspstate, .read = read_pspstate},
};

const rtr_importer *rtr_importer_find(const char *path)
{
    bool is_pipe = rtr_file_is_pipe(path);
    for (const rtr_importer *importer = importers; importer < importers + RTR_COUNT(importers); importer++)
        if (is_pipe ? importer->takes_pipes : importer->accepts(path))
            return importer;
    return NULL;
}

static bool fail_foreign(const char *path, rtr_error *error)
{
    if (!rtr_file_is_folder(path) && !rtr_text_check_start(path, error))
        return false;
    rtr_buffer kinds = {0};
    for (size_t i = 0; i < RTR_COUNT(importers); i++)
        rtr_buffer_printf(&kinds, ", %s", importers[i].description);
    if (rtr_buffer_check(&kinds, error))
        rtr_fail(error, RTR_ERROR_FOREIGN, "%s: it is none of these: a .rtr trace%s", path, (char *)kinds.data);
    rtr_buffer_free(&kinds);
    return false;
}

bool rtr_import(const rtr_import_desc *desc, rtr_trace **trace, rtr_error *error)
{
    const rtr_importer *importer = rtr_importer_find(desc->path);
    if (!importer)
        return fail_foreign(desc->path, error);
    if (desc->settings.count && !importer->read_with_settings)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: %s has no setting '%s'", desc->path, importer->description,
                        desc->settings.items[0]);
    rtr_writer *writer;
    if (!rtr_writer_create_memory(desc->path, desc->effort, &writer, error))
        return false;
    bool ok = importer->read ? importer->read(desc->path, writer, desc->warnings, error)
                             : importer->read_with_settings(desc, writer, error);
    if (ok)
        return rtr_writer_finish_memory(writer, trace, error);
    rtr_writer_abandon(writer);
    return false;
}
