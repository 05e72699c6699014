#include "engine/psp/devices/dialogs/keyboard.h"

enum { UNCHANGED, CANCELLED, CHANGED };
enum { MOST_LETTERS = 1024, LETTER_SIZE = 2 };

/* SceUtilityOskData, of pspsdk's psputility_osk.h. Texts are UTF-16, and the capacity counts their last 0. */
typedef struct field {
    uint32_t settings[7], prompt, initial, capacity, output, result, limit;
} field;

typedef struct text {
    uint16_t letters[MOST_LETTERS + 1];
    uint32_t length;
} text;

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz.,-_/:!? 0123456789";

static uint32_t field_address(const psp_machine *psp, uint32_t request)
{
    const uint8_t *bytes = psp_memory_read(psp->memory, request + (uint32_t)offsetof(psp_keyboard_request, fields), 4);
    return bytes ? (uint32_t)rtr_load_le(bytes, 4) : 0;
}

static field field_of(const psp_machine *psp, uint32_t request)
{
    field found = {0};
    const uint8_t *bytes = psp_memory_read(psp->memory, field_address(psp, request), sizeof found);
    if (bytes)
        memcpy(&found, bytes, sizeof found);
    return found;
}

static uint32_t most_letters(const field *own)
{
    uint32_t room = RTR_MIN(RTR_MAX(own->capacity, 1U) - 1, (uint32_t)MOST_LETTERS);
    return own->limit ? RTR_MIN(own->limit, room) : room;
}

static text read_text(const psp_machine *psp, uint32_t address, uint32_t most)
{
    text found = {0};
    for (; found.length < most; found.length++) {
        const uint8_t *bytes = psp_memory_read(psp->memory, address + found.length * LETTER_SIZE, LETTER_SIZE);
        found.letters[found.length] = bytes ? (uint16_t)rtr_load_le(bytes, LETTER_SIZE) : 0;
        if (!found.letters[found.length])
            break;
    }
    return found;
}

static void write_output(psp_machine *psp, const field *own, const text *typed)
{
    if (own->capacity)
        psp_write(psp, own->output, typed->letters, (typed->length + 1) * LETTER_SIZE);
}

void psp_keyboard_begin(psp_machine *psp, uint32_t request)
{
    field own = field_of(psp, request);
    text initial = read_text(psp, own.initial, most_letters(&own));
    write_output(psp, &own, &initial);
}

static uint16_t turn_letter(uint16_t letter, bool forwards)
{
    size_t count = strlen(alphabet);
    const char *found = letter <= INT8_MAX ? strchr(alphabet, letter) : NULL;
    size_t index = found ? (size_t)(found - alphabet) + (forwards ? 1 : count - 1) : 0;
    return (uint16_t)alphabet[index % count];
}

void psp_keyboard_type(psp_machine *psp, uint32_t request, uint32_t pressed)
{
    field own = field_of(psp, request);
    text typed = read_text(psp, own.output, most_letters(&own));
    if (pressed & RTR_BUTTON_RIGHT && typed.length < most_letters(&own))
        typed.letters[typed.length++] = (uint16_t)alphabet[0];
    else if (pressed & RTR_BUTTON_LEFT && typed.length)
        typed.letters[--typed.length] = 0;
    else if (pressed & (RTR_BUTTON_UP | RTR_BUTTON_DOWN) && typed.length)
        typed.letters[typed.length - 1] = turn_letter(typed.letters[typed.length - 1], pressed & RTR_BUTTON_UP);
    write_output(psp, &own, &typed);
}

void psp_keyboard_end(psp_machine *psp, uint32_t request, bool accepted)
{
    field own = field_of(psp, request);
    text initial = read_text(psp, own.initial, most_letters(&own));
    text typed = read_text(psp, own.output, most_letters(&own));
    uint32_t result = memcmp(initial.letters, typed.letters, sizeof typed.letters) == 0 ? UNCHANGED : CHANGED;
    if (!accepted)
        write_output(psp, &own, &initial);
    psp_write32(psp, field_address(psp, request) + (uint32_t)offsetof(field, result), accepted ? result : CANCELLED);
}

/* What lies beyond Latin-1 could not be drawn. */
static void append_text(rtr_buffer *description, const text *shown)
{
    for (uint32_t i = 0; i < shown->length; i++) {
        uint16_t letter = shown->letters[i] > UINT8_MAX ? '?' : shown->letters[i];
        if (letter >= 0x80)
            rtr_buffer_printf(description, "%c%c", 0xc0 | letter >> 6, 0x80 | (letter & 0x3f));
        else
            rtr_buffer_printf(description, "%c", letter);
    }
}

void psp_keyboard_describe(const psp_machine *psp, uint32_t request, rtr_buffer *description)
{
    field own = field_of(psp, request);
    text prompt = read_text(psp, own.prompt, MOST_LETTERS);
    text typed = read_text(psp, own.output, most_letters(&own));
    append_text(description, &prompt);
    rtr_buffer_printf(description, "\n\n[");
    append_text(description, &typed);
    rtr_buffer_printf(description, "]");
}
