/* sceJpeg up to the decoder: starting and ending a session. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_TOO_WIDE 0x80650020U
#define ERROR_WRONG_STAGE 0x80650039U
#define ERROR_ALREADY_STARTED 0x80650042U

enum { STOPPED, STARTED, CREATED };
enum { WIDEST = 1024, ENGINE_MICROSECONDS = 200 };

typedef struct jpeg {
    uint32_t stage;
} jpeg;

extern const psp_library psp_jpeg_library;

static uint32_t move_on(psp_machine *psp, uint32_t from, uint32_t to)
{
    jpeg *state = psp_state(psp, &psp_jpeg_library);
    if (state->stage != from)
        return from == STOPPED ? ERROR_ALREADY_STARTED : ERROR_WRONG_STAGE;
    state->stage = to;
    return from == STOPPED || to == STOPPED ? psp_return_after(psp, ENGINE_MICROSECONDS, 0) : 0;
}

PSP_ANSWER(start, move_on(psp, STOPPED, STARTED))
PSP_ANSWER_TO(create, (width), (int32_t)width > WIDEST ? ERROR_TOO_WIDE : move_on(psp, STARTED, CREATED))
PSP_ANSWER(delete_decoder, move_on(psp, CREATED, STARTED))
PSP_ANSWER(finish, move_on(psp, STARTED, STOPPED))

static const psp_function functions[] = {
    {"sceJpegInitMJpeg", PSP_RUN(start), 0, 0, 0},
    {"sceJpegCreateMJpeg", PSP_RUN(create), 2, 0, 0},
    {"sceJpegDeleteMJpeg", PSP_RUN(delete_decoder), 0, 0, 0},
    {"sceJpegFinishMJpeg", PSP_RUN(finish), 0, 0, 0},
    {0},
};

const psp_library psp_jpeg_library = {
    .name = "jpeg",
    .functions = functions,
    .state_size = sizeof(jpeg),
    .state_fields = (const psp_field[]){PSP_NUMBER(jpeg, stage), {0}},
};
