/* Random Allegrex code and register values, leaning towards what is hard to translate. */
#ifndef RTR_TESTS_PSP_RANDOM_CODE_H
#define RTR_TESTS_PSP_RANDOM_CODE_H

#include <stdint.h>

enum code_kind { CODE_INTEGER, CODE_ACCESS, CODE_BRANCH, CODE_FPU, CODE_VFPU, CODE_ANY_WORD, CODE_KINDS };

enum { CODE_POINTERS = 3, CODE_REGISTERS = 8 };

typedef struct random_code {
    uint64_t seed;
    uint32_t start;
    uint32_t length; /* in words */
    uint32_t weights[CODE_KINDS];
    /* A program keeps to few registers, so that its instructions depend on each other. */
    uint32_t registers[CODE_REGISTERS];
    uint32_t pointers[CODE_POINTERS];
    uint32_t last; /* the instruction that was made last */
} random_code;

uint32_t random_instruction(random_code *code, uint32_t pc);
uint32_t random_code_address(random_code *code);
/* An integer or a float's bits. */
uint32_t random_value(random_code *code);

#endif
