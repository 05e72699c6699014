/* The life of a system dialog, of which one is open at a time. A message or the keyboard is shown, goes into the trace,
 * and waits for the pad. A save is made without asking, and the network's settings are cancelled. */
#include "engine/psp/devices/dialogs/dialogs.h"

#include "engine/psp/devices/columns.h"
#include "engine/psp/devices/dialogs/keyboard.h"
#include "engine/psp/devices/dialogs/panel.h"
#include "engine/psp/devices/fonts/stand_in.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

#include <stdio.h>

#define ERROR_WRONG_STATUS 0x80110001U
#define ERROR_BAD_ADDRESS 0x80110002U
#define ERROR_BAD_SIZE 0x80110004U
#define ERROR_WRONG_DIALOG 0x80110005U

typedef enum kind { NO_DIALOG, MESSAGE, SAVEDATA, KEYBOARD, NETWORK } kind;
enum { CLOSED, OPENING, VISIBLE, FINISHED, CLOSING };
enum { OPEN_MICROSECONDS = 200000, CLOSE_MICROSECONDS = 20000, UPDATE_MICROSECONDS = 500 };
enum { SHOWS_ERROR_CODE = 0, ASKS_YES_OR_NO = 0x10, DEFAULTS_TO_NO = 0x100 };
enum { ANSWER_NONE, ANSWER_YES, ANSWER_NO, ANSWER_BACK };
enum { RESULT_CANCELLED = 1 };

/* pspUtilityMsgDialogParams. The oldest form ends after the text. */
typedef struct message {
    psp_dialog_header header;
    uint32_t result, mode, error_code;
    char text[512];
    uint32_t options, answer;
} message;

typedef struct dialogs {
    kind kind;
    uint32_t status, request;
    uint32_t buttons; /* at the last update */
    bool aborted, on_no;

    rtr_column text_column;
    rtr_buffer font; /* made when it is first needed */
} dialogs;

static const psp_field fields[] = {PSP_NUMBER(dialogs, kind),
                                   PSP_NUMBER(dialogs, status),
                                   PSP_NUMBER(dialogs, request),
                                   PSP_NUMBER(dialogs, buttons),
                                   PSP_BOOL(dialogs, aborted),
                                   PSP_BOOL(dialogs, on_no),
                                   {0}};

extern const psp_library psp_dialogs_library;

static dialogs *dialogs_of(psp_machine *psp)
{
    return psp_state(psp, &psp_dialogs_library);
}

static void set_status(psp_machine *psp, uint32_t status, uint32_t result PSP_UNUSED)
{
    dialogs_of(psp)->status = status;
}

static const psp_handler status_handler = {"dialog status", set_status};

static uint32_t check_status(psp_machine *psp, kind wanted, uint32_t status)
{
    const dialogs *state = dialogs_of(psp);
    if (state->kind != wanted)
        return ERROR_WRONG_DIALOG;
    return state->status != status ? ERROR_WRONG_STATUS : 0;
}

static uint32_t open_dialog(psp_machine *psp, kind wanted, uint32_t request, uint32_t least_size)
{
    dialogs *state = dialogs_of(psp);
    if (state->status != CLOSED)
        return ERROR_WRONG_STATUS;
    if (!psp_is_mapped(request, least_size))
        return ERROR_BAD_ADDRESS;
    if (psp_read32(psp, request) < least_size)
        return ERROR_BAD_SIZE;
    *state = (dialogs){
        wanted, OPENING, request, .buttons = UINT32_MAX, .text_column = state->text_column, .font = state->font};
    psp_timer_set(psp, &status_handler, VISIBLE, psp_after(psp, OPEN_MICROSECONDS));
    return 0;
}

static uint32_t close_dialog(psp_machine *psp, kind wanted)
{
    uint32_t problem = check_status(psp, wanted, FINISHED);
    if (problem)
        return problem;
    dialogs_of(psp)->status = CLOSING;
    psp_timer_set(psp, &status_handler, CLOSED, psp_after(psp, CLOSE_MICROSECONDS));
    return 0;
}

static uint32_t status_of(psp_machine *psp, kind wanted)
{
    return dialogs_of(psp)->kind == wanted ? dialogs_of(psp)->status : ERROR_WRONG_DIALOG;
}

static void finish(psp_machine *psp, uint32_t result)
{
    psp_write32(psp, dialogs_of(psp)->request + (uint32_t)offsetof(psp_dialog_header, result), result);
    dialogs_of(psp)->status = FINISHED;
}

static message read_message(psp_machine *psp)
{
    message request = {0};
    uint32_t address = dialogs_of(psp)->request;
    psp_read(psp, address, &request, RTR_MIN(psp_read32(psp, address), (uint32_t)sizeof request));
    return request;
}

static void describe_error(message *request)
{
    if (request->mode == SHOWS_ERROR_CODE)
        snprintf(request->text, sizeof request->text, "Error %08X", request->error_code);
}

