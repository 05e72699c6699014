/* From a guest's address to the host's.
 *
 * A load or store is first taken to reach "plain RAM": the cached mirror and, for a store, pages without code. One
 * check then serves all accesses through the same register. An access that fails the check has strayed. It is
 * translated again in a slower form, which reaches any memory through a table of windows. */
#include "engine/psp/cpu/effects.h"
#include "engine/psp/cpu/recompiler/translator.h"

enum { PAGE_SHIFT = 12 };

_Static_assert(1 << PAGE_SHIFT == RTR_DIRTY_PAGE, "a shift finds the page");
_Static_assert(offsetof(psp_memory, bytes) == 0, "an offset in the guest's memory is one in psp_memory");

#define IN_TABLE(table, index, shift) x64_indexed(HOST_MEMORY, index, shift, offsetof(psp_memory, table))

void psp_set_windows(psp_memory *memory, uint32_t base, uint32_t size, bool are_open)
{
    for (uint32_t start = base; start < base + size; start += 1 << PSP_WINDOW_SHIFT) {
        uint32_t offset = psp_memory_offset(start);
        for (uint64_t mirror = start; mirror <= UINT32_MAX; mirror += PSP_PHYSICAL_MASK + 1)
            memory->windows[mirror >> PSP_WINDOW_SHIFT] = are_open ? offset - (uint32_t)mirror : 0;
    }
}

static bool has_strayed(const psp_translator *translator, uint32_t pc)
{
    return translator->strays[(pc - PSP_RAM_BASE) / 4];
}

/* Cold code, which bails out if a word at the offset in RCX is code, and otherwise goes on where the hot code is now.
 */
static void check_words(const psp_translator *translator, uint32_t size, uint32_t bail_out)
{
    x64_code *cold = translator->cold;
    x64_between(cold, X64_LOAD, RAX, RCX);
    x64_shift(cold, X64_SHR, RAX, 2);
    for (uint32_t word = 0; word * 4 < size; word++) {
        size_t operation = offsetof(psp_memory, decoded[0].operation) + word * sizeof(psp_decoded);
        x64_unary(cold, X64_CMP8, x64_indexed(HOST_MEMORY, RAX, 3, (int64_t)operation));
        x64_byte(cold, 0);
        x64_jump(cold, X64_NOT_EQUAL, bail_out);
    }
    x64_jump(cold, X64_ALWAYS, translator->hot->at);
}

/* Sets RCX to the offset in the guest's memory. */
static void find_anywhere(psp_translator *translator, uint32_t word, uint32_t alignment)
{
    x64_code *hot = translator->hot;
    psp_access access = psp_access_of(word);
    uint32_t bail_out = psp_bail_out(translator, PSP_LEFT_TO_INTERPRET);
    x64_move(hot, x64_register(RCX), psp_general(RS(word)));
    if (access.offset)
        x64_with_constant(hot, X64_ADD, x64_register(RCX), (uint32_t)access.offset);
    if (alignment > 1) {
        x64_test(hot, x64_register(RCX), alignment - 1);
        x64_jump(hot, X64_NOT_EQUAL, bail_out);
    }
    x64_between(hot, X64_LOAD, RAX, RCX);
    x64_shift(hot, X64_SHR, RAX, PSP_WINDOW_SHIFT);
    x64_emit(hot, X64_LOAD, RAX, IN_TABLE(windows, RAX, 2));
    x64_between(hot, X64_TEST, RAX, RAX);
    x64_jump(hot, X64_EQUAL, bail_out);
    x64_between(hot, X64_ADD, RCX, RAX);
    if (!access.stores)
        return;
    x64_between(hot, X64_LOAD, RAX, RCX);
    x64_shift(hot, X64_SHR, RAX, PAGE_SHIFT);
    x64_unary(hot, X64_SET8, IN_TABLE(dirty, RAX, 0));
    x64_byte(hot, 1);
    x64_unary(hot, X64_CMP8, IN_TABLE(holds_code, RAX, 0));
    x64_byte(hot, 0);
    x64_jump(hot, X64_NOT_EQUAL, translator->cold->at);
    check_words(translator, access.size, bail_out);
}

