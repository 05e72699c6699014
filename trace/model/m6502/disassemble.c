#include "trace/model/m6502/disassemble.h"

#include "trace/model/m6502/opcodes.h"

#include <stdio.h>

typedef struct mode {
    size_t size;
    const char *format;
} mode;

static const mode implied = {1, ""};
static const mode accumulator = {1, " A"};
static const mode immediate = {2, " #$%02X"};
static const mode relative = {2, " $%04X"};
static const mode zero_page = {2, " $%02X"};
static const mode zero_page_x = {2, " $%02X,X"};
static const mode zero_page_y = {2, " $%02X,Y"};
static const mode indirect_x = {2, " ($%02X,X)"};
static const mode indirect_y = {2, " ($%02X),Y"};
static const mode absolute = {3, " $%04X"};
static const mode absolute_x = {3, " $%04X,X"};
static const mode absolute_y = {3, " $%04X,Y"};
static const mode indirect = {3, " ($%04X)"};

enum { MNEMONIC_LENGTH = 3 };

#define DOCUMENTED(code, KIND, operation, its_mode) [code] = {#operation, &(its_mode), true},
#define UNDOCUMENTED(code, KIND, operation, its_mode) [code] = {#operation, &(its_mode), false},
static const struct {
    const char *mnemonic;
    const mode *mode;
    bool documented;
} opcodes[256] = {RTR_M6502_DOCUMENTED(DOCUMENTED) RTR_M6502_UNDOCUMENTED(UNDOCUMENTED)};

size_t rtr_m6502_size_of(uint8_t opcode)
{
    return opcodes[opcode].mode->size;
}

bool rtr_m6502_is_documented(uint8_t opcode)
{
    return opcodes[opcode].documented;
}

void rtr_m6502_disassemble(uint16_t pc, const uint8_t bytes[RTR_M6502_MOST_BYTES], char text[RTR_M6502_TEXT_SIZE])
{
    const mode *its_mode = opcodes[bytes[0]].mode;
    unsigned operand = its_mode->size == 3 ? (uint16_t)(bytes[1] | bytes[2] << 8) : bytes[1];
    if (its_mode == &relative)
        operand = (uint16_t)(pc + 2 + (int8_t)bytes[1]);
    for (size_t i = 0; i < MNEMONIC_LENGTH; i++)
        text[i] = (char)(opcodes[bytes[0]].mnemonic[i] - 'a' + 'A');
    snprintf(text + MNEMONIC_LENGTH, RTR_M6502_TEXT_SIZE - MNEMONIC_LENGTH, its_mode->format, operand);
}
