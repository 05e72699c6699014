/* host0:, ms0: and flash0:. The guest learns only names, sizes and contents, in an order of our own, and each answer is
 * pinned in the trace by its hash, so a replay against other files shows where they first mattered. */
#include "engine/psp/io/host.h"

#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/report.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/patterns.h"
#include "trace/base/text.h"

enum { HOST_MICROSECONDS = 500, STICK_MICROSECONDS = 500 };

typedef struct mount {
    char *root; /* a real path without a last slash; NULL when nothing is mounted */
    /* Where the root appears on the device. Empty, unless a trace's program was moved out of its folders. */
    char place[PSP_PATH_SIZE];
    /* Programs read a file in many small pieces, and finding it can take a search of each folder on the way. */
    char last_path[PSP_PATH_SIZE];
    char last_found[RTR_PATH_ROOM];
} mount;

typedef struct host_state {
    mount host;
    mount stick;
    mount firmware;
    char program[PSP_PATH_SIZE];
} host_state;

extern const psp_library psp_host_library;

static host_state *host_of(psp_machine *psp)
{
    return psp_state(psp, &psp_host_library);
}

const char *psp_host_program(psp_machine *psp)
{
    return host_of(psp)->program;
}

/* A trace saved beside its program must not change what the replay lists. */
static bool is_hidden(const char *name)
{
    return rtr_matches("@(.retrace|.retrace-tmp-*|*.rtr|*.rtr.part)", name, RTR_MATCH_GROUPS);
}

static bool list_host_folder(const char *path, rtr_buffer *names)
{
    rtr_words all = {0};
    bool ok = rtr_folder_names(path, &all, &(rtr_error){0});
    for (size_t i = 0; i < all.count; i++)
        if (!is_hidden(all.items[i]))
            rtr_buffer_put(names, all.items[i], strlen(all.items[i]) + 1);
    rtr_words_free(&all);
    return ok;
}

/* A PSP's file systems ignore case, and its programs rely on that. */
static bool correct_case(const char *folder, char *name)
{
    rtr_words all = {0};
    rtr_folder_names(folder, &all, &(rtr_error){0});
    size_t index = 0;
    while (index < all.count && (strcasecmp(all.items[index], name) != 0 || is_hidden(all.items[index])))
        index++;
    bool is_found = index < all.count;
    if (is_found)
        memcpy(name, all.items[index], strlen(name));
    rtr_words_free(&all);
    return is_found;
}

/* Only what really lies under the root exists: links cannot lead out. */
static bool search_host(const mount *mounted, const char *path, char found[RTR_PATH_ROOM])
{
    char joined[RTR_PATH_ROOM];
    if (!mounted->root || !rtr_path_is_within(path, mounted->place) ||
        strlen(mounted->root) + strlen(path) + 2 > RTR_PATH_ROOM)
        return false;
    size_t used = (size_t)snprintf(joined, sizeof joined, "%s/", mounted->root);
    for (path += strlen(mounted->place); *path;) {
        char name[PSP_PATH_SIZE];
        path += 1 + snprintf(name, sizeof name, "%.*s", (int)strcspn(path + 1, "/"), path + 1);
        if (!rtr_folder_has(joined, name) && !correct_case(joined, name))
            return false;
        used += (size_t)snprintf(joined + used, sizeof joined - used, "%s%s", name, *path ? "/" : "");
    }
    char *real = rtr_path_real(joined);
    bool is_inside = real && rtr_path_is_within(real, mounted->root);
    snprintf(found, RTR_PATH_ROOM, "%s", is_inside ? real : "");
    free(real);
    return is_inside;
}

/* Only plain files and folders exist. Gives the host's path, or NULL. */
static const char *find_on_host(mount *mounted, const char *path, rtr_file_status *status)
{
    bool is_known = *mounted->last_path && strcmp(mounted->last_path, path) == 0;
    *mounted->last_path = '\0';
    if (!is_known && !search_host(mounted, path, mounted->last_found))
        return NULL;
    *status = rtr_file_status_of(mounted->last_found);
    if (status->kind != RTR_FILE_REGULAR && status->kind != RTR_FILE_FOLDER)
        return NULL;
    snprintf(mounted->last_path, sizeof mounted->last_path, "%s", path);
    return mounted->last_found;
}

static uint32_t stat_mounted(psp_machine *psp, const char *device, mount *mounted, const char *path,
                             psp_file_info *info)
{
    rtr_file_status status = {.kind = RTR_FILE_FOLDER};
    bool exists = rtr_path_is_within(mounted->place, path) || find_on_host(mounted, path, &status);
    info->is_folder = exists && status.kind == RTR_FILE_FOLDER;
    info->size = exists && !info->is_folder ? status.size : 0;
    if (mounted->root)
        psp_report_host(psp, !exists ? "missing" : info->is_folder ? "folder" : "size", device, path, info->size);
    return exists ? 0 : PSP_ERROR_NO_FILE;
}

