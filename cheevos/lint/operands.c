/* Addresses, sizes, pointers and recalls that are wrong whatever memory holds. */
#include "cheevos/lint/rules.h"

#include <string.h>

/* The PlayStation's BIOS keeps its first 64 KiB (Nocash's psx-spx, "Kernel Memory Map"). */
enum { PS1_KERNEL_SIZE = 0x10000 };

uint32_t rtr_operand_largest(const rtr_operand *operand)
{
    if (operand->size <= RTR_SIZE_BIT7)
        return 1;
    if (operand->size < RTR_SIZE_8)
        return 0xf;
    if (operand->size == RTR_SIZE_BIT_COUNT)
        return 8;
    uint32_t all_bits = rtr_size_is_float(operand->size) ? UINT32_MAX : rtr_size_inversion(operand->size);
    /* Nothing keeps a digit of BCD under 10. */
    return operand->kind == RTR_OPERAND_BCD ? rtr_decode_bcd(all_bits) : all_bits;
}

static void check_address(rtr_linter *linter, const rtr_condition *condition, uint32_t address)
{
    const rtr_console_map *console = linter->console;
    uint64_t end = rtr_console_memory_end(console);
    for (const rtr_area *area = console->areas; area < console->areas + console->area_count; area++) {
        if (area->kind == RTR_AREA_MIRROR && address >= area->address && address < rtr_area_end(area))
            rtr_lint_flag(linter, RTR_RULE_UNSAFE_ADDRESS, condition,
                          "0x%04x is a mirror, which not every emulator shows; read 0x%04x", address,
                          area->source + (address - area->address));
    }
    if (end && address >= end)
        rtr_lint_flag(linter, RTR_RULE_NO_SUCH_ADDRESS, condition, "0x%04x is past the %s's last address, 0x%04x",
                      address, console->title, (uint32_t)(end - 1));
    if (strcmp(console->name, "ps1") == 0 && address < PS1_KERNEL_SIZE)
        rtr_lint_flag(linter, RTR_RULE_UNSAFE_ADDRESS, condition,
                      "0x%04x belongs to the BIOS, and holds something else where the BIOS is emulated", address);
}

static void check_addresses(rtr_linter *linter, const rtr_condition *condition)
{
    bool left_reads = rtr_operand_reads(&condition->left);
    bool repeats = left_reads && condition->left.value == condition->right.value;
    if (left_reads)
        check_address(linter, condition, condition->left.value);
    if (rtr_operand_reads(&condition->right) && !repeats)
        check_address(linter, condition, condition->right.value);
}

static void check_sizes(rtr_linter *linter, const rtr_condition *condition)
{
    if (!rtr_operator_compares(condition->op) || !rtr_operand_reads(&condition->left) ||
        !rtr_operand_reads(&condition->right))
        return;
    uint32_t left = rtr_operand_largest(&condition->left);
    uint32_t right = rtr_operand_largest(&condition->right);
    if (left != right)
        rtr_lint_flag(linter, RTR_RULE_MIXED_SIZES, condition,
                      "its sides are read in different sizes: one goes up to %u, and the other to %u", left, right);
}

static bool recalls(const rtr_condition *condition)
{
    return condition->left.kind == RTR_OPERAND_RECALL || condition->right.kind == RTR_OPERAND_RECALL;
}

static bool uses_float(const rtr_condition *condition, bool remembers_float)
{
    if (recalls(condition) && remembers_float)
        return true;
    return rtr_operand_is_float(&condition->left) || rtr_operand_is_float(&condition->right);
}

static void check_pointer(rtr_linter *linter, const rtr_condition *pointer, bool remembers_float)
{
    rtr_operand_kind kind = pointer->left.kind;
    /* Such a number times a size is an index into a table. */
    bool is_recoded = (kind == RTR_OPERAND_BCD || kind == RTR_OPERAND_INVERTED) && pointer->op != RTR_OP_MULTIPLY;
    if (kind == RTR_OPERAND_DELTA || kind == RTR_OPERAND_PRIOR)
        rtr_lint_flag(linter, RTR_RULE_POINTER, pointer,
                      "it follows an old pointer into present memory; put the delta or prior on what it points to");
    else if (uses_float(pointer, remembers_float))
        rtr_lint_flag(linter, RTR_RULE_POINTER, pointer, "it makes an address out of a float");
    else if (is_recoded)
        rtr_lint_flag(linter, RTR_RULE_POINTER, pointer, "it makes an address out of %s value",
                      kind == RTR_OPERAND_BCD ? "a BCD" : "an inverted");
}

static void check_reads(rtr_linter *linter, rtr_group group)
{
    bool has_sum = false;
    bool remembers_float = false;
    for (const rtr_condition *each = group.first; each != group.end; each++) {
        bool is_offset = each != group.first && each[-1].flag == RTR_FLAG_ADD_ADDRESS;
        if (linter->console && !is_offset)
            check_addresses(linter, each);
        if (!is_offset && !has_sum)
            check_sizes(linter, each);
        if (each->flag == RTR_FLAG_ADD_ADDRESS)
            check_pointer(linter, each, remembers_float);
        else
            has_sum = rtr_flag_adds(each->flag);
        if (each->flag == RTR_FLAG_REMEMBER)
            remembers_float = uses_float(each, remembers_float);
    }
}

/* PauseIf chains run first. So they recall only each other, and any other chain can recall them. */
static void check_recalls(rtr_linter *linter, rtr_group group)
{
    bool any_remembers = false;
    bool any_pause_remembers = false;
    for (const rtr_condition *each = group.first; each != group.end; each++) {
        any_remembers |= each->flag == RTR_FLAG_REMEMBER;
        any_pause_remembers |= each->flag == RTR_FLAG_REMEMBER && each->phase == RTR_PHASE_PAUSE;
    }
    bool remembered = false;
    bool pause_remembered = false;
    for (const rtr_condition *each = group.first; each != group.end; each++) {
        bool pauses = each->phase == RTR_PHASE_PAUSE;
        bool has_value = pauses ? pause_remembered : remembered || any_pause_remembers;
        const char *cause = any_remembers ? "its Remember comes later" : "its group has no Remember";
        if (remembered)
            cause = "a PauseIf's chain runs before the Remember that is outside it";
        if (recalls(each) && !has_value)
            rtr_lint_flag(linter, RTR_RULE_NOTHING_REMEMBERED, each, "{recall} has no value here: %s", cause);
        remembered |= each->flag == RTR_FLAG_REMEMBER;
        pause_remembered |= each->flag == RTR_FLAG_REMEMBER && pauses;
    }
}

void rtr_lint_operands(rtr_linter *linter, rtr_group group)
{
    check_reads(linter, group);
    check_recalls(linter, group);
}
