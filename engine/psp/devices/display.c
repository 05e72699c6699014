/* sceDisplay: which memory is on the screen, and waiting for the vertical blank. */
#include "engine/psp/devices/display.h"

#include "engine/psp/devices/columns.h"
#include "engine/psp/devices/dialogs/dialogs.h"
#include "engine/psp/gpu/ge.h"
#include "engine/psp/kernel/waits.h"

enum {
    /* The lines are from pspautotests' display/hcount, and the time of the sync from display/isstate. */
    LINES_PER_FRAME = 286,
    LINE_CYCLES = PSP_FRAME_CYCLES / LINES_PER_FRAME,
    LINE_PHASE = LINE_CYCLES * 3 / 2, /* the blank begins in the middle of line 1 */
    VSYNC_CYCLES = 631 * PSP_CYCLES_PER_MICROSECOND,
    STRIDE_ALIGNMENT = 64,
    ADDRESS_ALIGNMENT = 16,
    FULL_BRIGHTNESS = 84,
};
enum { SET_NOW, SET_AT_VBLANK };

typedef struct display {
    uint32_t address, next_address, stride, format;
    uint32_t line_adjustment;
    uint32_t resume_mode;

    rtr_column screen_column;
    uint32_t pixels[PSP_SCREEN_HEIGHT][PSP_SCREEN_WIDTH];
} display;

static const psp_field fields[] = {PSP_NUMBER(display, address),
                                   PSP_NUMBER(display, next_address),
                                   PSP_NUMBER(display, stride),
                                   PSP_NUMBER(display, format),
                                   PSP_NUMBER(display, line_adjustment),
                                   PSP_NUMBER(display, resume_mode),
                                   {0}};

extern const psp_library psp_display_library;

/* Its id is the frame that it waits for. */
static const psp_wait_type vblank_wait = {.name = "the vertical blank"};

static display *display_of(psp_machine *psp)
{
    return psp_state(psp, &psp_display_library);
}

static uint32_t set_frame_buffer(psp_machine *psp, uint32_t address, uint32_t stride, uint32_t format, uint32_t when)
{
    display *state = display_of(psp);
    if (when > SET_AT_VBLANK)
        return PSP_ERROR_INVALID_MODE;
    if (address &&
        (address % ADDRESS_ALIGNMENT || !psp_is_mapped(address, 1) || (address & PSP_PHYSICAL_MASK) < PSP_VRAM_BASE))
        return PSP_ERROR_INVALID_POINTER;
    if (stride % STRIDE_ALIGNMENT || (address && !stride))
        return PSP_ERROR_INVALID_SIZE;
    if (format > GE_FORMAT_8888)
        return PSP_ERROR_INVALID_FORMAT;
    if (when == SET_NOW && (stride != state->stride || format != state->format))
        return PSP_ERROR_INVALID_MODE;
    if (when == SET_NOW)
        state->address = address;
    state->next_address = address;
    state->stride = stride;
    state->format = format;
    return 0;
}

static uint32_t get_frame_buffer(psp_machine *psp, uint32_t buffer_address, uint32_t stride_address,
                                 uint32_t format_address, uint32_t when)
{
    const display *state = display_of(psp);
    psp_write_optional(psp, buffer_address, when == SET_AT_VBLANK ? state->next_address : state->address);
    psp_write_optional(psp, stride_address, state->stride);
    psp_write_optional(psp, format_address, state->format);
    return 0;
}

static uint64_t cycles_into_frame(const psp_machine *psp)
{
    return psp->cycles - psp->frame * PSP_FRAME_CYCLES;
}

static uint32_t wait_frames(psp_machine *psp, uint32_t count)
{
    return psp_block(psp, &(psp_wait){.type = &vblank_wait, .id = (uint32_t)psp->frame + count});
}

PSP_ANSWER(is_vblank, cycles_into_frame(psp) < PSP_VBLANK_CYCLES)
PSP_ANSWER(is_vsync, cycles_into_frame(psp) >= VSYNC_CYCLES && is_vblank(psp))

static uint32_t wait_vblank(psp_machine *psp)
{
    return is_vblank(psp) ? 1 : wait_frames(psp, 1);
}

PSP_ANSWER(wait_vblank_start, wait_frames(psp, 1))

static uint32_t wait_vblank_starts(psp_machine *psp, uint32_t count)
{
    return (int32_t)count <= 0 ? PSP_ERROR_INVALID_VALUE : wait_frames(psp, count);
}

