/* Calling a PS1 kernel: the function's number goes in t1. */
#ifndef RTR_TESTS_PAD_PS1_KERNEL_H
#define RTR_TESTS_PAD_PS1_KERNEL_H

#include <stdint.h>

enum { TABLE_A = 0xa0, TABLE_B = 0xb0, FUNCTIONS_OF_A = 0x200, FUNCTIONS_OF_B = 0x874, PROCESS_POINTER = 0x108 };
enum { A_WRITE = 0x03, A_EXIT = 0x06, A_PUTS = 0x3e, A_PRINTF = 0x3f, A_UNRESOLVED = 0x40, A_BOOT_FAILURE = 0xa1 };
enum { B_WRITE = 0x35, B_PUTC = 0x3b, B_PUTCHAR = 0x3d, B_PUTS = 0x3f, THREAD_PC = 0x88 };

#define KERNEL_WORD(address) (*(volatile uintptr_t *)(uintptr_t)(0xa0000000U | (address)))

uintptr_t kernel_call(uintptr_t first, uintptr_t second, uintptr_t third, unsigned table_and_function);

#define CALL(table, function, first, second, third) \
    kernel_call((uintptr_t)(first), (uintptr_t)(second), (uintptr_t)(third), (table) << 8 | (function))

#endif
