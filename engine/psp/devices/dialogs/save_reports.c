/* The savedata modes that only report: names of saves, their files, and sizes. */
#include "engine/psp/devices/dialogs/savedata.h"
#include "engine/psp/kernel/clock.h"
#include "trace/base/patterns.h"

#include <stdio.h>

enum { CLUSTER_SIZE = PSP_CLUSTER_KIB << 10 };
enum { FOLDER_MODE = 0x11ff, FILE_MODE = 0x21ff };
enum { SECURE_FILES, NORMAL_FILES, SYSTEM_FILES, FILE_KINDS };

typedef struct amount {
    uint32_t kib;
    char text[8];
} amount;

static amount amount_of(uint32_t clusters)
{
    amount result = {.kib = clusters * PSP_CLUSTER_KIB};
    uint32_t value = result.kib;
    const char *unit = "KMG";
    for (; value >= 1024 && unit[1]; unit++)
        value /= 1024;
    snprintf(result.text, sizeof result.text, "%u %cB", value, *unit);
    return result;
}

static uint32_t clusters_for(uint64_t size)
{
    return (uint32_t)((size + CLUSTER_SIZE - 1) / CLUSTER_SIZE);
}

/* Fills in the three dates that a listing has: created, accessed and modified. */
static psp_file_info describe(psp_machine *psp, const psp_path *folder, const char *name, psp_date dates[3])
{
    psp_path path;
    psp_file_info info = {0};
    if (!psp_path_join(folder, name, &path))
        psp_file_stat(psp, &path, &info);
    dates[0] = dates[1] = dates[2] = psp_date_of(info.modified ? info.modified : psp_start_tick(psp));
    return info;
}

psp_save_outcome psp_save_report_names(psp_machine *psp, const psp_save_request *request)
{
    struct {
        uint32_t capacity, count, address;
    } report = {0};
    psp_path root;
    if (!request->name_report || psp_path_resolve(psp, PSP_SAVE_ROOT, &root))
        return PSP_SAVE_BAD_REQUEST;
    psp_read(psp, request->name_report, &report, sizeof report);
    char pattern[PSP_SAVE_NAME_SIZE + 1] = {0};
    memcpy(pattern, request->save, sizeof request->save);
    size_t prefix = strnlen(request->game, sizeof request->game);
    rtr_buffer names = {0};
    psp_file_list(psp, &root, &names);
    report.count = 0;
    for (const char *name = NULL; (name = psp_next_name(&names, name)) && report.count < report.capacity;) {
        struct {
            uint32_t mode;
            psp_date dates[3];
            char name[PSP_SAVE_NAME_SIZE];
        } entry = {.mode = FOLDER_MODE};
        if (strncmp(name, request->game, prefix) != 0 || !rtr_matches(pattern, name + prefix, RTR_MATCH_NO_ESCAPES))
            continue;
        describe(psp, &root, name, entry.dates);
        snprintf(entry.name, sizeof entry.name, "%s", name + prefix);
        psp_write(psp, report.address + report.count++ * (uint32_t)sizeof entry, &entry, sizeof entry);
    }
    rtr_buffer_free(&names);
    psp_write(psp, request->name_report, &report, sizeof report);
    return PSP_SAVE_DONE;
}

static int kind_of(const psp_save *save, const char *name)
{
    for (size_t i = 0; i < PSP_SAVE_ASSET_COUNT; i++)
        if (strcmp(name, psp_save_assets[i]) == 0)
            return SYSTEM_FILES;
    if (strcmp(name, PSP_SAVE_DESCRIPTION) == 0)
        return SYSTEM_FILES;
    return psp_save_is_secure(save, name) ? SECURE_FILES : NORMAL_FILES;
}

