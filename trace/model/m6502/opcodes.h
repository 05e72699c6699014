/* The 256 opcodes, as X(code, KIND, operation, mode), for the core and the disassembler.
 *
 * The chip decodes by bit fields, so most operations fill a regular pattern of modes from a base code. */
#ifndef RTR_TRACE_MODEL_M6502_OPCODES_H
#define RTR_TRACE_MODEL_M6502_OPCODES_H

/* clang-format off */
#define RTR_M6502_SEVEN_MODES(X, base, KIND, operation) \
    X((base) + 0x00, KIND, operation, indirect_x) X((base) + 0x04, KIND, operation, zero_page) \
    X((base) + 0x0c, KIND, operation, absolute) X((base) + 0x10, KIND, operation, indirect_y) \
    X((base) + 0x14, KIND, operation, zero_page_x) X((base) + 0x18, KIND, operation, absolute_y) \
    X((base) + 0x1c, KIND, operation, absolute_x)
#define RTR_M6502_EIGHT_MODES(X, base, operation) \
    RTR_M6502_SEVEN_MODES(X, base, READ, operation) X((base) + 0x08, READ, operation, immediate)
#define RTR_M6502_FOUR_MODES(X, base, KIND, operation) \
    X((base) + 0x00, KIND, operation, zero_page) X((base) + 0x08, KIND, operation, absolute) \
    X((base) + 0x10, KIND, operation, zero_page_x) X((base) + 0x18, KIND, operation, absolute_x)
#define RTR_M6502_SHIFT(X, base, operation) \
    RTR_M6502_FOUR_MODES(X, base, MODIFY, operation) X((base) + 0x04, MODIFY_A, operation, accumulator)

#define RTR_M6502_DOCUMENTED(X) \
    RTR_M6502_EIGHT_MODES(X, 0x01, ora) RTR_M6502_EIGHT_MODES(X, 0x21, and) RTR_M6502_EIGHT_MODES(X, 0x41, eor) \
    RTR_M6502_EIGHT_MODES(X, 0x61, adc) RTR_M6502_EIGHT_MODES(X, 0xa1, lda) RTR_M6502_EIGHT_MODES(X, 0xc1, cmp) \
    RTR_M6502_EIGHT_MODES(X, 0xe1, sbc) RTR_M6502_SEVEN_MODES(X, 0x81, WRITE, sta) \
    RTR_M6502_SHIFT(X, 0x06, asl) RTR_M6502_SHIFT(X, 0x26, rol) RTR_M6502_SHIFT(X, 0x46, lsr) \
    RTR_M6502_SHIFT(X, 0x66, ror) \
    RTR_M6502_FOUR_MODES(X, 0xc6, MODIFY, dec) RTR_M6502_FOUR_MODES(X, 0xe6, MODIFY, inc) \
    RTR_M6502_FOUR_MODES(X, 0xa4, READ, ldy) X(0xa0, READ, ldy, immediate) \
    X(0xa2, READ, ldx, immediate) X(0xa6, READ, ldx, zero_page) X(0xae, READ, ldx, absolute) \
    X(0xb6, READ, ldx, zero_page_y) X(0xbe, READ, ldx, absolute_y) \
    X(0x84, WRITE, sty, zero_page) X(0x8c, WRITE, sty, absolute) X(0x94, WRITE, sty, zero_page_x) \
    X(0x86, WRITE, stx, zero_page) X(0x8e, WRITE, stx, absolute) X(0x96, WRITE, stx, zero_page_y) \
    X(0xc0, READ, cpy, immediate) X(0xc4, READ, cpy, zero_page) X(0xcc, READ, cpy, absolute) \
    X(0xe0, READ, cpx, immediate) X(0xe4, READ, cpx, zero_page) X(0xec, READ, cpx, absolute) \
    X(0x24, READ, bit, zero_page) X(0x2c, READ, bit, absolute) \
    X(0x10, BRANCH, bpl, relative) X(0x30, BRANCH, bmi, relative) X(0x50, BRANCH, bvc, relative) \
    X(0x70, BRANCH, bvs, relative) X(0x90, BRANCH, bcc, relative) X(0xb0, BRANCH, bcs, relative) \
    X(0xd0, BRANCH, bne, relative) X(0xf0, BRANCH, beq, relative) \
    X(0x4c, JUMP, jmp, absolute) X(0x6c, JUMP, jmp, indirect) X(0x20, OWN, jsr, absolute) X(0x00, OWN, brk, implied) \
    X(0x40, IMPLIED, rti, implied) X(0x60, IMPLIED, rts, implied) X(0x08, IMPLIED, php, implied) \
    X(0x28, IMPLIED, plp, implied) X(0x48, IMPLIED, pha, implied) X(0x68, IMPLIED, pla, implied) \
    X(0x88, IMPLIED, dey, implied) X(0xa8, IMPLIED, tay, implied) X(0xc8, IMPLIED, iny, implied) \
    X(0xe8, IMPLIED, inx, implied) X(0x18, IMPLIED, clc, implied) X(0x38, IMPLIED, sec, implied) \
    X(0x58, IMPLIED, cli, implied) X(0x78, IMPLIED, sei, implied) X(0x98, IMPLIED, tya, implied) \
    X(0xb8, IMPLIED, clv, implied) X(0xd8, IMPLIED, cld, implied) X(0xf8, IMPLIED, sed, implied) \
    X(0x8a, IMPLIED, txa, implied) X(0x9a, IMPLIED, txs, implied) X(0xaa, IMPLIED, tax, implied) \
    X(0xba, IMPLIED, tsx, implied) X(0xca, IMPLIED, dex, implied) X(0xea, IDLE, nop, implied)

