/* A PS1 program that prints through the kernel, and fails or ends to order. */
#include "tests/pad/ps1/talker.h"

#include "tests/pad/ps1/hardware.h"
#include "tests/pad/ps1/kernel.h"
#include "tests/pad/ps1/screen.h"

enum { VBLANK = 1, STANDARD_OUTPUT = 1, OTHER_FILE = 9, RED = 0x0000ff, BLUE = 0xff0000, FLOOD_TEXT = 0x110000 };

static void print(const char *text)
{
    CALL(TABLE_A, A_PUTS, text, 0, 0);
}

static void greet(void)
{
    CALL(TABLE_A, A_PRINTF, "printf of %s\n", "text", 0);
    print("puts A\n");
    CALL(TABLE_B, B_PUTS, "puts B\n", 0, 0);
    CALL(TABLE_A, A_WRITE, OTHER_FILE, "for another file", 16);
    CALL(TABLE_B, B_PUTC, '-', OTHER_FILE, 0);
    CALL(TABLE_A, A_WRITE, STANDARD_OUTPUT, "write A\nand no more", 8);
    if (CALL(TABLE_B, B_WRITE, STANDARD_OUTPUT, "write B\n", 8) == 8)
        CALL(TABLE_B, B_PUTCHAR, '!', 0, 0);
    CALL(TABLE_B, B_PUTC, '?', STANDARD_OUTPUT, 0);
    print("\n");
}

static void flood(void)
{
    char *text = RAM(FLOOD_TEXT);
    for (unsigned i = 0; i < TALKER_FLOOD_SIZE; i++)
        text[i] = (char)('a' + i % 26);
    CALL(TABLE_A, A_PRINTF, "%s", text, 0);
}

static void skip_instruction(void)
{
    KERNEL_WORD(KERNEL_WORD(KERNEL_WORD(PROCESS_POINTER)) + THREAD_PC) += 4;
}

/* Our kernel keeps only the registers that a function would. */
static void run_break(void)
{
    __asm__ volatile("la $8, 1f; sw $8, 0(%0); 1: break"
                     :
                     : "r"(RAM(TALKER_CULPRIT))
                     : "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15",
                       "memory");
}

static void store_misaligned(void)
{
    __asm__ volatile(".set noreorder; la $8, 1f; sw $8, 0(%0); b 2f; 1: sw $0, 1(%0); 2: .set reorder"
                     :
                     : "r"(RAM(TALKER_CULPRIT))
                     : "$8", "memory");
}

static void obey(uintptr_t order)
{
    screen_clear(order == TALKER_SHOT ? RED : BLUE);
    if (order == TALKER_SHOT) {
        print("[log] JCPADSHOT label=red frame=1 tick=1\r\nJCPADSHOT label=again frame=1\n");
    } else if (order == TALKER_HALF_LINE) {
        print("JCPADSHOT label=spl");
    } else if (order == TALKER_REST_OF_LINE) {
        print("it frame=2 tick=2\n");
    } else if (order == TALKER_FLOOD) {
        flood();
    } else if (order == TALKER_BREAK) {
        run_break();
    } else if (order == TALKER_MISALIGNED_STORE) {
        store_misaligned();
    } else if (order == TALKER_HANDLED_BREAK) {
        KERNEL_WORD(FUNCTIONS_OF_A + 4 * A_UNRESOLVED) = (uintptr_t)skip_instruction;
        run_break();
        print("handled\n");
    } else if (order == TALKER_EXIT) {
        CALL(TABLE_A, A_EXIT, 3, 0, 0);
    }
}

void program_main(void);

void program_main(void)
{
    KERNEL_WORD(TALKER_STACK) = (uintptr_t)__builtin_frame_address(0);
    greet();
    screen_start();
    for (;;) {
        INTERRUPTS = ~(uint32_t)VBLANK;
        while (!(INTERRUPTS & VBLANK))
            continue;
        uintptr_t order = KERNEL_WORD(TALKER_ORDER);
        KERNEL_WORD(TALKER_ORDER) = TALKER_WAIT;
        if (order == TALKER_RETURN)
            return;
        obey(order);
    }
}