void psp_save_report_files(psp_machine *psp, const psp_save *save, const psp_save_request *request)
{
    struct {
        uint32_t capacities[FILE_KINDS], counts[FILE_KINDS], addresses[FILE_KINDS];
    } report = {0};
    if (!request->file_report)
        return;
    psp_read(psp, request->file_report, &report, sizeof report);
    memset(report.counts, 0, sizeof report.counts);
    rtr_buffer names = {0};
    if (save->description.size)
        psp_file_list(psp, &save->folder, &names);
    for (const char *name = NULL; (name = psp_next_name(&names, name));) {
        struct {
            uint32_t mode, attributes;
            uint64_t size;
            psp_date dates[3];
            char name[PSP_SAVE_FILE_NAME_SIZE];
        } entry = {.mode = FILE_MODE};
        int kind = kind_of(save, name);
        if (!report.addresses[kind] || report.counts[kind] >= report.capacities[kind])
            continue;
        uint32_t address = report.addresses[kind] + report.counts[kind]++ * (uint32_t)sizeof entry;
        entry.attributes = psp_read32(psp, address + (uint32_t)sizeof entry.mode);
        entry.size = describe(psp, &save->folder, name, entry.dates).size;
        snprintf(entry.name, sizeof entry.name, "%s", name);
        psp_write(psp, address, &entry, sizeof entry);
    }
    rtr_buffer_free(&names);
    psp_write(psp, request->file_report, &report, sizeof report);
}

static void write_usage(psp_machine *psp, uint32_t address, uint32_t clusters)
{
    struct {
        uint32_t clusters;
        amount on_this_stick, with_32_kib_clusters;
    } usage = {clusters, amount_of(clusters), amount_of(clusters)};
    psp_write(psp, address, &usage, sizeof usage);
}

static void write_free_space(psp_machine *psp, uint32_t address)
{
    struct {
        uint32_t cluster_size, clusters;
        amount free;
    } space = {CLUSTER_SIZE, PSP_FREE_CLUSTERS, amount_of(PSP_FREE_CLUSTERS)};
    psp_write(psp, address, &space, sizeof space);
}

/* The folder takes a cluster of its own. */
static psp_save_outcome report_stored(psp_machine *psp, uint32_t address)
{
    struct {
        char game[PSP_GAME_NAME_SIZE], save[PSP_SAVE_NAME_SIZE];
    } which = {0};
    psp_read(psp, address, &which, sizeof which);
    psp_save save = psp_save_open(psp, which.game, which.save);
    rtr_buffer_free(&save.description);
    if (!save.exists)
        return PSP_SAVE_MISSING;
    rtr_buffer names = {0};
    uint32_t clusters = 1;
    psp_date dates[3];
    psp_file_list(psp, &save.folder, &names);
    for (const char *name = NULL; (name = psp_next_name(&names, name));)
        clusters += clusters_for(describe(psp, &save.folder, name, dates).size);
    rtr_buffer_free(&names);
    write_usage(psp, address + (uint32_t)sizeof which, clusters);
    return PSP_SAVE_DONE;
}

psp_save_outcome psp_save_report_sizes(psp_machine *psp, const psp_save_request *request)
{
    enum { FOLDER_AND_DESCRIPTION = 2 };
    if (request->free_report)
        write_free_space(psp, request->free_report);
    uint32_t clusters = FOLDER_AND_DESCRIPTION + (request->file[0] ? clusters_for(request->data.size) : 0);
    for (size_t i = 0; i < PSP_SAVE_ASSET_COUNT; i++)
        clusters += clusters_for(request->assets[i].data.size);
    if (request->request_report)
        write_usage(psp, request->request_report, clusters);
    return request->stored_report ? report_stored(psp, request->stored_report) : PSP_SAVE_DONE;
}

/* The amounts that are lacking stay as they are, since the stick always has room. */
void psp_save_report_space(psp_machine *psp, const psp_save_request *request)
{
    enum { FREE_SPACE_OFFSET = 16 };
    if (request->size_report)
        write_free_space(psp, request->size_report + FREE_SPACE_OFFSET);
}
