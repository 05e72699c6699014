/* What the savedata dialog does to ms0:/PSP/SAVEDATA. Files are stored plain, and nobody is asked: a list takes the
 * entry that the program put the focus on, and every question is answered with yes. */
#ifndef RTR_ENGINE_PSP_DEVICES_DIALOGS_SAVEDATA_H
#define RTR_ENGINE_PSP_DEVICES_DIALOGS_SAVEDATA_H

#include "engine/psp/devices/device.h"
#include "engine/psp/io/files.h"

/* pspUtilityDialogCommon. */
typedef struct psp_dialog_header {
    uint32_t size, language, confirms_with_cross, priorities[4], result, reserved[4];
} psp_dialog_header;

enum { PSP_GAME_NAME_SIZE = 16, PSP_SAVE_NAME_SIZE = 20, PSP_SAVE_FILE_NAME_SIZE = 16, PSP_SAVE_ASSET_COUNT = 4 };

/* The binding that a load reports. */
enum { PSP_SAVE_FROM_ANY_CONSOLE = 1021 };

typedef struct psp_save_data {
    uint32_t address, capacity, size;
} psp_save_data;

/* SceUtilitySavedataParam. Older programs pass a shorter one. */
typedef struct psp_save_request {
    psp_dialog_header header;
    uint32_t mode, binding, overwrite;
    char game[PSP_GAME_NAME_SIZE], save[PSP_SAVE_NAME_SIZE];
    uint32_t save_list;
    char file[PSP_SAVE_FILE_NAME_SIZE];
    psp_save_data data;
    char title[128], save_title[128], detail[1024];
    uint32_t parental_level;
    struct {
        psp_save_data data;
        uint32_t reserved;
    } assets[PSP_SAVE_ASSET_COUNT];
    uint32_t new_data, focus, abort_status;
    uint32_t free_report, stored_report, request_report;
    uint8_t key[16];
    uint32_t secure_version, multiple_status;
    uint32_t name_report, file_report, size_report;
} psp_save_request;

/* A save's folder, and its PARAM.SFO. */
typedef struct psp_save {
    psp_path folder;
    bool exists;
    rtr_buffer description; /* empty when it is missing */
} psp_save;

/* The last digit of a result; the mode decides the rest. */
typedef enum psp_save_outcome {
    PSP_SAVE_DONE,
    PSP_SAVE_CANCELLED,
    PSP_SAVE_ACCESS_FAILED = 5,
    PSP_SAVE_BROKEN,
    PSP_SAVE_MISSING,
    PSP_SAVE_BAD_REQUEST,
    PSP_SAVE_NO_FILE,
} psp_save_outcome;

/* Carries out the request at this address, and gives the result for its header. */
uint32_t psp_savedata_run(psp_machine *psp, uint32_t address);

/* save_folder.c */

extern const char *const psp_save_assets[PSP_SAVE_ASSET_COUNT];
#define PSP_SAVE_ROOT "ms0:/PSP/SAVEDATA"
#define PSP_SAVE_DESCRIPTION "PARAM.SFO"

/* Neither name needs a NUL. Free the description afterwards. */
psp_save psp_save_open(psp_machine *psp, const char game[PSP_GAME_NAME_SIZE], const char name[PSP_SAVE_NAME_SIZE]);
bool psp_save_is_secure(const psp_save *save, const char *file);
psp_save_outcome psp_save_load(psp_machine *psp, const psp_save *save, psp_save_request *request);
psp_save_outcome psp_save_store(psp_machine *psp, const psp_save *save, const psp_save_request *request, bool secure);
psp_save_outcome psp_save_erase_file(psp_machine *psp, const psp_save *save, const psp_save_request *request);
psp_save_outcome psp_save_delete(psp_machine *psp, const psp_save *save);

/* save_reports.c */

psp_save_outcome psp_save_report_names(psp_machine *psp, const psp_save_request *request);
void psp_save_report_files(psp_machine *psp, const psp_save *save, const psp_save_request *request);
psp_save_outcome psp_save_report_sizes(psp_machine *psp, const psp_save_request *request);
void psp_save_report_space(psp_machine *psp, const psp_save_request *request);

#endif
