/* The option that says which revision of the machine runs: see psp_revision. */
#include "engine/psp/psp.h"

#define OPTION "revision"

static bool choose_revision(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    const char *text = rtr_machine_option(desc, OPTION);
    if (!text) {
        /* The first release recorded other options, and not this one. */
        psp->revision = desc->recorded_option_count ? PSP_REVISION_1 : PSP_NEWEST_REVISION;
        return true;
    }
    if (text[0] < '0' + PSP_REVISION_1 || text[0] > '0' + PSP_NEWEST_REVISION || text[1])
        return rtr_fail(error, RTR_ERROR_VERSION, "the PSP has no revision '%s'; this release has %d to %d", text,
                        PSP_REVISION_1, PSP_NEWEST_REVISION);
    psp->revision = (psp_revision)(text[0] - '0');
    return true;
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    if (psp->revision != PSP_REVISION_1)
        rtr_machine_record_option(writer, OPTION, (char[]){(char)('0' + psp->revision), '\0'});
}

const psp_library psp_revision_library = {
    .name = "revision",
    .options = (const char *const[]){OPTION, NULL},
    .open = choose_revision,
    .attach = attach,
};
