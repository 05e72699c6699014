#include "engine/psp/devices/dialogs/savedata.h"

#define LOAD_ERRORS 0x80110300U
#define FILE_ERRORS 0x80110320U
#define DELETE_ERRORS 0x80110340U
#define SAVE_ERRORS 0x80110380U
#define SIZE_ERRORS 0x801103c0U

enum mode {
    AUTO_LOAD,
    AUTO_SAVE,
    LOAD,
    SAVE,
    LIST_LOAD,
    LIST_SAVE,
    LIST_DELETE,
    LIST_DELETE_ANY,
    SIZES,
    AUTO_DELETE,
    DELETE,
    LIST_NAMES,
    LIST_FILES,
    MAKE_SECURE,
    MAKE,
    READ_SECURE,
    READ,
    WRITE_SECURE,
    WRITE,
    ERASE_SECURE,
    ERASE,
    DELETE_DATA,
    GET_SIZE,
};

enum focus { NAMED, FIRST, LAST, LATEST, OLDEST, FIRST_USED, LAST_USED, FIRST_EMPTY, LAST_EMPTY };

enum { MOST_LISTED = 1024 };

/* How well an entry of the list suits the focus. Among equals the first wins. */
static int64_t score(psp_machine *psp, const psp_save_request *request, const psp_save *save, const char *name,
                     int64_t index)
{
    psp_path path;
    psp_file_info info = {0};
    if (save->exists && !psp_path_join(&save->folder, PSP_SAVE_DESCRIPTION, &path))
        psp_file_stat(psp, &path, &info);
    int64_t age = (int64_t)(info.modified & INT64_MAX);
    switch (request->focus) {
    case NAMED:
        return strncmp(name, request->save, PSP_SAVE_NAME_SIZE) == 0;
    case LAST:
        return index;
    case LATEST:
        return save->exists ? age : -1;
    case OLDEST:
        return save->exists ? INT64_MAX - age : -1;
    case FIRST_USED:
        return save->exists;
    case LAST_USED:
        return save->exists ? index : -1;
    case FIRST_EMPTY:
        return !save->exists;
    case LAST_EMPTY:
        return save->exists ? -1 : index;
    default:
        return 0;
    }
}

/* Sets the request's save name. False when no entry will do. */
static bool choose_from_list(psp_machine *psp, psp_save_request *request, bool must_exist)
{
    char name[PSP_SAVE_NAME_SIZE], chosen[PSP_SAVE_NAME_SIZE];
    int64_t best = INT64_MIN;
    for (uint32_t i = 0; request->save_list && i < MOST_LISTED; i++) {
        name[0] = 0;
        psp_read(psp, request->save_list + i * PSP_SAVE_NAME_SIZE, name, sizeof name);
        if (!name[0])
            break;
        psp_save save = psp_save_open(psp, request->game, name);
        int64_t suitability = save.exists || !must_exist ? score(psp, request, &save, name, i) : INT64_MIN;
        if (suitability > best) {
            best = suitability;
            memcpy(chosen, name, sizeof name);
        }
        rtr_buffer_free(&save.description);
    }
    if (best > INT64_MIN)
        memcpy(request->save, chosen, sizeof chosen);
    return best > INT64_MIN;
}

static psp_save_outcome check_whole(const psp_save *save)
{
    if (!save->exists)
        return PSP_SAVE_MISSING;
    return save->description.size ? PSP_SAVE_DONE : PSP_SAVE_BROKEN;
}

static psp_save_outcome act_on(psp_machine *psp, const psp_save *save, psp_save_request *request)
{
    psp_save_outcome whole = check_whole(save);
    switch (request->mode) {
    case AUTO_LOAD:
    case LOAD:
    case LIST_LOAD:
    case READ_SECURE:
    case READ:
        return whole ? whole : psp_save_load(psp, save, request);
    case AUTO_SAVE:
    case SAVE:
    case LIST_SAVE:
    case MAKE_SECURE:
    case MAKE:
        return psp_save_store(psp, save, request, request->mode != MAKE);
    case WRITE_SECURE:
    case WRITE:
        return whole ? whole : psp_save_store(psp, save, request, request->mode != WRITE);
    case ERASE_SECURE:
    case ERASE:
        return whole ? whole : psp_save_erase_file(psp, save, request);
    case AUTO_DELETE:
    case DELETE:
    case DELETE_DATA:
        return psp_save_delete(psp, save);
    case LIST_DELETE:
    case LIST_DELETE_ANY:
        /* These lists stay open after a deletion, until they are empty or the user leaves. */
        psp_save_delete(psp, save);
        return request->mode == LIST_DELETE_ANY || choose_from_list(psp, request, true) ? PSP_SAVE_CANCELLED
                                                                                        : PSP_SAVE_MISSING;
    case LIST_FILES:
        psp_save_report_files(psp, save, request);
        request->binding = whole ? request->binding : PSP_SAVE_FROM_ANY_CONSOLE;
        return whole;
    case GET_SIZE:
        psp_save_report_space(psp, request);
        return save->exists ? PSP_SAVE_DONE : PSP_SAVE_MISSING;
    default:
        return PSP_SAVE_BAD_REQUEST;
    }
}

static psp_save_outcome carry_out(psp_machine *psp, psp_save_request *request)
{
    if (request->mode == SIZES)
        return psp_save_report_sizes(psp, request);
    if (request->mode == LIST_NAMES)
        return psp_save_report_names(psp, request);
    if (request->mode >= LIST_LOAD && request->mode <= LIST_DELETE)
        choose_from_list(psp, request, request->mode != LIST_SAVE);
    psp_save save = psp_save_open(psp, request->game, request->save);
    psp_save_outcome outcome = save.folder.device ? act_on(psp, &save, request) : PSP_SAVE_BAD_REQUEST;
    rtr_buffer_free(&save.description);
    return outcome;
}

static uint32_t errors_of(uint32_t mode)
{
    if (mode <= LIST_SAVE)
        return mode % 2 ? SAVE_ERRORS : LOAD_ERRORS;
    if (mode == SIZES)
        return SIZE_ERRORS;
    return mode <= DELETE ? DELETE_ERRORS : FILE_ERRORS;
}

uint32_t psp_savedata_run(psp_machine *psp, uint32_t address)
{
    psp_save_request request = {0};
    uint32_t size = RTR_MIN(psp_read32(psp, address), (uint32_t)sizeof request);
    psp_read(psp, address, &request, size);
    psp_save_outcome outcome = carry_out(psp, &request);
    psp_write(psp, address, &request, size);
    return outcome <= PSP_SAVE_CANCELLED ? outcome : errors_of(request.mode) | outcome;
}
