/* Running small programs on the 6502 machine. */
#ifndef RTR_TESTS_M6502_RIG_H
#define RTR_TESTS_M6502_RIG_H

#include "engine/machine.h"
#include "tests/support/support.h"

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

/* The options are "KEY=VALUE" words with blanks between them. */
bool try_machine(const uint8_t *program, size_t size, const char *options, rtr_machine **machine);
rtr_machine *open_machine(const uint8_t *program, size_t size, const char *options);
void run_frames(rtr_machine *machine, size_t count, uint16_t buttons);
uint8_t peek(const rtr_machine *machine, uint16_t address);
/* The bus of the next frames. */
rtr_trace *record_frames(rtr_machine *machine, size_t count);

#endif
