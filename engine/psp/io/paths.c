/* From a guest's text to a device and a plain path on it. ".." stops at the root, so no path leaves its device. */
#include "engine/psp/call_log.h"
#include "engine/psp/io/game_folder.h"

#include <stdio.h>

typedef struct paths_state {
    char folder[PSP_PATH_SIZE + PSP_DEVICE_NAME_SIZE];
} paths_state;

extern const psp_library psp_paths_library;

/* A name without its unit number means unit 0. */
static bool names_device(const char *text, size_t length, const char *name)
{
    return name && strncasecmp(text, name, length) == 0 && (!name[length] || strcmp(name + length, "0") == 0);
}

const psp_device *psp_device_find(const char *name, size_t length)
{
    for (const psp_library *const *library = psp_libraries; *library; library++)
        for (const psp_device *const *device = (*library)->devices; device && *device; device++)
            if (names_device(name, length, (*device)->name) || names_device(name, length, (*device)->alias))
                return *device;
    return NULL;
}

uint32_t psp_path_join(const psp_path *folder, const char *name, psp_path *path)
{
    *path = *folder;
    size_t used = strlen(path->text);
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, "/\\");
        if (length == 2 && strncmp(name, "..", length) == 0) {
            while (used && path->text[--used] != '/')
                continue;
        } else if (length > 1 || (length && *name != '.')) {
            if (used + length + 2 > sizeof path->text)
                return PSP_ERROR_NAME_TOO_LONG;
            path->text[used++] = '/';
            memcpy(path->text + used, name, length);
            used += length;
        }
        path->text[used] = '\0';
    }
    return 0;
}

static uint32_t resolve_absolute(const char *text, psp_path *path)
{
    const char *colon = strchr(text, ':');
    psp_path root = {.device = colon ? psp_device_find(text, (size_t)(colon - text)) : NULL};
    return root.device ? psp_path_join(&root, colon + 1, path) : PSP_ERROR_UNKNOWN_DEVICE;
}

/* Even a path that begins with a slash is relative unless it names a device. */
static uint32_t resolve_as_written(psp_machine *psp, const char *text, psp_path *path)
{
    const paths_state *state = psp_state(psp, &psp_paths_library);
    if (!text)
        return PSP_ERROR_ILLEGAL_ADDRESS;
    bool is_absolute = strchr(text, ':') != NULL;
    uint32_t result = resolve_absolute(is_absolute ? text : state->folder, path);
    if (!result && !is_absolute)
        result = psp_path_join(path, text, path);
    if (result)
        psp_log_path(psp, NULL, text);
    else
        psp_log_path(psp, path->device->name, path->text);
    return result;
}

uint32_t psp_path_resolve(psp_machine *psp, const char *text, psp_path *path)
{
    uint32_t result = resolve_as_written(psp, text, path);
    return result ? result : psp_follow_game_folder(psp, path);
}

uint32_t psp_change_folder(psp_machine *psp, const char *text)
{
    paths_state *state = psp_state(psp, &psp_paths_library);
    psp_path path;
    uint32_t result = resolve_as_written(psp, text, &path);
    if (!result)
        snprintf(state->folder, sizeof state->folder, "%s:%s", path.device->name, path.text);
    return result;
}

const psp_library psp_paths_library = {
    .name = "paths",
    .state_size = sizeof(paths_state),
    .state_fields = (const psp_field[]){PSP_TEXT(paths_state, folder), {0}},
};
