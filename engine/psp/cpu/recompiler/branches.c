/* Jumps, calls and branches, each with its delay slot.
 *
 * A guest's call is a call of the host's, and `jr ra` is a return, so that the host predicts it. The place that is
 * returned to checks that it is the one that the guest meant. */
#include "engine/psp/cpu/effects.h"
#include "engine/psp/cpu/recompiler/translator.h"

static uint32_t emit_exit_stub(const psp_translator *translator, uint32_t target)
{
    uint32_t stub = translator->cold->at;
    x64_set(translator->cold, x64_register(RCX), target);
    x64_jump(translator->cold, X64_ALWAYS, translator->gateway->leave_for_new_code);
    return stub;
}

static void note_exit(psp_translator *translator, uint32_t target, uint32_t stub)
{
    translator->exits[translator->exit_count++] = (psp_exit_jump){target, translator->hot->at, stub};
}

void psp_emit_exit(psp_translator *translator, x64_condition condition, uint32_t target)
{
    uint32_t stub = emit_exit_stub(translator, target);
    x64_jump(translator->hot, condition, stub);
    note_exit(translator, target, stub);
    if (condition == X64_ALWAYS)
        translator->facts.is_unreachable = true;
}

/* If the delay slot bails out, the interpreter runs the branch again, and links again. */
static void link(psp_translator *translator, uint32_t number)
{
    if (number)
        x64_set(translator->hot, psp_general(number), translator->resume_pc + 8);
    psp_facts_forget(&translator->facts, 1U << number);
}

static void emit_landing(psp_translator *translator)
{
    x64_with_constant(translator->hot, X64_CMP, x64_register(RCX), translator->resume_pc + 8);
    x64_jump(translator->hot, X64_NOT_EQUAL, translator->gateway->look_up);
    psp_facts_forget(&translator->facts, UINT32_MAX);
    translator->facts.has_plain_prefixes = false;
}

static void translate_jump(psp_translator *translator, uint32_t word, uint32_t slot)
{
    uint32_t target = (translator->pc & 0xf0000000) | BITS(word, 0, 26) << 2;
    if (OPCODE(word) == OP_J) {
        psp_translate_instruction(translator, slot);
        psp_emit_exit(translator, X64_ALWAYS, target);
        return;
    }
    link(translator, PSP_RA);
    psp_translate_instruction(translator, slot);
    uint32_t stub = emit_exit_stub(translator, target);
    x64_call(translator->hot, stub);
    note_exit(translator, target, stub);
    emit_landing(translator);
}

static void translate_jump_to_register(psp_translator *translator, uint32_t word, uint32_t slot)
{
    x64_code *hot = translator->hot;
    bool links = FUNCTION(word) == FN_JALR;
    bool slot_changes_target = psp_registers_written(slot) >> RS(word) & 1;
    if (links)
        link(translator, RD(word));
    if (slot_changes_target) {
        x64_move(hot, x64_register(RCX), psp_general(RS(word)));
        x64_on_register(hot, X64_PUSH, RCX);
    }
    psp_translate_instruction(translator, slot);
    if (slot_changes_target)
        x64_on_register(hot, X64_POP, RCX);
    else
        x64_move(hot, x64_register(RCX), psp_general(RS(word)));

    if (links) {
        psp_gateway_emit_find(translator->gateway, hot);
        x64_unary(hot, X64_CALL_TO, x64_register(RAX));
        emit_landing(translator);
        return;
    }
    if (RS(word) == PSP_RA) {
        x64_byte(hot, X64_RET);
    } else {
        psp_gateway_emit_find(translator->gateway, hot);
        x64_unary(hot, X64_JUMP_TO, x64_register(RAX));
    }
    translator->facts.is_unreachable = true;
}

static void compare_registers(x64_code *hot, uint32_t first, uint32_t second)
{
    x64_operand a = psp_general(first ? first : second);
    x64_operand b = psp_general(second);
    if (first && second) {
        unsigned host = psp_work_register(first);
        x64_move(hot, x64_register(host), a);
        x64_emit(hot, X64_CMP, host, b);
    } else if (x64_is_register(a)) {
        x64_emit(hot, X64_TEST, a.base, a);
    } else {
        x64_with_constant(hot, X64_CMP, a, 0);
    }
}

