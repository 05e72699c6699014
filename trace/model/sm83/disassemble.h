/* The Game Boy's instructions as text, in the syntax of RGBDS. */
#ifndef RTR_TRACE_MODEL_SM83_DISASSEMBLE_H
#define RTR_TRACE_MODEL_SM83_DISASSEMBLE_H

#include <retrace/error.h>

enum { RTR_SM83_MOST_BYTES = 3, RTR_SM83_TEXT_SIZE = 24 };

size_t rtr_sm83_size_of(uint8_t opcode);
/* Such as "ld [$C000], a". Only the instruction's own bytes matter. */
void rtr_sm83_disassemble(uint16_t pc, const uint8_t bytes[RTR_SM83_MOST_BYTES], char text[RTR_SM83_TEXT_SIZE]);

#endif
