/* A block as a whole: its budget, its bail-outs, and what is known of the registers on the way through it. */
#include "engine/psp/cpu/recompiler/translator.h"

#include "engine/psp/cpu/effects.h"

uint32_t psp_bail_out(psp_translator *translator, uint32_t reason)
{
    x64_code *cold = translator->cold;
    uint32_t place = cold->at;
    x64_with_constant(cold, X64_ADD, x64_register(HOST_BUDGET), (translator->paid_until - translator->resume_pc) / 4);
    x64_set(cold, x64_register(RCX), translator->resume_pc);
    x64_set(cold, x64_register(RAX), reason);
    x64_jump(cold, X64_ALWAYS, translator->gateway->leave);
    return place;
}

void psp_interpret_if(psp_translator *translator, x64_condition condition)
{
    x64_jump(translator->hot, condition, psp_bail_out(translator, PSP_LEFT_TO_INTERPRET));
    if (condition == X64_ALWAYS)
        translator->facts.is_unreachable = true;
}

void psp_emit_execute(const psp_translator *translator, x64_code *code, uint32_t word)
{
    x64_set(code, x64_register(RAX), word);
    x64_call(code, translator->gateway->execute);
}

void psp_execute_if(const psp_translator *translator, x64_condition condition)
{
    x64_jump(translator->hot, condition, translator->cold->at);
}

void psp_emit_cold_execute(const psp_translator *translator, uint32_t word)
{
    psp_emit_execute(translator, translator->cold, word);
    x64_jump(translator->cold, X64_ALWAYS, translator->hot->at);
}

unsigned psp_work_register(uint32_t number)
{
    x64_operand home = psp_general(number);
    return x64_is_register(home) ? home.base : RAX;
}

void psp_set_general(const psp_translator *translator, uint32_t number, unsigned host)
{
    if (number)
        x64_move(translator->hot, psp_general(number), x64_register(host));
}

void psp_load_float(x64_code *code, unsigned xmm, x64_operand from)
{
    if (!x64_is_register(from))
        x64_emit(code, X64_MOVSS, xmm, from);
    else if (from.base != xmm)
        x64_emit(code, X64_MOVAPS, xmm, from);
}

void psp_store_float(x64_code *code, x64_operand to, unsigned xmm)
{
    if (x64_is_register(to))
        psp_load_float(code, to.base, x64_register(xmm));
    else
        x64_emit(code, X64_MOVSS_STORE, xmm, to);
}

void psp_facts_forget(psp_facts *facts, uint32_t registers)
{
    for (; registers; registers &= registers - 1)
        facts->r[__builtin_ctz(registers)] = (psp_register_facts){0};
    facts->r[0] = (psp_register_facts){.is_constant = true};
}

/* Follows the pairs of instructions that build an address. */
static void learn(psp_facts *facts, uint32_t word)
{
    psp_register_facts source = facts->r[RS(word)];
    psp_facts_forget(facts, psp_registers_written(word));
    if (!RT(word))
        return;
    psp_register_facts *target = &facts->r[RT(word)];
    if (OPCODE(word) == OP_LUI)
        *target = (psp_register_facts){.is_constant = true, .value = word << 16};
    else if (OPCODE(word) == OP_ORI && source.is_constant)
        *target = (psp_register_facts){.is_constant = true, .value = source.value | (uint16_t)word};
    else if (OPCODE(word) == OP_ADDIU && source.is_constant)
        *target = (psp_register_facts){.is_constant = true, .value = source.value + IMMEDIATE(word)};
}

static bool translate_by_group(psp_translator *translator, uint32_t word)
{
    if (psp_access_of(word).size)
        return psp_translate_access(translator, word);
    if (OPCODE(word) == OP_COP1)
        return psp_translate_fpu(translator, word);
    return psp_translate_integer(translator, word) || psp_translate_vfpu(translator, word);
}

void psp_translate_instruction(psp_translator *translator, uint32_t word)
{
    if (translate_by_group(translator, word))
        learn(&translator->facts, word);
    else
        psp_interpret_if(translator, X64_ALWAYS);
}

static void leave_at_syscall(psp_translator *translator)
{
    x64_jump(translator->hot, X64_ALWAYS, psp_bail_out(translator, PSP_LEFT_AT_SYSCALL));
    translator->facts.is_unreachable = true;
}

/* One charge covers all that comes before the next branch, with that branch and its delay slot. */
static void charge_budget(psp_translator *translator)
{
    uint32_t end = translator->pc;
    while (end < translator->limit && !psp_is_branch(psp_word_at(translator, end)))
        end += 4;
    translator->paid_until = end < translator->limit ? end + 8 : end;
    uint32_t count = (translator->paid_until - translator->pc) / 4;
    x64_with_constant(translator->hot, X64_SUB, x64_register(HOST_BUDGET), count);
    x64_jump(translator->hot, X64_BELOW, psp_bail_out(translator, PSP_LEFT_OUT_OF_BUDGET));
}

void psp_translate_block(psp_translator *translator)
{
    translator->limit = RTR_MIN(translator->pc + PSP_BLOCK_WORDS * 4, PSP_BLOCKS_END);
    psp_facts_forget(&translator->facts, 0);
    for (; translator->pc < translator->limit && !translator->facts.is_unreachable; translator->pc += 4) {
        uint32_t word = psp_word_at(translator, translator->pc);
        translator->resume_pc = translator->pc;
        if (translator->pc >= translator->paid_until)
            charge_budget(translator);
        if (psp_is_branch(word))
            psp_translate_branch(translator, word);
        else if (OPCODE(word) == OP_SPECIAL && FUNCTION(word) == FN_SYSCALL)
            leave_at_syscall(translator);
        else
            psp_translate_instruction(translator, word);
    }
    if (!translator->facts.is_unreachable)
        psp_emit_exit(translator, X64_ALWAYS, translator->pc);
}