/* Gives the condition under which the branch is taken. */
static x64_condition emit_comparison(x64_code *hot, uint32_t word)
{
    static const x64_condition conditions[] = {X64_EQUAL, X64_NOT_EQUAL, X64_NOT_GREATER, X64_GREATER};
    x64_condition if_set = BITS(word, 16, 1) ? X64_NOT_EQUAL : X64_EQUAL;
    if (OPCODE(word) == OP_COP1) {
        x64_test(hot, PSP_IN_CONTEXT(fcr31, 0), PSP_FCR31_CONDITION);
        return if_set;
    }
    if (OPCODE(word) == OP_COP2) {
        x64_test(hot, PSP_IN_CONTEXT(vfpu_control, PSP_VFPU_CONDITION), 1U << BITS(word, 18, 3));
        return if_set;
    }
    if (OPCODE(word) == OP_REGIMM) {
        compare_registers(hot, RS(word), 0);
        return RT(word) & REGIMM_NOT_NEGATIVE ? X64_NOT_LESS : X64_LESS;
    }
    x64_condition condition = conditions[OPCODE(word) % RTR_COUNT(conditions)];
    bool has_two_operands = condition == X64_EQUAL || condition == X64_NOT_EQUAL;
    compare_registers(hot, RS(word), has_two_operands ? RT(word) : 0);
    return condition;
}

static bool is_coprocessors(uint32_t word)
{
    return OPCODE(word) == OP_COP1 || OPCODE(word) == OP_COP2;
}

static bool is_likely(uint32_t word)
{
    if (is_coprocessors(word))
        return BITS(word, 17, 1);
    if (OPCODE(word) == OP_REGIMM)
        return RT(word) & REGIMM_LIKELY;
    return OPCODE(word) >= OP_BEQL;
}

static bool may_change_outcome(uint32_t word, uint32_t slot)
{
    if (is_coprocessors(word))
        return OPCODE(word) == OP_COP2 || OPCODE(slot) == OP_COP1;
    return psp_registers_written(slot) & (1U << RS(word) | 1U << RT(word));
}

static void translate_conditional(psp_translator *translator, uint32_t word, uint32_t slot)
{
    x64_code *hot = translator->hot;
    uint32_t target = translator->pc + (IMMEDIATE(word) << 2);
    if (OPCODE(word) == OP_REGIMM && RT(word) & REGIMM_LINK)
        link(translator, PSP_RA);
    if ((OPCODE(word) == OP_BEQ || OPCODE(word) == OP_BEQL) && RS(word) == RT(word)) {
        psp_translate_instruction(translator, slot);
        psp_emit_exit(translator, X64_ALWAYS, target);
        return;
    }
    if (!is_likely(word) && !may_change_outcome(word, slot)) {
        psp_translate_instruction(translator, slot);
        psp_emit_exit(translator, emit_comparison(hot, word), target);
        return;
    }
    x64_jump(hot, emit_comparison(hot, word) ^ 1, 0);
    uint32_t not_taken = hot->at;
    psp_facts before = translator->facts;
    psp_translate_instruction(translator, slot);
    psp_emit_exit(translator, X64_ALWAYS, target);
    translator->facts = before;
    x64_aim(hot, not_taken, hot->at);
    if (is_likely(word))
        x64_with_constant(hot, X64_ADD, x64_register(HOST_BUDGET), 1);
    else
        psp_translate_instruction(translator, slot);
}

/* A branch that links to the register that it reads could not be run twice. */
static bool is_ordinary(uint32_t word)
{
    if (OPCODE(word) == OP_SPECIAL)
        return FUNCTION(word) == FN_JR || RD(word) != RS(word);
    if (OPCODE(word) != OP_REGIMM)
        return true;
    if (RT(word) & ~(REGIMM_NOT_NEGATIVE | REGIMM_LIKELY | REGIMM_LINK))
        return false;
    return !(RT(word) & REGIMM_LINK) || RS(word) != PSP_RA;
}

void psp_translate_branch(psp_translator *translator, uint32_t word)
{
    translator->pc += 4;
    uint32_t slot = psp_word_at(translator, translator->pc);
    if (!is_ordinary(word) || psp_is_branch(slot))
        psp_interpret_if(translator, X64_ALWAYS);
    else if (OPCODE(word) == OP_J || OPCODE(word) == OP_JAL)
        translate_jump(translator, word, slot);
    else if (OPCODE(word) == OP_SPECIAL)
        translate_jump_to_register(translator, word, slot);
    else
        translate_conditional(translator, word, slot);
}
