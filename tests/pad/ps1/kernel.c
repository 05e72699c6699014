/* A kernel with just the tables, printf and exception handler that retrace watches. Like a console's, it prints to
 * nowhere. */
#include "tests/pad/ps1/kernel.h"

enum { VECTORS = 0x80, VECTOR_WORDS = 16, FUNCTION_COUNT = 0xc0, PROCESS = 0xe000, THREAD = 0xe100, SHELL = 0x30000 };
enum { RETURN_INSTRUCTION = 0x03e00008, PROGRAM_RETURNED = 0x38c };

extern const uint32_t vectors[];
void unresolved(void);
void start_shell(void);
void boot_disc(void);
void kernel_main(void);

static int do_nothing(void)
{
    return -1;
}

static void print_string(const char *text)
{
    while (*text)
        CALL(TABLE_B, B_PUTCHAR, *text++, 0, 0);
}

/* Any conversion is taken for %s. */
static void print_formatted(const char *format, const char *argument)
{
    for (; *format; format++) {
        if (*format != '%') {
            CALL(TABLE_B, B_PUTCHAR, *format, 0, 0);
            continue;
        }
        print_string(argument);
        format++;
    }
}

void kernel_main(void)
{
    for (unsigned i = 0; i < VECTOR_WORDS; i++)
        KERNEL_WORD(VECTORS + 4 * i) = vectors[i];
    for (unsigned i = 0; i < FUNCTION_COUNT; i++) {
        KERNEL_WORD(FUNCTIONS_OF_A + 4 * i) = (uintptr_t)do_nothing;
        KERNEL_WORD(FUNCTIONS_OF_B + 4 * i) = (uintptr_t)do_nothing;
    }
    KERNEL_WORD(FUNCTIONS_OF_A + 4 * A_PRINTF) = (uintptr_t)print_formatted;
    KERNEL_WORD(FUNCTIONS_OF_A + 4 * A_UNRESOLVED) = (uintptr_t)unresolved;
    KERNEL_WORD(PROCESS_POINTER) = PROCESS;
    KERNEL_WORD(PROCESS) = THREAD;
    KERNEL_WORD(SHELL) = RETURN_INSTRUCTION;
    /* Exceptions now go to RAM. */
    __asm__ volatile("mtc0 $0, $12");
    start_shell();
    boot_disc();
    for (;;)
        CALL(TABLE_A, A_BOOT_FAILURE, 'B', PROGRAM_RETURNED, 0);
}