static uint32_t open_message(psp_machine *psp, uint32_t address)
{
    uint32_t problem = open_dialog(psp, MESSAGE, address, offsetof(message, options));
    if (problem)
        return problem;
    message request = read_message(psp);
    dialogs_of(psp)->on_no = request.options & DEFAULTS_TO_NO;
    describe_error(&request);
    if (psp->writer)
        rtr_writer_emit(psp->writer, dialogs_of(psp)->text_column, request.text,
                        strnlen(request.text, sizeof request.text));
    return 0;
}

/* Left is yes and right is no. */
static uint32_t take_answer(psp_machine *psp, const psp_dialog_header *header, uint32_t options)
{
    dialogs *state = dialogs_of(psp);
    uint32_t pressed = psp->input.ports[0].buttons & ~state->buttons;
    uint32_t confirm = header->confirms_with_cross ? RTR_BUTTON_CROSS : RTR_BUTTON_CIRCLE;
    state->buttons = psp->input.ports[0].buttons;
    if (pressed & (RTR_BUTTON_LEFT | RTR_BUTTON_RIGHT))
        state->on_no = pressed & RTR_BUTTON_RIGHT;
    if (pressed & confirm)
        return options & ASKS_YES_OR_NO && state->on_no ? ANSWER_NO : ANSWER_YES;
    return pressed & (RTR_BUTTON_CROSS | RTR_BUTTON_CIRCLE) ? ANSWER_BACK : ANSWER_NONE;
}

static uint32_t update_message(psp_machine *psp)
{
    uint32_t problem = check_status(psp, MESSAGE, VISIBLE);
    if (problem)
        return problem;
    message request = read_message(psp);
    request.result = 0;
    request.answer = dialogs_of(psp)->aborted ? ANSWER_NONE : take_answer(psp, &request.header, request.options);
    psp_write(psp, dialogs_of(psp)->request, &request, RTR_MIN(request.header.size, (uint32_t)sizeof request));
    if (request.answer || dialogs_of(psp)->aborted)
        finish(psp, 0);
    return psp_return_after(psp, UPDATE_MICROSECONDS, 0);
}

static uint32_t abort_message(psp_machine *psp)
{
    uint32_t problem = check_status(psp, MESSAGE, VISIBLE);
    dialogs_of(psp)->aborted |= !problem;
    return problem;
}

PSP_ANSWER_TO(open_savedata, (request), open_dialog(psp, SAVEDATA, request, offsetof(psp_save_request, free_report)))

static uint32_t update_savedata(psp_machine *psp)
{
    uint32_t problem = check_status(psp, SAVEDATA, VISIBLE);
    if (problem)
        return problem;
    finish(psp, psp_savedata_run(psp, dialogs_of(psp)->request));
    return psp_return_after(psp, UPDATE_MICROSECONDS, 0);
}

static uint32_t open_keyboard(psp_machine *psp, uint32_t request)
{
    uint32_t problem = open_dialog(psp, KEYBOARD, request, sizeof(psp_keyboard_request));
    if (problem)
        return problem;
    psp_keyboard_begin(psp, request);
    rtr_buffer description = {0};
    psp_keyboard_describe(psp, request, &description);
    if (description.failed)
        psp_host_failure(psp, NULL);
    else if (psp->writer)
        rtr_writer_emit(psp->writer, dialogs_of(psp)->text_column, description.data, description.size);
    rtr_buffer_free(&description);
    return 0;
}

static uint32_t update_keyboard(psp_machine *psp)
{
    uint32_t problem = check_status(psp, KEYBOARD, VISIBLE);
    if (problem)
        return problem;
    const dialogs *state = dialogs_of(psp);
    psp_dialog_header header = {0};
    psp_read(psp, state->request, &header, sizeof header);
    psp_keyboard_type(psp, state->request, psp->input.ports[0].buttons & ~state->buttons);
    uint32_t answer = take_answer(psp, &header, 0);
    if (answer) {
        psp_keyboard_end(psp, state->request, answer == ANSWER_YES);
        finish(psp, 0);
    }
    return psp_return_after(psp, UPDATE_MICROSECONDS, 0);
}

static uint32_t update_network(psp_machine *psp)
{
    uint32_t problem = check_status(psp, NETWORK, VISIBLE);
    if (problem)
        return problem;
    psp_unimplemented(psp, "a network");
    finish(psp, RESULT_CANCELLED);
    return psp_return_after(psp, UPDATE_MICROSECONDS, 0);
}

PSP_ANSWER_TO(open_network, (request), open_dialog(psp, NETWORK, request, sizeof(psp_dialog_header)))
PSP_ANSWER(get_keyboard_status, status_of(psp, KEYBOARD))
PSP_ANSWER(get_network_status, status_of(psp, NETWORK))
PSP_ANSWER(close_keyboard, close_dialog(psp, KEYBOARD))
PSP_ANSWER(close_network, close_dialog(psp, NETWORK))
PSP_ANSWER(get_message_status, status_of(psp, MESSAGE))
PSP_ANSWER(get_savedata_status, status_of(psp, SAVEDATA))
PSP_ANSWER(close_message, close_dialog(psp, MESSAGE))
PSP_ANSWER(close_savedata, close_dialog(psp, SAVEDATA))

