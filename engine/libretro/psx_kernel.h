/* Watching a PS1's kernel for what a program prints and how it ends.
 *
 * A program calls the kernel by jumping to 0xa0 or 0xb0 with a function's number in t1. We send those jumps through a
 * few routines of our own, in RAM that the kernel leaves unused. They leave word in a mailbox, which is read between
 * frames. All of it is in the guest's RAM, so savestates hold it. Numbers and layouts are from psx-spx. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_KERNEL_H
#define RTR_ENGINE_LIBRETRO_PSX_KERNEL_H

#include "engine/libretro/psx_mips.h"
#include "engine/machine.h"

enum { PSX_TABLE_A, PSX_TABLE_B, PSX_TABLE_COUNT };
enum { PSX_VECTOR_A = 0xa0, PSX_VECTOR_B = 0xb0 };

typedef enum rtr_psx_call {
    PSX_CALL_OTHER,
    PSX_CALL_PUTCHAR,
    PSX_CALL_PUTC,
    PSX_CALL_PUTS,
    PSX_CALL_WRITE,
    PSX_CALL_PRINTF,
    PSX_CALL_EXIT,
    PSX_CALL_BOOT_FAILURE,
    PSX_CALL_UNRESOLVED_EXCEPTION,
    PSX_CALL_COUNT,
} rtr_psx_call;

/* Of table A. */
enum { PSX_FUNCTION_UNRESOLVED_EXCEPTION = 0x40, PSX_FUNCTION_FLUSH_CACHE = 0x44, PSX_FUNCTION_BOOT_FAILURE = 0xa1 };
/* One of the boot failures. */
enum { PSX_BOOT_PROGRAM_RETURNED = 0x38c };

/* How much RAM the routines need, and how much with a buffer for text. */
enum { PSX_WATCH_SIZE = 0x380, PSX_WATCH_SIZE_WITH_TEXT = 0xb80 };

typedef struct rtr_psx_watch {
    uint8_t *ram;   /* NULL for a kernel that is not watched */
    uint32_t place; /* of the routines */
    /* For each table, code that hands a call that prints to the host at once. With 0 the text is buffered. */
    uint32_t printers[PSX_TABLE_COUNT];
} rtr_psx_watch;

rtr_psx_call rtr_psx_call_of(unsigned table, uint32_t function);

/* The kernel must have been set up. Installing leaves the rest of PSX_WATCH_SIZE to the code that it gives. */
psx_code rtr_psx_watch_install(const rtr_psx_watch *watch);
bool rtr_psx_watch_is_installed(const rtr_psx_watch *watch);
void rtr_psx_watch_take_text(const rtr_psx_watch *watch, rtr_buffer *text);
/* Stops the machine if the program has ended. */
void rtr_psx_watch_check_ending(const rtr_psx_watch *watch, rtr_machine *machine);

/* The registers of a CPU whose kernel is not watched. */
typedef struct rtr_psx_cpu {
    const uint32_t *general;
    const uint32_t *cop0;
    bool rom_handles_exceptions;
} rtr_psx_cpu;

/* Stops the machine if the CPU hangs as a kernel does on an exception, or took one with no kernel to handle it. */
void rtr_psx_check_cpu(const rtr_psx_cpu *cpu, rtr_machine *machine);
bool rtr_psx_rom_handles_exceptions(const uint8_t *rom);

#endif
