/* The program's dealings with the system as a whole: versions, and leaving. */
#include "engine/psp/kernel/callbacks.h"

enum { FIRMWARE_VERSION = 0x06060010, FIRST_SDK_CHECKING_EXIT_CALLBACK = 0x03090500 };

typedef struct system_state {
    uint32_t exit_callback;
} system_state;

extern const psp_library psp_system_library;

static uint32_t set_sdk_version(psp_machine *psp, uint32_t version)
{
    psp->sdk_version = version;
    return 0;
}

PSP_ANSWER(get_sdk_version, psp->sdk_version)

/* Only the firmware would read it. */
PSP_ANSWER(set_compiler_version, 0)
PSP_ANSWER(get_firmware_version, FIRMWARE_VERSION)

static uint32_t exit_game(psp_machine *psp)
{
    psp_exit(psp, "the program called sceKernelExitGame");
    return 0;
}

static uint32_t exit_with_status(psp_machine *psp, uint32_t status)
{
    psp_exit(psp, "the program ended with status %d", (int32_t)status);
    return 0;
}

static uint32_t register_exit_callback(psp_machine *psp, uint32_t uid)
{
    system_state *state = psp_state(psp, &psp_system_library);
    if (psp->sdk_version >= FIRST_SDK_CHECKING_EXIT_CALLBACK && !psp_object_find(psp, &psp_callback_object, uid))
        return PSP_ERROR_ILLEGAL_ARGUMENT;
    state->exit_callback = uid;
    return 0;
}

/* The exit callback's argument is preceded by a mode and a pointer to three words, of which this resets two. */
static uint32_t reset_exit_parameters(psp_machine *psp)
{
    enum { MODE_COUNT = 4, PARAMETERS_SIZE = 12 };
    const system_state *state = psp_state(psp, &psp_system_library);
    const psp_callback *callback = psp_object_find(psp, &psp_callback_object, state->exit_callback);
    if (!callback)
        return PSP_ERROR_UNKNOWN_CALLBACK;
    if (!psp_is_mapped(callback->common - 8, 8))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (psp_read32(psp, callback->common - 8) >= MODE_COUNT)
        return PSP_ERROR_ILLEGAL_ARGUMENT;
    uint32_t parameters = psp_read32(psp, callback->common - 4);
    if (!psp_is_mapped(parameters, PARAMETERS_SIZE))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (psp_read32(psp, parameters) < PARAMETERS_SIZE)
        return PSP_ERROR_ILLEGAL_SIZE;
    psp_write32(psp, parameters + 4, 0);
    psp_write32(psp, parameters + 8, UINT32_MAX);
    return 0;
}

static const psp_function functions[] = {
    {"sceKernelSetCompiledSdkVersion", PSP_RUN(set_sdk_version), 1, 0, 0},
    {"sceKernelSetCompiledSdkVersion370", PSP_RUN(set_sdk_version), 1, 0, 0x342061e5},
    {"sceKernelSetCompiledSdkVersion380_390", PSP_RUN(set_sdk_version), 1, 0, 0x315ad3a0},
    {"sceKernelSetCompiledSdkVersion395", PSP_RUN(set_sdk_version), 1, 0, 0xebd5c3e6},
    {"sceKernelSetCompiledSdkVersion401_402", PSP_RUN(set_sdk_version), 1, 0, 0x057e7380},
    {"sceKernelSetCompiledSdkVersion500_505", PSP_RUN(set_sdk_version), 1, 0, 0x91de343c},
    {"sceKernelSetCompiledSdkVersion507", PSP_RUN(set_sdk_version), 1, 0, 0x7893f79a},
    {"sceKernelSetCompiledSdkVersion600_602", PSP_RUN(set_sdk_version), 1, 0, 0x35669d4c},
    {"sceKernelSetCompiledSdkVersion603_605", PSP_RUN(set_sdk_version), 1, 0, 0x1b4217bc},
    {"sceKernelSetCompiledSdkVersion606", PSP_RUN(set_sdk_version), 1, 0, 0x358ca1bb},
    {"sceKernelGetCompiledSdkVersion", PSP_RUN(get_sdk_version), 0, 0, 0},
    {"sceKernelSetCompilerVersion", PSP_RUN(set_compiler_version), 1, 0, 0},
    {"sceKernelDevkitVersion", PSP_RUN(get_firmware_version), 0, 0, 0},
    {"sceKernelExitGame", PSP_RUN(exit_game), 0, 0, 0},
    {"sceKernelExitGameWithStatus", PSP_RUN(exit_with_status), 1, 0, 0},
    {"sceKernelRegisterExitCallback", PSP_RUN(register_exit_callback), 1, 0, 0},
    {"LoadExecForUser_362A956B", PSP_RUN(reset_exit_parameters), 0, 0, 0x362a956b},
    {0},
};

const psp_library psp_system_library = {
    .name = "system",
    .functions = functions,
    .state_size = sizeof(system_state),
    .state_fields = (const psp_field[]){PSP_NUMBER(system_state, exit_callback), {0}},
};
