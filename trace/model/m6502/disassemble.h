/* 6502 instructions as text, with the mnemonics of nestest.log. */
#ifndef RTR_TRACE_MODEL_M6502_DISASSEMBLE_H
#define RTR_TRACE_MODEL_M6502_DISASSEMBLE_H

#include <retrace/error.h>

enum { RTR_M6502_MOST_BYTES = 3, RTR_M6502_TEXT_SIZE = 16 };

size_t rtr_m6502_size_of(uint8_t opcode);
bool rtr_m6502_is_documented(uint8_t opcode);
/* Such as "LDA ($20),Y". Only the instruction's own bytes matter. */
void rtr_m6502_disassemble(uint16_t pc, const uint8_t bytes[RTR_M6502_MOST_BYTES], char text[RTR_M6502_TEXT_SIZE]);

#endif
