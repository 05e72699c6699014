/* KUBridge and SystemCtrlForUser, which custom firmware adds for homebrew. The console is a PSP-1000, the model with
 * 32 MiB, that started the program from its Memory Stick. Names, NIDs and values are from psp-cfw-sdk's headers. */
#include "engine/psp/psp.h"

enum {
    MODEL_1000 = 0,
    API_MEMORY_STICK_GAME = 0x141,
    BOOTED_FROM_MEMORY_STICK = 0x40,
    APPLICATION_GAME = 0x200,
    USER_LEVEL_GAME = 1,
    HEN_VERSION = 0x1003, /* PRO */
    HEN_MINOR_VERSION = 0,
    SE_VERSION = 0x20000, /* our estimate, as is the user level */
};

static uint32_t get_program_path(psp_machine *psp, uint32_t address)
{
    psp_write(psp, address, psp->program_path, (uint32_t)strlen(psp->program_path) + 1);
    return 0;
}

static uint32_t poke(psp_machine *psp, uint32_t address, uint32_t value)
{
    psp_write32(psp, address, value);
    return 0;
}

/* With the kernel's rights, programs also read hardware registers, which are not here. */
static uint32_t copy(psp_machine *psp, uint32_t target, uint32_t source, uint32_t size)
{
    if (psp_is_mapped(source, size))
        psp_copy(psp, target, source, size);
    else if (size)
        psp_unimplemented(psp, "the hardware at 0x%08x", source);
    return target;
}

static uint32_t peek(psp_machine *psp, uint32_t address)
{
    if (psp_is_mapped(address, 4))
        return psp_read32(psp, address);
    psp_unimplemented(psp, "the hardware at 0x%08x", address);
    return 0;
}

static uint32_t leave_for_menu(psp_machine *psp)
{
    psp_exit(psp, "the program went back to the system's menu");
    return 0;
}

/* A trace is of one program. */
static uint32_t start_other(psp_machine *psp, uint32_t path_address)
{
    const char *path = psp_text(psp, path_address);
    if (!path)
        return PSP_ERROR_ILLEGAL_ADDRESS;
    psp_unimplemented(psp, "starting another program");
    psp_exit(psp, "the program ended to start %.128s", path);
    return 0;
}

/* The firmware's code is not in memory, so a search for it finds nothing. */
static uint32_t find_function(psp_machine *psp, uint32_t module PSP_UNUSED, uint32_t library_name, uint32_t nid)
{
    const char *library = psp_text(psp, library_name);
    psp_unimplemented(psp, "the address of %.64s:%08X", library ? library : "unknown", nid);
    return 0;
}

PSP_ANSWER_TO(start_other_as, (api, path), start_other(psp, path))
PSP_ANSWER(get_model, MODEL_1000)
PSP_ANSWER(get_api, API_MEMORY_STICK_GAME)
PSP_ANSWER(get_boot_medium, BOOTED_FROM_MEMORY_STICK)
PSP_ANSWER(get_application_type, APPLICATION_GAME)
PSP_ANSWER(get_user_level, USER_LEVEL_GAME)
PSP_ANSWER(get_hen_version, HEN_VERSION)
PSP_ANSWER(get_hen_minor_version, HEN_MINOR_VERSION)
PSP_ANSWER(get_se_version, SE_VERSION)
PSP_ANSWER(answer_yes, true)
PSP_ANSWER(answer_no, false)
/* There are no caches, and all memory is open to the program. */
PSP_ANSWER(already_so, 0)

static const psp_function functions[] = {
    {"kuKernelGetModel", PSP_RUN(get_model), 0, PSP_SINCE_2, 0},
    {"sceKernelGetModel", PSP_RUN(get_model), 0, PSP_SINCE_2, 0},
    {"kuKernelInitApitype", PSP_RUN(get_api), 0, PSP_SINCE_2, 0},
    {"kuKernelInitFileName", PSP_RUN(get_program_path), 1, PSP_SINCE_2, 0},
    {"kuKernelBootFrom", PSP_RUN(get_boot_medium), 0, PSP_SINCE_2, 0},
    {"kuKernelInitKeyConfig", PSP_RUN(get_application_type), 0, PSP_SINCE_2, 0},
    {"kuKernelGetUserLevel", PSP_RUN(get_user_level), 0, PSP_SINCE_2, 0},
    {"kuKernelSetDdrMemoryProtection", PSP_RUN(already_so), 3, PSP_SINCE_2, 0},
    {"kuKernelIcacheInvalidateAll", PSP_RUN(already_so), 0, PSP_SINCE_2, 0},
    {"kuKernelPeekw", PSP_RUN(peek), 1, PSP_SINCE_2, 0},
    {"kuKernelPokew", PSP_RUN(poke), 2, PSP_SINCE_2, 0},
    {"kuKernelMemcpy", PSP_RUN(copy), 3, PSP_SINCE_2, 0},
    {"sctrlHENIsSE", PSP_RUN(answer_yes), 0, PSP_SINCE_2, 0},
    {"sctrlHENIsDevhook", PSP_RUN(answer_no), 0, PSP_SINCE_2, 0},
    {"sctrlHENIsToolKit", PSP_RUN(answer_no), 0, PSP_SINCE_2, 0x22a45db7},
    {"sctrlKernelMsIsEf", PSP_RUN(answer_no), 0, PSP_SINCE_2, 0},
    {"sctrlHENGetVersion", PSP_RUN(get_hen_version), 0, PSP_SINCE_2, 0},
    {"sctrlHENGetMinorVersion", PSP_RUN(get_hen_minor_version), 0, PSP_SINCE_2, 0},
    {"sctrlSEGetVersion", PSP_RUN(get_se_version), 0, PSP_SINCE_2, 0},
    {"sctrlHENFindFunction", PSP_RUN(find_function), 3, PSP_SINCE_2, 0},
    {"sctrlFlushCache", PSP_RUN(already_so), 0, PSP_SINCE_2, 0},
    {"sctrlKernelBootFrom", PSP_RUN(get_boot_medium), 0, PSP_SINCE_2, 0},
    {"sctrlKernelExitVSH", PSP_RUN(leave_for_menu), 1, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHMs1", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHMs2", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHMs3", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHMs4", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHEf2", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHDisc", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {"sctrlKernelLoadExecVSHWithApitype", PSP_RUN(start_other_as), 3, PSP_SINCE_2, 0},
    {"sceKernelLoadExec", PSP_RUN(start_other), 2, PSP_SINCE_2, 0},
    {0},
};

const psp_library psp_custom_firmware_library = {.name = "custom_firmware", .functions = functions};
