#include "engine/libretro/psx_kernel.h"

#include <stdio.h>
#include <string.h>

#define IN_DELAY_SLOT 0x80000000U
#define SIGNATURE 0x68637477U
/* What PCSX ReARMed's kernel gives a program as its return address. */
#define NO_RETURN_ADDRESS 0xf0001234U

/* The mailbox, by offset. Only the guest counts what is written, and only the host what is read. */
enum {
    BOX_SIGNATURE = 0x00,
    BOX_WRITTEN = 0x04,
    BOX_READ = 0x08,
    BOX_ENDING = 0x0c, /* the rtr_psx_call that ended the program */
    BOX_ARGUMENTS = 0x10,
    BOX_PC = 0x18,
    BOX_CAUSE = 0x1c,
    BOX_RA = 0x20,
    BOX_SIZE = 0x24,
};
enum { TEXT_SIZE = PSX_WATCH_SIZE_WITH_TEXT - PSX_WATCH_SIZE };

enum { VECTOR_WORDS = 4, FUNCTIONS_OF_A = 0x200, PROCESS_POINTER = 0x108, STANDARD_OUTPUT = 1 };
enum { THREAD_RA = 0x84, THREAD_PC = 0x88, THREAD_CAUSE = 0x98 };
enum { INTERRUPTS_ON = 1, VECTORS_IN_ROM = 1 << 22, ROM_VECTOR = 0x180, ROM_HANDLER_REACH = 0x400 };
enum { CAUSE_INTERRUPT = 0, CAUSE_SYSTEM_CALL = 8 };

static const uint32_t vectors[PSX_TABLE_COUNT] = {PSX_VECTOR_A, PSX_VECTOR_B};

static const struct {
    unsigned table;
    uint32_t function;
    rtr_psx_call call;
} calls[] = {
    {PSX_TABLE_A, 0x03, PSX_CALL_WRITE},
    {PSX_TABLE_A, 0x06, PSX_CALL_EXIT},
    {PSX_TABLE_A, 0x09, PSX_CALL_PUTC},
    {PSX_TABLE_A, 0x3a, PSX_CALL_EXIT},
    {PSX_TABLE_A, 0x3c, PSX_CALL_PUTCHAR},
    {PSX_TABLE_A, 0x3e, PSX_CALL_PUTS},
    {PSX_TABLE_A, 0x3f, PSX_CALL_PRINTF},
    {PSX_TABLE_A, PSX_FUNCTION_UNRESOLVED_EXCEPTION, PSX_CALL_UNRESOLVED_EXCEPTION},
    {PSX_TABLE_A, PSX_FUNCTION_BOOT_FAILURE, PSX_CALL_BOOT_FAILURE},
    {PSX_TABLE_B, 0x3d, PSX_CALL_PUTCHAR},
    {PSX_TABLE_B, 0x35, PSX_CALL_WRITE},
    {PSX_TABLE_B, 0x38, PSX_CALL_EXIT},
    {PSX_TABLE_B, 0x3b, PSX_CALL_PUTC},
    {PSX_TABLE_B, 0x3f, PSX_CALL_PUTS},
};

rtr_psx_call rtr_psx_call_of(unsigned table, uint32_t function)
{
    for (size_t i = 0; i < RTR_COUNT(calls); i++)
        if (calls[i].table == table && calls[i].function == function)
            return calls[i].call;
    return PSX_CALL_OTHER;
}

