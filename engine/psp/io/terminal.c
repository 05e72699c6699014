/* Where a program's text goes: the standard files, tty0:, and "emulator:", the device through which homebrew finds
 * out that it is emulated and then prints and takes screenshots. */
#include "engine/psp/io/descriptors.h"
#include "engine/psp/report.h"

enum { HAS_DISPLAY = 1, SEND_OUTPUT = 2, IS_EMULATOR = 3, TAKE_SCREENSHOT = 0x20 };

/* So that a loop of screenshots cannot hold the host within one frame. */
enum { SCREENSHOT_MICROSECONDS = 1000 };

typedef struct terminal_state {
    bool prints_to_emulator;
} terminal_state;

extern const psp_library psp_terminal_library;

void psp_terminal_write(psp_machine *psp, uint32_t number, const void *text, size_t size)
{
    const terminal_state *state = psp_state(psp, &psp_terminal_library);
    psp_report_output(psp, number != PSP_STDERR && !state->prints_to_emulator, text, size);
}

static uint32_t control_emulator(psp_machine *psp, const psp_control *control)
{
    terminal_state *state = psp_state(psp, &psp_terminal_library);
    const uint8_t *text;
    switch (control->command) {
    case HAS_DISPLAY:
        psp_write_optional(psp, control->out, 0);
        return 0;
    case SEND_OUTPUT:
        if ((text = psp_readable(psp, control->in, control->in_size)))
            psp_report_output(psp, true, text, control->in_size);
        return 0;
    case IS_EMULATOR:
        state->prints_to_emulator = true;
        psp_write_optional(psp, control->out, 1);
        return 0;
    case TAKE_SCREENSHOT:
        psp_report_screenshot(psp);
        psp_spend(psp, SCREENSHOT_MICROSECONDS);
        return 0;
    default:
        return psp_unimplemented(psp, "devctl %08x on emulator:", control->command);
    }
}

const psp_device psp_terminal_device = {.name = "tty0", .alias = "tty1"};
static const psp_device emulator_device = {.name = "emulator", .alias = "kemulator", .devctl = control_emulator};

PSP_ANSWER(get_input, PSP_STDIN)
PSP_ANSWER(get_output, PSP_STDOUT)
PSP_ANSWER(get_error, PSP_STDERR)

static const psp_function functions[] = {
    {"sceKernelStdin", PSP_RUN(get_input), 0, 0, 0},
    {"sceKernelStdout", PSP_RUN(get_output), 0, 0, 0},
    {"sceKernelStderr", PSP_RUN(get_error), 0, 0, 0},
    {0},
};

const psp_library psp_terminal_library = {
    .name = "terminal",
    .functions = functions,
    .state_size = sizeof(terminal_state),
    .state_fields = (const psp_field[]){PSP_BOOL(terminal_state, prints_to_emulator), {0}},
    .devices = (const psp_device *const[]){&psp_terminal_device, &emulator_device, NULL},
};
