/* The encodings are from Pan Docs, "CPU Instruction Set". */
#include "trace/model/sm83/disassemble.h"

#include <stdio.h>
#include <string.h>

enum { HALT = 0x76, PREFIX = 0xcb, HIGH_PAGE = 0xff00 };

static const char *const operands[] = {"b", "c", "d", "e", "h", "l", "[hl]", "a"};
static const char *const arithmetic[] = {"add", "adc", "sub", "sbc", "and", "xor", "or", "cp"};
static const char *const shifts[] = {"rlc", "rrc", "rl", "rr", "sla", "sra", "swap", "srl"};
static const char *const bit_operations[] = {NULL, "bit", "res", "set"};

/* Opcodes 0x00 to 0x3f, and 0xc0 to 0xff. A capital stands for what follows the opcode: a Byte, a Word, a Relative
 * address, or one in the High page. */
/* clang-format off */
static const char *const irregular[2][64] = {{
    "nop", "ld bc, W", "ld [bc], a", "inc bc", "inc b", "dec b", "ld b, B", "rlca",
    "ld [W], sp", "add hl, bc", "ld a, [bc]", "dec bc", "inc c", "dec c", "ld c, B", "rrca",
    "stop", "ld de, W", "ld [de], a", "inc de", "inc d", "dec d", "ld d, B", "rla",
    "jr R", "add hl, de", "ld a, [de]", "dec de", "inc e", "dec e", "ld e, B", "rra",
    "jr nz, R", "ld hl, W", "ld [hl+], a", "inc hl", "inc h", "dec h", "ld h, B", "daa",
    "jr z, R", "add hl, hl", "ld a, [hl+]", "dec hl", "inc l", "dec l", "ld l, B", "cpl",
    "jr nc, R", "ld sp, W", "ld [hl-], a", "inc sp", "inc [hl]", "dec [hl]", "ld [hl], B", "scf",
    "jr c, R", "add hl, sp", "ld a, [hl-]", "dec sp", "inc a", "dec a", "ld a, B", "ccf",
}, {
    "ret nz", "pop bc", "jp nz, W", "jp W", "call nz, W", "push bc", "add a, B", "rst $00",
    "ret z", "ret", "jp z, W", "B", "call z, W", "call W", "adc a, B", "rst $08",
    "ret nc", "pop de", "jp nc, W", "?", "call nc, W", "push de", "sub a, B", "rst $10",
    "ret c", "reti", "jp c, W", "?", "call c, W", "?", "sbc a, B", "rst $18",
    "ldh [H], a", "pop hl", "ldh [c], a", "?", "?", "push hl", "and a, B", "rst $20",
    "add sp, B", "jp hl", "ld [W], a", "?", "?", "?", "xor a, B", "rst $28",
    "ldh a, [H]", "pop af", "ldh a, [c]", "di", "?", "push af", "or a, B", "rst $30",
    "ld hl, sp+B", "ld sp, hl", "ld a, [W]", "ei", "?", "?", "cp a, B", "rst $38",
}};
/* clang-format on */

/* NULL for the two regular quarters. */
static const char *form_of(uint8_t opcode)
{
    unsigned quarter = opcode >> 6;
    return quarter == 0 || quarter == 3 ? irregular[quarter == 3][opcode % 64] : NULL;
}

static const char *find_operand(const char *form)
{
    return form ? strpbrk(form, "BWRH") : NULL;
}

size_t rtr_sm83_size_of(uint8_t opcode)
{
    const char *operand = find_operand(form_of(opcode));
    if (!operand)
        return 1;
    return *operand == 'W' ? 3 : 2;
}

static void put_prefixed(uint8_t code, char *text)
{
    unsigned middle = code >> 3 & 7;
    if (code >> 6)
        snprintf(text, RTR_SM83_TEXT_SIZE, "%s %u, %s", bit_operations[code >> 6], middle, operands[code & 7]);
    else
        snprintf(text, RTR_SM83_TEXT_SIZE, "%s %s", shifts[middle], operands[code & 7]);
}

static void put_regular(uint8_t opcode, char *text)
{
    unsigned middle = opcode >> 3 & 7;
    if (opcode == HALT)
        snprintf(text, RTR_SM83_TEXT_SIZE, "halt");
    else if (opcode >> 6 == 1)
        snprintf(text, RTR_SM83_TEXT_SIZE, "ld %s, %s", operands[middle], operands[opcode & 7]);
    else
        snprintf(text, RTR_SM83_TEXT_SIZE, "%s a, %s", arithmetic[middle], operands[opcode & 7]);
}

static unsigned value_of(char operand, uint16_t pc, const uint8_t *bytes)
{
    switch (operand) {
    case 'W':
        return bytes[1] | (unsigned)bytes[2] << 8;
    case 'R':
        return (uint16_t)(pc + 2 + (int8_t)bytes[1]);
    case 'H':
        return HIGH_PAGE | bytes[1];
    default:
        return bytes[1];
    }
}

void rtr_sm83_disassemble(uint16_t pc, const uint8_t bytes[RTR_SM83_MOST_BYTES], char text[RTR_SM83_TEXT_SIZE])
{
    const char *form = form_of(bytes[0]);
    const char *operand = find_operand(form);
    if (bytes[0] == PREFIX)
        put_prefixed(bytes[1], text);
    else if (!form)
        put_regular(bytes[0], text);
    else if (!operand)
        snprintf(text, RTR_SM83_TEXT_SIZE, "%s", form);
    else
        snprintf(text, RTR_SM83_TEXT_SIZE, "%.*s$%0*X%s", (int)(operand - form), form, *operand == 'B' ? 2 : 4,
                 value_of(*operand, pc, bytes), operand + 1);
}