void psp_emit_part_address(psp_translator *translator, uint32_t word)
{
    find_anywhere(translator, word, 1);
}

static psp_span span_of(psp_access access)
{
    return (psp_span){access.offset, access.offset + (int32_t)access.size};
}

static bool covers(psp_span outer, psp_span inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static bool suits_plain_ram(psp_access access)
{
    return access.size && !access.is_partial && access.offset % (int32_t)access.size == 0;
}

/* Accesses through one value of a register. */
typedef struct group {
    psp_span span;
    uint32_t alignment;
} group;

/* Only speed depends on how well this guesses what is to come. */
static group look_ahead(const psp_translator *translator, uint32_t first, bool stores_only)
{
    group found = {span_of(psp_access_of(first)), psp_access_of(first).size};
    uint32_t limit = translator->limit;
    for (uint32_t pc = translator->pc; pc < limit; pc += 4) {
        uint32_t word = psp_word_at(translator, pc);
        psp_access access = psp_access_of(word);
        if (RS(word) == RS(first) && suits_plain_ram(access) && (access.stores || !stores_only)) {
            psp_span wider = {RTR_MIN(found.span.low, access.offset), RTR_MAX(found.span.high, span_of(access).high)};
            if (has_strayed(translator, pc) || wider.high - wider.low > RTR_DIRTY_PAGE)
                break;
            found = (group){wider, RTR_MAX(found.alignment, access.size)};
        }
        if (psp_registers_written(word) >> RS(first) & 1)
            break;
        if (psp_is_jump(word))
            limit = RTR_MIN(limit, pc + 8);
    }
    return found;
}

/* RAM begins and ends on any alignment, so rounding the span outwards refuses no address that would do. */
static psp_span check_in_ram(x64_code *hot, unsigned base, group accesses, uint32_t bail_out)
{
    int32_t alignment = (int32_t)accesses.alignment;
    psp_span span = {accesses.span.low & -alignment, (accesses.span.high + alignment - 1) & -alignment};
    uint32_t last_start = PSP_RAM_SIZE - (uint32_t)(span.high - span.low);
    x64_emit(hot, X64_LEA, RAX, x64_at(base, span.low - PSP_RAM_BASE));
    if (span.high - span.low == alignment) {
        x64_test(hot, x64_register(RAX), ~last_start);
        x64_jump(hot, X64_NOT_EQUAL, bail_out);
    } else {
        /* The rotation makes a misaligned address a huge one. */
        x64_shift(hot, X64_ROR, RAX, (uint32_t)__builtin_ctz(accesses.alignment));
        x64_with_constant(hot, X64_CMP, x64_register(RAX), last_start / accesses.alignment);
        x64_jump(hot, X64_ABOVE, bail_out);
    }
    return span;
}

/* One aligned store is within one page. Anything else may go on into the next, so that is checked and marked too. */
static void check_writable(x64_code *hot, unsigned base, group stores, uint32_t bail_out)
{
    x64_emit(hot, X64_LEA, RAX, x64_at(base, stores.span.low - PSP_RAM_BASE));
    x64_shift(hot, X64_SHR, RAX, PAGE_SHIFT);
    if (stores.span.high - stores.span.low == (int32_t)stores.alignment) {
        x64_unary(hot, X64_CMP8, IN_TABLE(holds_code, RAX, 0));
        x64_byte(hot, 0);
        x64_jump(hot, X64_NOT_EQUAL, bail_out);
        x64_unary(hot, X64_SET8, IN_TABLE(dirty, RAX, 0));
    } else {
        x64_with_constant(hot, X64_HALF | X64_CMP, IN_TABLE(holds_code, RAX, 0), 0);
        x64_jump(hot, X64_NOT_EQUAL, bail_out);
        x64_unary(hot, X64_SET16, IN_TABLE(dirty, RAX, 0));
        x64_byte(hot, 1);
    }
    x64_byte(hot, 1);
}

static unsigned base_in_register(x64_code *hot, uint32_t word)
{
    x64_operand home = psp_general(RS(word));
    unsigned base = x64_is_register(home) ? home.base : RCX;
    x64_move(hot, x64_register(base), home);
    return base;
}

static bool is_checked(const psp_register_facts *facts, group accesses)
{
    return covers(facts->in_ram, accesses.span) && facts->alignment >= accesses.alignment;
}

static x64_operand find_in_ram(psp_translator *translator, uint32_t word)
{
    psp_access access = psp_access_of(word);
    group own = {span_of(access), access.size};
    psp_register_facts *facts = &translator->facts.r[RS(word)];
    unsigned base = base_in_register(translator->hot, word);
    bool is_in_ram = is_checked(facts, own);
    bool is_writable = !access.stores || covers(facts->writable, own.span);
    uint32_t bail_out = is_in_ram && is_writable ? 0 : psp_bail_out(translator, translator->pc);
    if (!is_in_ram) {
        group accesses = look_ahead(translator, word, false);
        facts->in_ram = check_in_ram(translator->hot, base, accesses, bail_out);
        facts->alignment = accesses.alignment;
    }
    if (!is_writable) {
        group stores = look_ahead(translator, word, true);
        if (!is_checked(facts, stores))
            stores = own;
        check_writable(translator->hot, base, stores, bail_out);
        facts->writable = stores.span;
    }
    return x64_indexed(HOST_MEMORY, base, 0, access.offset - PSP_RAM_BASE);
}

bool psp_emit_unaligned_word_address(psp_translator *translator, uint32_t right_part, x64_operand *address)
{
    if (has_strayed(translator, translator->pc))
        return false;
    psp_access access = psp_access_of(right_part);
    group own = {span_of(access), 1};
    unsigned base = base_in_register(translator->hot, right_part);
    uint32_t bail_out = psp_bail_out(translator, translator->pc);
    check_in_ram(translator->hot, base, own, bail_out);
    if (access.stores)
        check_writable(translator->hot, base, own, bail_out);
    *address = x64_indexed(HOST_MEMORY, base, 0, access.offset - PSP_RAM_BASE);
    return true;
}

static x64_operand find_constant(psp_translator *translator, uint32_t offset, bool stores)
{
    x64_code *hot = translator->hot;
    if (stores) {
        x64_unary(hot, X64_CMP8, x64_at(HOST_MEMORY, offsetof(psp_memory, holds_code) + offset / RTR_DIRTY_PAGE));
        x64_byte(hot, 0);
        x64_jump(hot, X64_NOT_EQUAL, psp_bail_out(translator, translator->pc));
        x64_unary(hot, X64_SET8, x64_at(HOST_MEMORY, offsetof(psp_memory, dirty) + offset / RTR_DIRTY_PAGE));
        x64_byte(hot, 1);
    }
    return x64_at(HOST_MEMORY, offset);
}

x64_operand psp_emit_address(psp_translator *translator, uint32_t word)
{
    psp_access access = psp_access_of(word);
    psp_register_facts *facts = &translator->facts.r[RS(word)];
    facts->strays |= has_strayed(translator, translator->pc);
    uint32_t offset = facts->value + (uint32_t)access.offset - PSP_RAM_BASE;
    if (!facts->strays && facts->is_constant && offset < PSP_RAM_SIZE && offset % access.size == 0)
        return find_constant(translator, offset, access.stores);
    if (!facts->strays && !facts->is_constant && suits_plain_ram(access))
        return find_in_ram(translator, word);
    find_anywhere(translator, word, access.size);
    return x64_indexed(HOST_MEMORY, RCX, 0, 0);
}