static uint32_t set_mode(psp_machine *psp, uint32_t mode, uint32_t width, uint32_t height)
{
    if (mode)
        return PSP_ERROR_INVALID_MODE;
    if (width != PSP_SCREEN_WIDTH || height != PSP_SCREEN_HEIGHT)
        return PSP_ERROR_INVALID_SIZE;
    return psp_check_can_wait(psp) ? 0 : wait_frames(psp, 1);
}

static uint32_t get_mode(psp_machine *psp, uint32_t mode_address, uint32_t width_address, uint32_t height_address)
{
    psp_write_optional(psp, mode_address, 0);
    psp_write_optional(psp, width_address, PSP_SCREEN_WIDTH);
    psp_write_optional(psp, height_address, PSP_SCREEN_HEIGHT);
    return 0;
}

PSP_ANSWER(get_frame_rate, psp_float_result(psp, (float)(60 / 1.001)))
PSP_ANSWER(get_frame_count, (uint32_t)psp->frame)
PSP_ANSWER(get_line, (uint32_t)((cycles_into_frame(psp) + LINE_PHASE) / LINE_CYCLES % LINES_PER_FRAME))

static uint32_t lines_since_power_on(const psp_machine *psp)
{
    return (uint32_t)(psp->frame * LINES_PER_FRAME + (cycles_into_frame(psp) + LINE_PHASE) / LINE_CYCLES);
}

PSP_ANSWER(get_line_total, (lines_since_power_on(psp) + display_of(psp)->line_adjustment) & INT32_MAX)

static uint32_t set_line_total(psp_machine *psp, uint32_t total)
{
    if (total > INT32_MAX)
        return PSP_ERROR_INVALID_VALUE;
    display_of(psp)->line_adjustment = total - lines_since_power_on(psp);
    return 0;
}

PSP_ANSWER(is_foreground, display_of(psp)->address != 0)

/* It matters only while the hold switch is on. */
PSP_ANSWER(set_hold_mode, 0)

static uint32_t set_resume_mode(psp_machine *psp, uint32_t mode)
{
    display_of(psp)->resume_mode = mode;
    return 0;
}

static uint32_t get_resume_mode(psp_machine *psp, uint32_t address)
{
    psp_write_optional(psp, address, display_of(psp)->resume_mode);
    return 0;
}

static uint32_t get_brightness(psp_machine *psp, uint32_t level_address, uint32_t unknown_address)
{
    psp_write_optional(psp, level_address, FULL_BRIGHTNESS);
    psp_write_optional(psp, unknown_address, 0);
    return 0;
}

static uint32_t pixel_size(const display *state)
{
    return state->format >= GE_FORMAT_8888 ? 4 : 2;
}

/* NULL for a row that is not all in memory, which shows as black. */
static const uint8_t *find_row(const psp_machine *psp, const display *state, uint32_t y)
{
    uint32_t size = pixel_size(state);
    if (!state->address)
        return NULL;
    return psp_memory_read(psp->memory, state->address + y * state->stride * size, PSP_SCREEN_WIDTH * size);
}

static void scan_out_row(const display *state, const uint8_t *row, uint32_t pixels[PSP_SCREEN_WIDTH])
{
    if (row)
        ge_scan_out(row, RTR_MIN(state->format, (uint32_t)GE_FORMAT_8888), PSP_SCREEN_WIDTH, pixels);
    else
        memset(pixels, 0, PSP_SCREEN_WIDTH * sizeof *pixels);
}

static rtr_picture picture(psp_machine *psp)
{
    display *state = display_of(psp);
    for (uint32_t y = 0; y < PSP_SCREEN_HEIGHT; y++)
        scan_out_row(state, find_row(psp, state, y), state->pixels[y]);
    psp_dialog_draw(psp, state->pixels);
    return (rtr_picture){state->pixels, PSP_SCREEN_WIDTH, PSP_SCREEN_HEIGHT, sizeof state->pixels[0],
                         RTR_PIXELS_XRGB8888};
}

