#include "engine/libretro/psx_openbios.h"

#include "engine/libretro/psx_content.h"

#include <string.h>

#define SIGNATURE "OpenBIOS"
#define SHELL 0x80030000U
#define WAITING 0x74696177U

enum { SIGNATURE_AT = 0x78, JUMP_REACH = 8, ROM_BANK = 1 << 16, WAIT_SIZE = 64 };
/* No kernel uses 0xc000 to 0xdf7f. The flag is WAITING until the host puts there the address at which to go on. */
enum { FLAG = 0xd3fc, PLACE = 0xd400, USER_RAM = 0x10000 };

bool rtr_openbios_is(const uint8_t *rom)
{
    return memcmp(rom + SIGNATURE_AT, SIGNATURE, strlen(SIGNATURE)) == 0;
}

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    return (uint32_t)rtr_load_le(bytes + offset, PSX_WORD);
}

static uint32_t op_of(uint32_t word)
{
    return word >> 26;
}

static uint32_t register_at(uint32_t word, unsigned shift)
{
    return word >> shift & (R_COUNT - 1);
}

/* Whether the instruction sets a register to the shell's address, and the next use of it is to jump there. */
static bool prepares_jump_to_shell(const uint8_t *rom, size_t offset)
{
    uint32_t first = word_at(rom, offset);
    if (op_of(first) != OP_LUI || (first & UINT16_MAX) != SHELL >> 16)
        return false;
    uint32_t address = register_at(first, 16);
    for (size_t i = 1; i <= JUMP_REACH; i++) {
        uint32_t word = word_at(rom, offset + i * PSX_WORD);
        uint32_t function = word & 0x3f;
        if (op_of(word) == OP_SPECIAL && (function == FN_JR || function == FN_JALR))
            return register_at(word, 21) == address;
        if (register_at(word, 21) == address || register_at(word, 16) == address)
            return false;
    }
    return false;
}

static bool is_blank(const uint8_t *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void write_wait(psx_code *code)
{
    mips_set_small(code, R_T0, FLAG);
    mips_set(code, R_T1, WAITING);
    mips_immediate(code, OP_SW, R_T1, R_T0, 0);
    uint32_t wait = code->next;
    mips_immediate(code, OP_LW, R_T2, R_T0, 0);
    mips_nop(code);
    mips_branch(code, OP_BEQ, R_T2, R_T1, wait);
    mips_nop(code);
    mips_jump_to_register(code, R_T2);
    mips_nop(code);
}

bool rtr_openbios_patch(uint8_t *rom)
{
    /* A blank stretch of a font or a sound is never as long as this. */
    uint32_t room = ROM_BANK;
    while (room < PSX_ROM_SIZE && !is_blank(rom + room - ROM_BANK / 4, ROM_BANK / 4 + WAIT_SIZE))
        room += ROM_BANK;
    uint32_t jump = 0;
    while (jump < ROM_BANK && !prepares_jump_to_shell(rom, jump))
        jump += PSX_WORD;
    if (room == PSX_ROM_SIZE || jump == ROM_BANK)
        return false;
    write_wait(&(psx_code){rom, room});
    mips_immediate(&(psx_code){rom, jump}, OP_LUI, register_at(word_at(rom, jump), 16), R_ZERO, (PSX_ROM + room) >> 16);
    return true;
}

rtr_psx_watch rtr_openbios_watch(uint8_t *ram)
{
    return (rtr_psx_watch){.ram = ram, .place = PLACE};
}

/* The cache still holds the kernel's own vectors. */
static void write_flush(psx_code *code, uint32_t jump)
{
    mips_jump(code, jump, PSX_VECTOR_A);
    mips_set_small(code, R_T1, PSX_FUNCTION_FLUSH_CACHE);
}

/* As the kernel's Exec does. A program that returns has exited. */
static void write_exe_start(psx_code *code, const uint8_t *header)
{
    uint32_t stack = word_at(header, RTR_PSX_EXE_STACK) + word_at(header, RTR_PSX_EXE_STACK_OFFSET);
    write_flush(code, OP_JAL);
    mips_set(code, R_GP, word_at(header, RTR_PSX_EXE_GP));
    mips_set(code, R_SP, word_at(header, RTR_PSX_EXE_STACK) ? stack : RTR_PSX_USUAL_STACK);
    mips_move(code, R_FP, R_SP);
    mips_set(code, R_T0, word_at(header, RTR_PSX_EXE_PC));
    mips_move(code, R_A0, R_ZERO);
    mips_registers(code, FN_JALR, R_RA, R_T0, R_ZERO);
    mips_move(code, R_A1, R_ZERO);
    mips_set_small(code, R_A1, PSX_BOOT_PROGRAM_RETURNED);
    mips_jump(code, OP_J, PSX_VECTOR_A);
    mips_set_small(code, R_T1, PSX_FUNCTION_BOOT_FAILURE);
}

/* The BIOS clears RAM for a disc's program too, which covers what the header asks to have cleared. */
static void load_exe(uint8_t *ram, const rtr_buffer *exe)
{
    memset(ram + USER_RAM, 0, PSX_RAM_SIZE - USER_RAM);
    size_t address = word_at(exe->data, RTR_PSX_EXE_ADDRESS);
    for (size_t i = RTR_PSX_EXE_HEADER_SIZE; i < exe->size; i++)
        ram[address++ % PSX_RAM_SIZE] = exe->data[i];
}

void rtr_openbios_serve(const rtr_psx_watch *watch, const rtr_buffer *exe)
{
    if (psx_peek(watch->ram, FLAG) != WAITING)
        return;
    psx_code code = rtr_psx_watch_install(watch);
    psx_poke(watch->ram, FLAG, PSX_UNCACHED + code.next);
    if (!exe->size) {
        /* It returns to the BIOS, as the shell would have. */
        write_flush(&code, OP_J);
        return;
    }
    write_exe_start(&code, exe->data);
    load_exe(watch->ram, exe);
}