#define RTR_M6502_UNDOCUMENTED(X) \
    RTR_M6502_SEVEN_MODES(X, 0x03, MODIFY, slo) RTR_M6502_SEVEN_MODES(X, 0x23, MODIFY, rla) \
    RTR_M6502_SEVEN_MODES(X, 0x43, MODIFY, sre) RTR_M6502_SEVEN_MODES(X, 0x63, MODIFY, rra) \
    RTR_M6502_SEVEN_MODES(X, 0xc3, MODIFY, dcp) RTR_M6502_SEVEN_MODES(X, 0xe3, MODIFY, isb) \
    X(0x83, WRITE, sax, indirect_x) X(0x87, WRITE, sax, zero_page) X(0x8f, WRITE, sax, absolute) \
    X(0x97, WRITE, sax, zero_page_y) \
    X(0xa3, READ, lax, indirect_x) X(0xa7, READ, lax, zero_page) X(0xaf, READ, lax, absolute) \
    X(0xb3, READ, lax, indirect_y) X(0xb7, READ, lax, zero_page_y) X(0xbf, READ, lax, absolute_y) \
    X(0x0b, READ, anc, immediate) X(0x2b, READ, anc, immediate) X(0x4b, READ, alr, immediate) \
    X(0x6b, READ, arr, immediate) X(0x8b, READ, ane, immediate) X(0xab, READ, lxa, immediate) \
    X(0xcb, READ, sbx, immediate) X(0xeb, READ, sbc, immediate) X(0xbb, READ, las, absolute_y) \
    X(0x93, CLASH, sha, indirect_y) X(0x9f, CLASH, sha, absolute_y) X(0x9b, CLASH, tas, absolute_y) \
    X(0x9c, CLASH, shy, absolute_x) X(0x9e, CLASH, shx, absolute_y) \
    RTR_M6502_FOUR_MODES(X, 0x04, SKIP, nop) X(0x44, SKIP, nop, zero_page) X(0x64, SKIP, nop, zero_page) \
    X(0x34, SKIP, nop, zero_page_x) X(0x54, SKIP, nop, zero_page_x) X(0x74, SKIP, nop, zero_page_x) \
    X(0xd4, SKIP, nop, zero_page_x) X(0xf4, SKIP, nop, zero_page_x) X(0x3c, SKIP, nop, absolute_x) \
    X(0x5c, SKIP, nop, absolute_x) X(0x7c, SKIP, nop, absolute_x) X(0xdc, SKIP, nop, absolute_x) \
    X(0xfc, SKIP, nop, absolute_x) X(0x80, SKIP, nop, immediate) X(0x82, SKIP, nop, immediate) \
    X(0x89, SKIP, nop, immediate) X(0xc2, SKIP, nop, immediate) X(0xe2, SKIP, nop, immediate) \
    X(0x1a, IDLE, nop, implied) X(0x3a, IDLE, nop, implied) X(0x5a, IDLE, nop, implied) \
    X(0x7a, IDLE, nop, implied) X(0xda, IDLE, nop, implied) X(0xfa, IDLE, nop, implied) \
    X(0x02, IMPLIED, jam, implied) X(0x12, IMPLIED, jam, implied) X(0x22, IMPLIED, jam, implied) \
    X(0x32, IMPLIED, jam, implied) X(0x42, IMPLIED, jam, implied) X(0x52, IMPLIED, jam, implied) \
    X(0x62, IMPLIED, jam, implied) X(0x72, IMPLIED, jam, implied) X(0x92, IMPLIED, jam, implied) \
    X(0xb2, IMPLIED, jam, implied) X(0xd2, IMPLIED, jam, implied) X(0xf2, IMPLIED, jam, implied)
/* clang-format on */

#endif