static uint32_t list_mounted(psp_machine *psp, const char *device, mount *mounted, const char *path, rtr_buffer *names)
{
    rtr_file_status status;
    size_t start = names->size;
    const char *found = find_on_host(mounted, path, &status);
    if (!found)
        return 0;
    bool ok = list_host_folder(found, names);
    psp_report_host(psp, "list", device, path,
                    names->size > start ? rtr_hash(names->data + start, names->size - start) : 0);
    return ok ? 0 : PSP_ERROR_IO;
}

static uint32_t read_mounted(psp_machine *psp, const char *device, mount *mounted, const char *path, uint64_t offset,
                             void *bytes, uint32_t size)
{
    rtr_file_status status;
    const char *found = find_on_host(mounted, path, &status);
    FILE *file = found ? rtr_file_open(found, "r") : NULL;
    size_t count = size;
    bool ok = file && rtr_stream_read_at(file, offset, bytes, &count) && count == size;
    if (file)
        fclose(file);
    psp_report_host(psp, "read", device, path, ok ? rtr_hash(bytes, size) : 0);
    return ok ? 0 : PSP_ERROR_IO;
}

static uint32_t stat_host(psp_machine *psp, const char *path, psp_file_info *info)
{
    return stat_mounted(psp, "host0", &host_of(psp)->host, path, info);
}

static uint32_t list_host(psp_machine *psp, const char *path, rtr_buffer *names)
{
    return list_mounted(psp, "host0", &host_of(psp)->host, path, names);
}

static uint32_t read_host(psp_machine *psp, const char *path, uint64_t offset, void *bytes, uint32_t size)
{
    return read_mounted(psp, "host0", &host_of(psp)->host, path, offset, bytes, size);
}

static uint32_t stat_stick(psp_machine *psp, const char *path, psp_file_info *info)
{
    return stat_mounted(psp, "ms0", &host_of(psp)->stick, path, info);
}

static uint32_t list_stick(psp_machine *psp, const char *path, rtr_buffer *names)
{
    return list_mounted(psp, "ms0", &host_of(psp)->stick, path, names);
}

static uint32_t read_stick(psp_machine *psp, const char *path, uint64_t offset, void *bytes, uint32_t size)
{
    return read_mounted(psp, "ms0", &host_of(psp)->stick, path, offset, bytes, size);
}

static uint32_t stat_firmware(psp_machine *psp, const char *path, psp_file_info *info)
{
    return stat_mounted(psp, "flash0", &host_of(psp)->firmware, path, info);
}

static uint32_t list_firmware(psp_machine *psp, const char *path, rtr_buffer *names)
{
    return list_mounted(psp, "flash0", &host_of(psp)->firmware, path, names);
}

static uint32_t read_firmware(psp_machine *psp, const char *path, uint64_t offset, void *bytes, uint32_t size)
{
    return read_mounted(psp, "flash0", &host_of(psp)->firmware, path, offset, bytes, size);
}

/* The stick is always in, writable, and has a gigabyte free. */
static uint32_t control_stick(psp_machine *psp, const psp_control *control)
{
    enum {
        DRIVER_STATE = 0x02025801,
        DRIVER_WATCH = 0x02015804,
        DRIVER_UNWATCH = 0x02015805,
        DRIVER_INSERTED = 0x02025806,
        WATCH = 0x02415821,
        UNWATCH = 0x02415822,
        CAPACITY = 0x02425818,
        ASSIGNED = 0x02425823,
        WRITE_PROTECTED = 0x02425824,
    };
    enum { INSERTED = 1, READY = 4, SECTOR_SIZE = 512, CLUSTER_SECTORS = PSP_CLUSTER_KIB * 1024 / SECTOR_SIZE };
    static const uint32_t capacity[] = {2 * PSP_FREE_CLUSTERS, PSP_FREE_CLUSTERS, PSP_FREE_CLUSTERS, SECTOR_SIZE,
                                        CLUSTER_SECTORS};
    uint32_t command = control->command;
    if (command == DRIVER_STATE || command == DRIVER_INSERTED || command == ASSIGNED || command == WRITE_PROTECTED) {
        if (!psp_is_mapped(control->out, 4))
            return PSP_ERROR_INVALID_ARGUMENT;
        psp_write32(psp, control->out, command == DRIVER_STATE ? READY : command == WRITE_PROTECTED ? 0 : INSERTED);
        return 0;
    }
    bool watches = command == WATCH || command == DRIVER_WATCH;
    if (!watches && command != UNWATCH && command != DRIVER_UNWATCH && command != CAPACITY)
        return psp_unimplemented(psp, "the Memory Stick's command %08x", command);
    if (!psp_is_mapped(control->in, 4))
        return PSP_ERROR_INVALID_ARGUMENT;
    if (command == CAPACITY)
        psp_write(psp, psp_read32(psp, control->in), capacity, sizeof capacity);
    return watches && psp_callback_notify(psp, psp_read32(psp, control->in), INSERTED) ? PSP_ERROR_INVALID_ARGUMENT : 0;
}