bool psp_dialog_shows(psp_machine *psp)
{
    const dialogs *state = dialogs_of(psp);
    return psp->revision >= PSP_REVISION_2 && state->status == VISIBLE &&
           (state->kind == MESSAGE || state->kind == KEYBOARD);
}

/* Looking at the screen must not change the run, so this cannot fault as read_message can. */
static message peek_request(const psp_machine *psp, uint32_t address)
{
    message request = {0};
    uint32_t size = RTR_MIN(psp_memory_extent(address), (uint32_t)sizeof request);
    if (size)
        memcpy(&request, psp_memory_read(psp->memory, address, size), size);
    if (request.header.size < sizeof request)
        request.options = 0;
    return request;
}

static void describe_dialog(psp_machine *psp, rtr_buffer *text, rtr_buffer *hint)
{
    const dialogs *state = dialogs_of(psp);
    message request = peek_request(psp, state->request);
    if (state->kind == KEYBOARD) {
        psp_keyboard_describe(psp, state->request, text);
        rtr_buffer_printf(hint, PSP_KEYBOARD_HINT);
    } else {
        describe_error(&request);
        rtr_buffer_printf(text, "%.*s", (int)sizeof request.text, request.text);
        if (request.options & ASKS_YES_OR_NO)
            rtr_buffer_printf(hint, state->on_no ? "Yes   [No]" : "[Yes]   No");
    }
    bool with_cross = request.header.confirms_with_cross;
    rtr_buffer_printf(hint, "\n%s confirms, %s goes back.", with_cross ? "CROSS" : "CIRCLE",
                      with_cross ? "CIRCLE" : "CROSS");
}

void psp_dialog_draw(psp_machine *psp, uint32_t pixels[][PSP_SCREEN_WIDTH])
{
    if (!psp_dialog_shows(psp))
        return;
    rtr_buffer *font = &dialogs_of(psp)->font;
    if (!font->size)
        psp_make_stand_in_font((psp_font_look){.small = true}, font);
    rtr_buffer text = {0};
    rtr_buffer hint = {0};
    describe_dialog(psp, &text, &hint);
    if (font->failed || text.failed || hint.failed)
        psp_host_failure(psp, NULL);
    else
        psp_draw_panel((psp_pgf){font->data, font->size}, (const char *)text.data, (const char *)hint.data, pixels);
    rtr_buffer_free(&text);
    rtr_buffer_free(&hint);
}

static void close_dialogs(psp_machine *psp)
{
    rtr_buffer_free(&dialogs_of(psp)->font);
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    dialogs_of(psp)->text_column = rtr_writer_add_events(writer, PSP_COLUMN_DIALOGS);
}

static const psp_function functions[] = {
    {"sceUtilityMsgDialogInitStart", PSP_RUN(open_message), 1, 0, 0},
    {"sceUtilityMsgDialogGetStatus", PSP_RUN(get_message_status), 0, 0, 0},
    {"sceUtilityMsgDialogUpdate", PSP_RUN(update_message), 1, 0, 0},
    {"sceUtilityMsgDialogAbort", PSP_RUN(abort_message), 0, 0, 0},
    {"sceUtilityMsgDialogShutdownStart", PSP_RUN(close_message), 0, 0, 0},
    {"sceUtilitySavedataInitStart", PSP_RUN(open_savedata), 1, 0, 0},
    {"sceUtilitySavedataGetStatus", PSP_RUN(get_savedata_status), 0, 0, 0},
    {"sceUtilitySavedataUpdate", PSP_RUN(update_savedata), 1, 0, 0},
    {"sceUtilitySavedataShutdownStart", PSP_RUN(close_savedata), 0, 0, 0},
    {"sceUtilityOskInitStart", PSP_RUN(open_keyboard), 1, PSP_SINCE_2, 0},
    {"sceUtilityOskGetStatus", PSP_RUN(get_keyboard_status), 0, PSP_SINCE_2, 0},
    {"sceUtilityOskUpdate", PSP_RUN(update_keyboard), 1, PSP_SINCE_2, 0},
    {"sceUtilityOskShutdownStart", PSP_RUN(close_keyboard), 0, PSP_SINCE_2, 0},
    {"sceUtilityNetconfInitStart", PSP_RUN(open_network), 1, PSP_SINCE_2, 0},
    {"sceUtilityNetconfGetStatus", PSP_RUN(get_network_status), 0, PSP_SINCE_2, 0},
    {"sceUtilityNetconfUpdate", PSP_RUN(update_network), 1, PSP_SINCE_2, 0},
    {"sceUtilityNetconfShutdownStart", PSP_RUN(close_network), 0, PSP_SINCE_2, 0},
    {0},
};

const psp_library psp_dialogs_library = {
    .name = "dialogs",
    .functions = functions,
    .state_size = sizeof(dialogs),
    .state_fields = fields,
    .handlers = (const psp_handler *const[]){&status_handler, NULL},
    .close = close_dialogs,
    .attach = attach,
};