/* It waits while the buffer is full. Interrupts are held off, as their handlers may print too. */
static uint32_t write_putchar(psx_code *code, uint32_t box)
{
    uint32_t start = code->next;
    mips_cop0(code, COP0_READ, R_T4, COP0_STATUS);
    mips_immediate(code, OP_ADDIU, R_T5, R_ZERO, ~(uint32_t)INTERRUPTS_ON);
    mips_registers(code, FN_AND, R_T5, R_T5, R_T4);
    mips_cop0(code, COP0_WRITE, R_T5, COP0_STATUS);
    mips_set_small(code, R_T0, box);
    uint32_t wait = code->next;
    mips_immediate(code, OP_LW, R_T3, R_T0, BOX_READ);
    mips_immediate(code, OP_LW, R_T2, R_T0, BOX_WRITTEN);
    mips_move(code, R_V0, R_A0);
    mips_registers(code, FN_SUBU, R_T3, R_T2, R_T3);
    mips_immediate(code, OP_SLTIU, R_T3, R_T3, TEXT_SIZE);
    mips_branch(code, OP_BEQ, R_T3, R_ZERO, wait);
    mips_immediate(code, OP_ANDI, R_T3, R_T2, TEXT_SIZE - 1);
    mips_registers(code, FN_ADDU, R_T3, R_T3, R_T0);
    mips_immediate(code, OP_SB, R_A0, R_T3, PSX_WATCH_SIZE);
    mips_immediate(code, OP_ADDIU, R_T2, R_T2, 1);
    mips_immediate(code, OP_SW, R_T2, R_T0, BOX_WRITTEN);
    mips_cop0(code, COP0_WRITE, R_T4, COP0_STATUS);
    mips_jump_to_register(code, R_RA);
    mips_nop(code);
    return start;
}

/* A kernel's printf prints through putchar, and needs no routine. */
static void write_buffered_printers(psx_code *code, uint32_t box, uint32_t *routines)
{
    uint32_t put = write_putchar(code, box);
    routines[PSX_CALL_PUTCHAR] = put;
    routines[PSX_CALL_PUTC] = put;

    uint32_t done = code->next;
    mips_jump_to_register(code, R_T7);
    mips_move(code, R_V0, R_V1);

    routines[PSX_CALL_WRITE] = code->next;
    mips_move(code, R_T7, R_RA);
    uint32_t next_byte = code->next;
    mips_branch(code, OP_BLEZ, R_A2, R_ZERO, done);
    mips_immediate(code, OP_ADDIU, R_A2, R_A2, UINT32_MAX);
    mips_immediate(code, OP_LBU, R_A0, R_A1, 0);
    mips_set_small(code, R_RA, next_byte);
    mips_jump(code, OP_J, put);
    mips_immediate(code, OP_ADDIU, R_A1, R_A1, 1);

    routines[PSX_CALL_PUTS] = code->next;
    mips_move(code, R_T7, R_RA);
    mips_move(code, R_A1, R_A0);
    uint32_t next_character = code->next;
    mips_immediate(code, OP_LBU, R_A0, R_A1, 0);
    mips_set_small(code, R_RA, next_character);
    mips_branch(code, OP_BNE, R_A0, R_ZERO, put);
    mips_immediate(code, OP_ADDIU, R_A1, R_A1, 1);
    mips_jump(code, OP_J, done);
    mips_nop(code);
}

static void write_copy(psx_code *code, uint32_t from_thread, uint32_t to_box)
{
    mips_immediate(code, OP_LW, R_T4, R_T3, from_thread);
    mips_nop(code);
    mips_immediate(code, OP_SW, R_T4, R_T0, to_box);
}

/* Notes the first ending, whose rtr_psx_call is in t2, and goes on to the code at t5. */
static uint32_t write_ending(psx_code *code, uint32_t box)
{
    uint32_t done = code->next;
    mips_jump_to_register(code, R_T5);
    mips_nop(code);
    uint32_t start = code->next;
    mips_set_small(code, R_T0, box);
    mips_immediate(code, OP_LW, R_T4, R_T0, BOX_ENDING);
    mips_immediate(code, OP_LW, R_T3, R_ZERO, PROCESS_POINTER);
    mips_branch(code, OP_BNE, R_T4, R_ZERO, done);
    mips_nop(code);
    mips_immediate(code, OP_LW, R_T3, R_T3, 0);
    mips_immediate(code, OP_SW, R_A0, R_T0, BOX_ARGUMENTS);
    mips_immediate(code, OP_SW, R_A1, R_T0, BOX_ARGUMENTS + PSX_WORD);
    write_copy(code, THREAD_PC, BOX_PC);
    write_copy(code, THREAD_CAUSE, BOX_CAUSE);
    write_copy(code, THREAD_RA, BOX_RA);
    mips_jump_to_register(code, R_T5);
    mips_immediate(code, OP_SW, R_T2, R_T0, BOX_ENDING);
    return start;
}

