/* Reading callers from the stack. A word counts as a return address only if a call comes just before where it leads.
 * The encodings are from the MIPS32 and ARM7TDMI manuals, and Pan Docs. */
#include "replay/debug/source.h"

enum { LONGEST_FUNCTION = 64 << 10, MOST_SCANNED = 4096 }; /* bytes */

typedef struct unwinder {
    rtr_machine *machine;
    rtr_source_map source;
    rtr_backtrace *backtrace;
} unwinder;

typedef struct call_site {
    uint32_t pc;
    bool has_target;
    uint32_t target;
} call_site;

/* Little-endian, and 0 where there is no memory. */
static uint32_t read_at(const unwinder *stack, uint32_t address, size_t size)
{
    uint8_t bytes[sizeof(uint32_t)] = {0};
    stack->machine->debugger->read_memory(stack->machine, address, bytes, size);
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static const rtr_level *last_level(const unwinder *stack)
{
    return &stack->backtrace->levels[stack->backtrace->count - 1];
}

static bool is_full(const unwinder *stack)
{
    return stack->backtrace->count == RTR_MOST_LEVELS;
}

static void add_level(unwinder *stack, uint32_t pc)
{
    stack->backtrace->levels[stack->backtrace->count++] =
        (rtr_level){.pc = pc, .rom_offset = rtr_rom_offset_of(stack->machine, pc), .is_inferred = true};
}

static uint32_t extend_sign(uint32_t value, unsigned bits)
{
    uint32_t sign = 1U << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* The 6502 and SM83. Their stacks hold little but return addresses and saved registers. */

static bool is_8_bit_call(const unwinder *stack, uint32_t pushed, uint32_t *pc)
{
    enum { JSR = 0x20, CALL = 0xcd, CALL_IF = 0xc4, CONDITION = 0x18 };
    bool is_6502 = stack->machine->debugger->cpu == RTR_CPU_6502;
    *pc = (uint16_t)(pushed - (is_6502 ? 2 : 3));
    uint32_t opcode = read_at(stack, *pc, 1);
    return is_6502 ? opcode == JSR : opcode == CALL || (opcode & ~(uint32_t)CONDITION) == CALL_IF;
}

static void scan_8_bit(unwinder *stack, uint32_t from, uint32_t end, uint32_t stride)
{
    for (uint32_t at = from; at + 2 <= end && !is_full(stack);) {
        uint32_t pc;
        bool is_call = is_8_bit_call(stack, read_at(stack, at, 2), &pc);
        if (is_call)
            add_level(stack, pc);
        at += is_call ? 2 : stride;
    }
}

/* Nothing says where a Game Boy's stack ends, but it is short, and seldom crosses a page. */
static void scan_sm83(unwinder *stack, uint32_t sp)
{
    enum { PAGE = 0x100, LONGEST = 64 };
    scan_8_bit(stack, sp, RTR_MIN((sp + PAGE - 1) / PAGE * PAGE, sp + LONGEST), 2);
}

/* ARM. */

static bool find_arm_call(const unwinder *stack, uint32_t link, call_site *site)
{
    const uint32_t thumb_bl_bits = 0xf800f800, thumb_bl = 0xf800f000;
    const uint32_t bl_bits = 0x0f000000, bl = 0x0b000000, mov_lr_pc = 0xe1a0e00f;
    uint32_t pc = (link & ~1U) - 4;
    uint32_t word = read_at(stack, pc, 4);
    *site = (call_site){.pc = pc, .has_target = true};
    if (link & 1) {
        site->target = pc + 4 + (extend_sign(word, 11) << 12) + ((word >> 16 & 0x7ff) << 1);
        return (word & thumb_bl_bits) == thumb_bl;
    }
    site->has_target = (word & bl_bits) == bl;
    site->target = pc + 8 + (extend_sign(word, 24) << 2);
    return link % 4 == 0 && (site->has_target || read_at(stack, pc - 4, 4) == mov_lr_pc);
}

/* Thumb code calls through a pointer, or far away, by way of a BX. */
static bool is_veneer(const unwinder *stack, uint32_t address)
{
    enum { BX_BITS = 0xff87, BX = 0x4700 };
    return (read_at(stack, address, 2) & BX_BITS) == BX;
}

/* A call that the last level's own function has made, and returned from, leaves its address behind too. */
static bool may_lead_to_last_level(const unwinder *stack, const call_site *site)
{
    uint32_t pc = last_level(stack)->pc;
    bool is_direct = site->has_target && !is_veneer(stack, site->target);
    uint32_t start;
    uint32_t caller_start;
    if (site->pc == pc)
        return false;
    if (!rtr_level_function_start(stack->source, last_level(stack), &start))
        return !is_direct || (pc - site->target < LONGEST_FUNCTION && site->pc - site->target > pc - site->target);
    if (is_direct)
        return site->target == start;
    rtr_level caller = {.pc = site->pc, .rom_offset = RTR_NOT_IN_ROM};
    return rtr_level_function_start(stack->source, &caller, &caller_start) && caller_start != start;
}

static void try_arm_link(unwinder *stack, uint32_t link)
{
    call_site site;
    if (link && find_arm_call(stack, link, &site) && may_lead_to_last_level(stack, &site))
        add_level(stack, site.pc);
}

static void scan_arm(unwinder *stack, uint32_t sp, uint32_t link)
{
    enum { GBA_STACK_END = 0x03007f00 }; /* where the BIOS starts it */
    uint32_t end = sp + MOST_SCANNED;
    if (sp <= GBA_STACK_END)
        end = RTR_MIN(end, (uint32_t)GBA_STACK_END);
    try_arm_link(stack, link);
    for (uint32_t at = sp; at < end && !is_full(stack); at += 4)
        try_arm_link(stack, read_at(stack, at, 4));
}

/* MIPS. A function's prologue says how large its frame is, and where the return address is kept. */

typedef struct mips_frame {
    uint32_t size;
    bool saves_link;
    uint32_t link_offset;
} mips_frame;

static bool find_mips_call(const unwinder *stack, uint32_t link, call_site *site)
{
    const uint32_t jalr_bits = 0xfc00003f, jalr = 9, bal_bits = 0xfc100000, bal = 0x04100000, jal = 3;
    uint32_t word = read_at(stack, link - 8, 4);
    *site = (call_site){link - 8, word >> 26 == jal, (link & 0xf0000000) | (word & 0x03ffffff) << 2};
    return link % 4 == 0 && (site->has_target || (word & jalr_bits) == jalr || (word & bal_bits) == bal);
}

/* Goes back from the last level to the function's start, if that is known, or to the nearest prologue. */
static mips_frame find_mips_frame(const unwinder *stack, uint32_t link)
{
    const uint32_t addiu_sp = 0x27bd, sw_ra = 0xafbf, jr_ra = 0x03e00008, negative = 0x8000;
    uint32_t pc = last_level(stack)->pc;
    uint32_t start = pc - LONGEST_FUNCTION;
    call_site site;
    bool knows_start = rtr_level_function_start(stack->source, last_level(stack), &start);
    if (!knows_start && link && find_mips_call(stack, link, &site) && site.has_target &&
        pc - site.target < LONGEST_FUNCTION) {
        start = site.target;
        knows_start = true;
    }
    mips_frame frame = {0};
    for (uint32_t back = 4; back <= pc - start && !frame.size; back += 4) {
        uint32_t word = read_at(stack, pc - back, 4);
        if (word >> 16 == sw_ra)
            frame = (mips_frame){.saves_link = true, .link_offset = extend_sign(word, 16)};
        else if (word >> 16 == addiu_sp && word & negative)
            frame.size = -extend_sign(word, 16);
        else if (word == jr_ra && link && !knows_start && back > 4)
            return (mips_frame){0};
    }
    return frame;
}

static void unwind_mips(unwinder *stack, uint32_t sp, uint32_t link)
{
    for (; !is_full(stack); link = 0) {
        /* After a jump to nowhere, only the link register knows from where. */
        uint8_t code;
        bool is_code = stack->machine->debugger->read_memory(stack->machine, last_level(stack)->pc, &code, 1);
        mips_frame frame = is_code ? find_mips_frame(stack, link) : (mips_frame){0};
        if (frame.saves_link)
            link = read_at(stack, sp + frame.link_offset, 4);
        call_site site;
        if (!link || !find_mips_call(stack, link, &site))
            return;
        add_level(stack, site.pc);
        sp += frame.size;
    }
}

void rtr_unwind(rtr_machine *machine, rtr_source_map source, uint32_t sp, uint32_t link, rtr_backtrace *backtrace)
{
    enum { M6502_STACK_END = 0x200 };
    unwinder stack = {machine, source, backtrace};
    if (is_full(&stack))
        return;
    switch (machine->debugger->cpu) {
    case RTR_CPU_6502:
        scan_8_bit(&stack, sp + 1, M6502_STACK_END, 1);
        break;
    case RTR_CPU_SM83:
        scan_sm83(&stack, sp);
        break;
    case RTR_CPU_ARM:
        scan_arm(&stack, sp, link);
        break;
    case RTR_CPU_MIPS:
        unwind_mips(&stack, sp, link);
        break;
    }
}