const psp_device psp_host_device = {"host0",   NULL,      true,      0,    HOST_MICROSECONDS,
                                    stat_host, list_host, read_host, NULL, NULL};
const psp_device psp_stick_device = {"ms0",      "fatms0",   true,       0,    STICK_MICROSECONDS,
                                     stat_stick, list_stick, read_stick, NULL, control_stick};
static const psp_device stick_driver_device = {.name = "mscmhc0", .alias = "memstick", .devctl = control_stick};
const psp_device psp_firmware_folder = {.stat = stat_firmware, .list = list_firmware, .read = read_firmware};

static bool mount_folder(mount *mounted, const char *folder, rtr_error *error)
{
    mounted->root = rtr_path_real(folder);
    if (!mounted->root)
        return rtr_fail_errno(error, "%s", folder);
    if (!*rtr_path_joint(mounted->root))
        mounted->root[strlen(mounted->root) - 1] = '\0';
    return rtr_file_is_folder(folder) || rtr_fail(error, RTR_ERROR_INVALID, "%s: not a folder", folder);
}

/* A trace says where its program was on host0:, and never where host0: was. If the content is again in folders of
 * those names, host0: is the folder around them; otherwise only the program's own folder can be had. */
static void mount_around_program(host_state *state)
{
    mount *host = &state->host;
    memcpy(host->place, state->program, (size_t)(strrchr(state->program, '/') - state->program));
    size_t length = strlen(host->place);
    size_t root_length = strlen(host->root);
    if (length <= root_length && strcmp(host->root + root_length - length, host->place) == 0) {
        host->root[root_length - length] = '\0';
        host->place[0] = '\0';
    }
}

static bool mount_host(host_state *state, const rtr_machine_desc *desc, const char *own_folder, rtr_error *error)
{
    const char *folder = rtr_machine_option(desc, "host0");
    const char *program = rtr_machine_option(desc, "program");
    if (!mount_folder(&state->host, folder ? folder : own_folder, error))
        return false;
    const char *within = rtr_path_is_within(own_folder, state->host.root) ? own_folder + strlen(state->host.root) : "";
    int length = program ? snprintf(state->program, sizeof state->program, "%s", program)
                         : snprintf(state->program, sizeof state->program, "%s/%s", strcmp(within, "/") ? within : "",
                                    rtr_path_name(desc->content));
    if (state->program[0] != '/' || length >= PSP_PATH_SIZE / 2 || !rtr_text_is_utf8(state->program, (size_t)length))
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s: the program's path on host0: must begin with '/', be UTF-8, and be under %d bytes; "
                        "give one with the option program=/NAME",
                        desc->content, PSP_PATH_SIZE / 2);
    if (!folder)
        mount_around_program(state);
    return true;
}

static bool open_host(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    static const char *const stick_folders[] = {"/PSP", "/PSP/GAME", "/PSP/SAVEDATA"};
    host_state *state = host_of(psp);
    const char *stick = rtr_machine_option(desc, "ms0");
    const char *firmware = rtr_machine_option(desc, "flash0");
    char *folder = rtr_path_folder(desc->content);
    char *own_folder = folder ? rtr_path_real(folder) : NULL;
    bool ok = own_folder ? mount_host(state, desc, own_folder, error) : rtr_fail_errno(error, "%s", desc->content);
    free(folder);
    free(own_folder);
    if (!ok)
        return false;
    /* Before the mount, so that what the host has there changes no uid. */
    for (size_t i = 0; i < RTR_COUNT(stick_folders); i++) {
        psp_path path = {.device = &psp_stick_device};
        snprintf(path.text, sizeof path.text, "%s", stick_folders[i]);
        psp_file_make_folder(psp, &path);
    }
    if (firmware && !mount_folder(&state->firmware, firmware, error))
        return false;
    return !stick || mount_folder(&state->stick, stick, error);
}

static void close_host(psp_machine *psp)
{
    free(host_of(psp)->host.root);
    free(host_of(psp)->stick.root);
    free(host_of(psp)->firmware.root);
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    rtr_machine_record_option(writer, "program", host_of(psp)->program);
}

const psp_library psp_host_library = {
    .name = "host",
    .state_size = sizeof(host_state),
    .devices = (const psp_device *const[]){&psp_host_device, &psp_stick_device, &stick_driver_device, NULL},
    .options = (const char *const[]){"host0", "ms0", "flash0", "program", NULL},
    .open = open_host,
    .close = close_host,
    .attach = attach,
};