/* Other files are the kernel's business. */
static uint32_t write_file_test(psx_code *code, uint32_t file_register, uint32_t printer, uint32_t kernel)
{
    uint32_t start = code->next;
    mips_set_small(code, R_T0, STANDARD_OUTPUT);
    mips_branch(code, OP_BNE, file_register, R_T0, kernel);
    mips_move(code, R_V1, R_A2);
    mips_jump(code, OP_J, printer);
    mips_move(code, R_V0, R_A2);
    return start;
}

/* A program that has put its own function into the kernel's table handles its exceptions itself. */
static uint32_t write_handler_test(psx_code *code, uint32_t ending, uint32_t kernel)
{
    uint32_t start = code->next;
    uint32_t entry = FUNCTIONS_OF_A + PSX_FUNCTION_UNRESOLVED_EXCEPTION * PSX_WORD;
    mips_immediate(code, OP_LW, R_T3, R_ZERO, entry);
    mips_set(code, R_T0, psx_peek(code->memory, entry));
    mips_branch(code, OP_BNE, R_T3, R_T0, kernel);
    mips_nop(code);
    mips_jump(code, OP_J, ending);
    mips_nop(code);
    return start;
}

/* A vector's own code moves as it is: it has no relative branch. */
static void hook_vector(psx_code *code, unsigned table, uint32_t *routines)
{
    uint32_t kernel = code->next;
    for (uint32_t i = 0; i < VECTOR_WORDS; i++)
        mips_word(code, psx_peek(code->memory, vectors[table] + i * PSX_WORD));
    routines[PSX_CALL_WRITE] = write_file_test(code, R_A0, routines[PSX_CALL_WRITE], kernel);
    routines[PSX_CALL_PUTC] = write_file_test(code, R_A1, routines[PSX_CALL_PUTC], kernel);
    if (table == PSX_TABLE_A)
        routines[PSX_CALL_UNRESOLVED_EXCEPTION] = write_handler_test(code, routines[PSX_CALL_EXIT], kernel);

    psx_code vector = {code->memory, vectors[table]};
    mips_jump(&vector, OP_J, code->next);
    mips_set_small(&vector, R_T5, kernel);
    for (size_t i = 0; i < RTR_COUNT(calls); i++) {
        if (calls[i].table != table || !routines[calls[i].call])
            continue;
        mips_set_small(code, R_T0, calls[i].function);
        mips_branch(code, OP_BEQ, R_T1, R_T0, routines[calls[i].call]);
        mips_set_small(code, R_T2, calls[i].call);
    }
    mips_jump(code, OP_J, kernel);
    mips_nop(code);
}

psx_code rtr_psx_watch_install(const rtr_psx_watch *watch)
{
    uint32_t box = watch->place;
    memset(watch->ram + box, 0, BOX_SIZE);
    psx_poke(watch->ram, box + BOX_SIGNATURE, SIGNATURE);
    psx_code code = {watch->ram, box + BOX_SIZE};
    uint32_t shared[PSX_CALL_COUNT] = {0};
    shared[PSX_CALL_EXIT] = write_ending(&code, box);
    shared[PSX_CALL_BOOT_FAILURE] = shared[PSX_CALL_EXIT];
    if (!watch->printers[PSX_TABLE_A])
        write_buffered_printers(&code, box, shared);
    for (unsigned table = 0; table < PSX_TABLE_COUNT; table++) {
        uint32_t routines[PSX_CALL_COUNT];
        memcpy(routines, shared, sizeof routines);
        for (unsigned call = PSX_CALL_PUTCHAR; watch->printers[table] && call <= PSX_CALL_PRINTF; call++)
            routines[call] = watch->printers[table];
        hook_vector(&code, table, routines);
    }
    return code;
}

static uint32_t read_box(const rtr_psx_watch *watch, uint32_t field)
{
    return psx_peek(watch->ram, watch->place + field);
}

bool rtr_psx_watch_is_installed(const rtr_psx_watch *watch)
{
    return watch->ram && read_box(watch, BOX_SIGNATURE) == SIGNATURE;
}

void rtr_psx_watch_take_text(const rtr_psx_watch *watch, rtr_buffer *text)
{
    uint32_t written = read_box(watch, BOX_WRITTEN);
    uint32_t waiting = RTR_MIN(written - read_box(watch, BOX_READ), TEXT_SIZE);
    const uint8_t *buffer = watch->ram + watch->place + PSX_WATCH_SIZE;
    for (uint32_t count = written - waiting; count != written; count++)
        rtr_buffer_put_byte(text, buffer[count % TEXT_SIZE]);
    psx_poke(watch->ram, watch->place + BOX_READ, written);
}