static enum psp_screen classify_screen(psp_machine *psp)
{
    const display *state = display_of(psp);
    if (psp_dialog_shows(psp))
        return PSP_SCREEN_PICTURE;
    if (!state->address)
        return PSP_SCREEN_OFF;
    uint32_t first[PSP_SCREEN_WIDTH], pixels[PSP_SCREEN_WIDTH];
    const uint8_t *first_row = find_row(psp, state, 0);
    scan_out_row(state, first_row, first);
    if (memcmp(first, first + 1, sizeof first - sizeof *first) != 0)
        return PSP_SCREEN_PICTURE;
    for (uint32_t y = 1; y < PSP_SCREEN_HEIGHT; y++) {
        const uint8_t *row = find_row(psp, state, y);
        if (row && first_row && memcmp(row, first_row, PSP_SCREEN_WIDTH * pixel_size(state)) == 0)
            continue;
        scan_out_row(state, row, pixels);
        if (memcmp(pixels, first, sizeof pixels) != 0)
            return PSP_SCREEN_PICTURE;
    }
    return PSP_SCREEN_BLANK;
}

static bool open_display(psp_machine *psp, const rtr_machine_desc *desc PSP_UNUSED, rtr_error *error PSP_UNUSED)
{
    display_of(psp)->stride = 512;
    display_of(psp)->format = GE_FORMAT_8888;
    return true;
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    display_of(psp)->screen_column = rtr_writer_add_signal(writer, PSP_COLUMN_SCREEN);
}

static void begin_frame(psp_machine *psp)
{
    display *state = display_of(psp);
    state->address = state->next_address;
    psp_wake_all(psp, &vblank_wait, (uint32_t)psp->frame, 0);
}

static void end_frame(psp_machine *psp)
{
    if (psp->writer)
        rtr_writer_set(psp->writer, display_of(psp)->screen_column, classify_screen(psp));
}

static const psp_function functions[] = {
    {"sceDisplaySetMode", PSP_RUN(set_mode), 3, 0, 0},
    {"sceDisplayGetMode", PSP_RUN(get_mode), 3, 0, 0},
    {"sceDisplaySetFrameBuf", PSP_RUN(set_frame_buffer), 4, 0, 0},
    {"sceDisplayGetFrameBuf", PSP_RUN(get_frame_buffer), 4, 0, 0},
    {"sceDisplayGetFramePerSec", PSP_RUN(get_frame_rate), 0, 0, 0},
    {"sceDisplayGetVcount", PSP_RUN(get_frame_count), 0, 0, 0},
    {"sceDisplayGetCurrentHcount", PSP_RUN(get_line), 0, 0, 0},
    {"sceDisplayGetAccumulatedHcount", PSP_RUN(get_line_total), 0, 0, 0},
    {"sceDisplayAdjustAccumulatedHcount", PSP_RUN(set_line_total), 1, 0, 0},
    {"sceDisplayIsVblank", PSP_RUN(is_vblank), 0, 0, 0},
    {"sceDisplayIsVsync", PSP_RUN(is_vsync), 0, 0, 0},
    {"sceDisplayIsForeground", PSP_RUN(is_foreground), 0, 0, 0},
    {"sceDisplayWaitVblank", PSP_RUN(wait_vblank), 0, 0, 0},
    {"sceDisplayWaitVblankCB", PSP_RUN(wait_vblank), 0, PSP_CALLBACKS, 0},
    {"sceDisplayWaitVblankStart", PSP_RUN(wait_vblank_start), 0, 0, 0},
    {"sceDisplayWaitVblankStartCB", PSP_RUN(wait_vblank_start), 0, PSP_CALLBACKS, 0},
    {"sceDisplayWaitVblankStartMulti", PSP_RUN(wait_vblank_starts), 1, 0, 0},
    {"sceDisplayWaitVblankStartMultiCB", PSP_RUN(wait_vblank_starts), 1, PSP_CALLBACKS, 0},
    {"sceDisplaySetHoldMode", PSP_RUN(set_hold_mode), 1, 0, 0},
    {"sceDisplaySetResumeMode", PSP_RUN(set_resume_mode), 1, 0, 0},
    {"sceDisplayGetResumeMode", PSP_RUN(get_resume_mode), 1, 0, 0},
    {"sceDisplayGetBrightness", PSP_RUN(get_brightness), 2, 0, 0},
    {0},
};

const psp_library psp_display_library = {
    .name = "display",
    .functions = functions,
    .state_size = sizeof(display),
    .state_fields = fields,
    .wait_types = (const psp_wait_type *const[]){&vblank_wait, NULL},
    .open = open_display,
    .attach = attach,
    .begin_frame = begin_frame,
    .end_frame = end_frame,
    .picture = picture,
};
