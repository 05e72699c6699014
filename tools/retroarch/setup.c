#include "tools/retroarch/setup.h"

#include "engine/frontend.h"
#include "trace/base/file.h"
#include "trace/base/json.h"
#include "trace/base/os/environment.h"
#include "trace/base/os/library.h"
#include "trace/base/os/program.h"

#include <stdlib.h>
#include <string.h>

#define TEMPLATE "retrace-wrapper." RTR_LIBRARY_EXTENSION

enum { MAX_LIBRARY = 1 << 28 };

static char *settings_path(const char *wrapper)
{
    const char *dot = strrchr(wrapper, '.');
    return rtr_format("%.*s.json", (int)(dot ? (size_t)(dot - wrapper) : strlen(wrapper)), wrapper);
}

bool wrapper_setup_read(const char *wrapper, wrapper_setup *setup, rtr_error *error)
{
    char *path = settings_path(wrapper);
    json_t *document = NULL;
    const char *core;
    const char *traces;
    const char *leave_out = NULL;
    bool ok = path ? rtr_json_read(path, &document, error) : rtr_fail_memory(error);
    if (ok && json_unpack(document, "{s:s, s:s, s?s}", "core", &core, "traces", &traces, "leave_out", &leave_out) != 0)
        ok = rtr_fail(error, RTR_ERROR_INVALID, "%s: it must give \"core\" and \"traces\", each a path", path);
    if (ok) {
        *setup = (wrapper_setup){strdup(wrapper), strdup(core), strdup(traces), leave_out ? strdup(leave_out) : NULL};
        ok = (setup->wrapper && setup->core && setup->traces && !setup->leave_out == !leave_out) ||
             rtr_fail_memory(error);
    }
    json_decref(document);
    free(path);
    return ok;
}

/* Gives the absolute path, or NULL. */
static char *make_folder(const char *given, const char *own_name, rtr_error *error)
{
    char *data = given ? NULL : rtr_data_folder();
    char *own = data ? rtr_format("%s/retrace/%s", data, own_name) : NULL;
    const char *folder = given ? given : own;
    char *absolute = NULL;
    if (!folder)
        rtr_fail(error, RTR_ERROR_INVALID, "there is no home folder to keep the %s in", own_name);
    else if (rtr_folder_make(folder, error))
        absolute = rtr_path_real(folder);
    if (absolute && !(rtr_file_is_folder(absolute) && rtr_file_may_write(absolute))) {
        rtr_fail(error, RTR_ERROR_INVALID, "%s: not a folder that you may write to", folder);
        free(absolute);
        absolute = NULL;
    }
    free(own);
    free(data);
    return absolute;
}

/* It lies beside the program in a build folder, and among the libraries once it is installed. */
static bool read_template(rtr_buffer *library, rtr_error *error)
{
    char *folder = rtr_program_folder();
    char *beside = folder ? rtr_format("%s/" TEMPLATE, folder) : NULL;
    const char *start = rtr_path_is_absolute(RTR_WRAPPER_FOLDER) ? "" : folder;
    char *installed = beside ? rtr_format("%s/" RTR_WRAPPER_FOLDER "/" TEMPLATE, start) : NULL;
    bool ok = installed ? rtr_file_read(rtr_file_exists(beside) ? beside : installed, MAX_LIBRARY, library, error)
                        : rtr_fail_memory(error);
    free(installed);
    free(beside);
    free(folder);
    return ok;
}

static bool write_settings(const wrapper_setup *setup, rtr_replace replace, rtr_error *error)
{
    json_t *document =
        json_pack("{s:s, s:s, s:s*}", "core", setup->core, "traces", setup->traces, "leave_out", setup->leave_out);
    if (!document)
        return rtr_fail(error, RTR_ERROR_INVALID, "the paths of the core and of the traces must be UTF-8");
    char *text = json_dumps(document, JSON_INDENT(2));
    char *path = settings_path(setup->wrapper);
    bool ok = text && path ? rtr_file_write(path, replace, text, strlen(text), error) : rtr_fail_memory(error);
    free(path);
    free(text);
    json_decref(document);
    return ok;
}

static bool is_wrapper(const char *path)
{
    wrapper_setup setup = {0};
    bool has_setup = wrapper_setup_read(path, &setup, &(rtr_error){0});
    wrapper_setup_free(&setup);
    return has_setup;
}

static bool place(const wrapper_order *order, const char *core, wrapper_setup *setup, rtr_error *error)
{
    if (is_wrapper(core))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is a wrapper already; name the core that it wraps", core);
    char *folder = make_folder(order->folder, "wrappers", error);
    if (!folder)
        return false;
    setup->wrapper = rtr_format("%s/%s", folder, rtr_path_name(core));
    free(folder);
    setup->core = strdup(core);
    setup->leave_out = order->leave_out ? strdup(order->leave_out) : NULL;
    if (!setup->wrapper || !setup->core || !setup->leave_out != !order->leave_out)
        return rtr_fail_memory(error);
    if (rtr_file_exists(setup->wrapper) && !is_wrapper(setup->wrapper))
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s: it is not a wrapper, and a wrapper needs its core's name; choose another folder",
                        setup->wrapper);
    setup->traces = make_folder(order->traces, "traces", error);
    return setup->traces != NULL;
}

bool wrapper_setup_write(const wrapper_order *order, wrapper_setup *setup, rtr_error *error)
{
    rtr_core_description core;
    rtr_buffer library = {0};
    bool ok = rtr_core_describe(order->core, NULL, &core, error) && read_template(&library, error) &&
              place(order, core.path, setup, error);
    if (ok) {
        /* Setting a core up again is how its wrapper is upgraded. */
        rtr_replace replace = is_wrapper(setup->wrapper) ? RTR_REPLACE_EDITED : RTR_REPLACE_NOTHING;
        ok = write_settings(setup, replace, error) &&
             rtr_file_write(setup->wrapper, replace, library.data, library.size, error);
    }
    rtr_buffer_free(&library);
    rtr_core_description_free(&core);
    return ok;
}

void wrapper_setup_free(wrapper_setup *setup)
{
    free(setup->wrapper);
    free(setup->core);
    free(setup->traces);
    free(setup->leave_out);
    *setup = (wrapper_setup){0};
}