static unsigned code_of(uint32_t cause)
{
    return cause >> 2 & 0x1f;
}

static void stop_at_exception(rtr_machine *machine, uint32_t cause, uint32_t epc, const char *more)
{
    static const char *const names[] = {
        [4] = "address error on a load or fetch",
        [5] = "address error on a store",
        [6] = "bus error on a fetch",
        [7] = "bus error on a load or store",
        [9] = "break",
        [10] = "reserved instruction",
        [11] = "coprocessor unusable",
        [12] = "arithmetic overflow",
    };
    unsigned code = code_of(cause);
    const char *name = code < RTR_COUNT(names) && names[code] ? names[code] : "of an unknown kind";
    /* For an instruction in a delay slot, the CPU names the branch. */
    uint32_t pc = cause & IN_DELAY_SLOT ? epc + PSX_WORD : epc;
    machine->status = RTR_MACHINE_FAULTED;
    snprintf(machine->stop_reason, sizeof machine->stop_reason, "unhandled exception: %s (pc 0x%08x, cause %u%s)", name,
             pc, code, more);
}

void rtr_psx_watch_check_ending(const rtr_psx_watch *watch, rtr_machine *machine)
{
    uint32_t ending = read_box(watch, BOX_ENDING);
    uint32_t pc = read_box(watch, BOX_PC);
    uint32_t first = read_box(watch, BOX_ARGUMENTS);
    uint32_t second = read_box(watch, BOX_ARGUMENTS + PSX_WORD);
    char *reason = machine->stop_reason;
    bool is_exception = ending == PSX_CALL_UNRESOLVED_EXCEPTION;
    bool is_boot_failure = ending == PSX_CALL_BOOT_FAILURE;
    if ((is_exception && pc == NO_RETURN_ADDRESS) || (is_boot_failure && second == PSX_BOOT_PROGRAM_RETURNED)) {
        machine->status = RTR_MACHINE_EXITED;
        snprintf(reason, sizeof machine->stop_reason, "the program returned");
    } else if (ending == PSX_CALL_EXIT) {
        machine->status = RTR_MACHINE_EXITED;
        snprintf(reason, sizeof machine->stop_reason, "the program exited with status %d", (int32_t)first);
    } else if (is_boot_failure) {
        machine->status = RTR_MACHINE_FAULTED;
        snprintf(reason, sizeof machine->stop_reason,
                 "the BIOS cannot read the disc, or load the program that its SYSTEM.CNF names (error 0x%x)", second);
    } else if (is_exception) {
        char more[sizeof ", ra 0x80000000"];
        snprintf(more, sizeof more, ", ra 0x%08x", read_box(watch, BOX_RA));
        stop_at_exception(machine, read_box(watch, BOX_CAUSE), pc, more);
    }
}

/* Sony's function for an unresolved exception calls itself for ever. */
void rtr_psx_check_cpu(const rtr_psx_cpu *cpu, rtr_machine *machine)
{
    uint32_t status = cpu->cop0[COP0_STATUS];
    uint32_t cause = cpu->cop0[COP0_CAUSE];
    if (code_of(cause) == CAUSE_INTERRUPT || code_of(cause) == CAUSE_SYSTEM_CALL || status & INTERRUPTS_ON)
        return;
    bool has_no_handler = status & VECTORS_IN_ROM && !cpu->rom_handles_exceptions;
    bool kernel_hangs = !(status & VECTORS_IN_ROM) && cpu->general[R_T1] == PSX_FUNCTION_UNRESOLVED_EXCEPTION;
    if (has_no_handler || kernel_hangs)
        stop_at_exception(machine, cause, cpu->cop0[COP0_EPC], "");
}

bool rtr_psx_rom_handles_exceptions(const uint8_t *rom)
{
    for (size_t at = ROM_VECTOR; at < ROM_VECTOR + ROM_HANDLER_REACH; at += PSX_WORD)
        if (rtr_load_le(rom + at, PSX_WORD) == PSX_RETURN_FROM_EXCEPTION)
            return true;
    return false;
}
