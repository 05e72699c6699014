#include "engine/psp/cpu/recompiler/gateway.h"

#include "engine/psp/cpu/instruction.h"
#include "trace/base/float_bits.h"

/* Translated code follows one calling convention on every system. */
#ifdef __x86_64__
#define SYSTEM_V __attribute__((sysv_abi))
#else
#define SYSTEM_V
#endif

/* A guest's call takes two instructions and eight bytes of the host's stack, so this bounds the stack at 128 KiB. */
enum { MOST_INSTRUCTIONS = 32768 };

/* HOST_LAST_INEXACT, while no FPU operation has run. */
enum { NO_OPERATION = 1 };

/* GCC hands out registers from v0 and f0 upwards, so these do most of the work. 0 is a place in the context. */
static const uint8_t general_hosts[32] = {
    [PSP_V0] = RSI,    [PSP_V1] = RDI,     [PSP_A0] = RBP, [PSP_A0 + 1] = RDX, [PSP_A0 + 2] = R8,
    [PSP_A0 + 3] = R9, [PSP_A0 + 4] = R10, [PSP_S0] = R11, [PSP_S0 + 1] = R12, [PSP_SP] = R13,
};
static const uint8_t float_hosts[32] = {XMM5, XMM6, XMM7, XMM8, XMM9, XMM10, XMM11, XMM12, [12] = XMM13};

static const uint8_t callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

#define IN_GATEWAY(field) x64_at(RCX, offsetof(psp_gateway, field))

x64_operand psp_general(uint32_t number)
{
    return general_hosts[number] ? x64_register(general_hosts[number]) : PSP_IN_CONTEXT(r, number);
}

x64_operand psp_float(uint32_t number)
{
    return float_hosts[number] ? x64_register(float_hosts[number]) : PSP_IN_CONTEXT(f, number);
}

static void move_registers(x64_code *code, uint32_t general_opcode, uint32_t float_opcode)
{
    for (uint32_t i = 0; i < RTR_COUNT(general_hosts); i++) {
        if (general_hosts[i])
            x64_emit(code, general_opcode, general_hosts[i], PSP_IN_CONTEXT(r, i));
        if (float_hosts[i])
            x64_emit(code, float_opcode, float_hosts[i], PSP_IN_CONTEXT(f, i));
    }
}

static void load_registers(x64_code *code)
{
    move_registers(code, X64_LOAD, X64_MOVSS);
    x64_set(code, x64_register(RAX), NO_OPERATION);
    x64_between(code, X64_MOVD, HOST_LAST_INEXACT, RAX);
    x64_between(code, X64_XORPS, HOST_ANY_INEXACT, HOST_ANY_INEXACT);
}

/* Keeps RAX, and leaves the gateway in RCX. */
static void save_registers(const psp_gateway *gateway, x64_code *code)
{
    move_registers(code, X64_STORE, X64_MOVSS_STORE);
    x64_set_wide(code, RCX, (uintptr_t)gateway);
    x64_emit(code, X64_MOVSS_STORE, HOST_LAST_INEXACT, IN_GATEWAY(last_inexact));
    x64_emit(code, X64_MOVSS_STORE, HOST_ANY_INEXACT, IN_GATEWAY(any_inexact));
}

static void settle_exceptions(const psp_gateway *gateway)
{
    /* An operation that is handed to C half done may have set the last alone, and C sets its cause afresh. */
    bool any = gateway->any_inexact;
    if (gateway->last_inexact != NO_OPERATION)
        psp_fpu_note_inexact(&gateway->cpu->context, any, any && gateway->last_inexact);
}

SYSTEM_V static void execute(const psp_gateway *gateway, uint32_t word)
{
    psp_context *context = &gateway->cpu->context;
    settle_exceptions(gateway);
    if (OPCODE(word) == OP_COP1)
        psp_fpu_execute(context, word);
    else
        psp_vfpu_execute(context, word);
    context->r[0] = 0;
}

static void emit_lanes(psp_gateway *gateway, x64_code *code)
{
    static const uint32_t values[PSP_LANES_COUNT] = {0, FLOAT_SIGN, ~FLOAT_SIGN, FLOAT_EXPONENT};
    x64_align(code);
    gateway->lanes = code->at;
    for (size_t i = 0; i < 4 * RTR_COUNT(values); i++)
        x64_word(code, values[i / 4]);
}

static void emit_leave(psp_gateway *gateway, x64_code *code)
{
    gateway->leave_for_new_code = code->at;
    x64_set(code, x64_register(RAX), PSP_LEFT_FOR_NEW_CODE);
    gateway->leave = code->at;
    x64_emit(code, X64_STORE, RCX, PSP_IN_CONTEXT(pc, 0));
    save_registers(gateway, code);
    x64_emit(code, X64_STORE, HOST_BUDGET, IN_GATEWAY(budget));
    x64_emit(code, X64_WIDE | X64_LOAD, RSP, IN_GATEWAY(host_stack));
    for (size_t i = RTR_COUNT(callee_saved); i-- > 0;)
        x64_on_register(code, X64_POP, callee_saved[i]);
    x64_byte(code, X64_RET);
}

void psp_gateway_emit_find(const psp_gateway *gateway, x64_code *code)
{
    x64_emit(code, X64_LEA, RAX, x64_at(RCX, -PSP_RAM_BASE));
    x64_test(code, x64_register(RAX), ~(uint32_t)(PSP_RAM_SIZE - 4));
    x64_jump(code, X64_NOT_EQUAL, gateway->leave_for_new_code);
    x64_set_wide(code, RAX, (uintptr_t)gateway->entries);
    x64_emit(code, X64_WIDE | X64_LOAD, RAX, x64_indexed(RAX, RCX, 1, -2 * PSP_RAM_BASE));
    x64_between(code, X64_WIDE | X64_TEST, RAX, RAX);
    x64_jump(code, X64_EQUAL, gateway->leave_for_new_code);
}

static void emit_look_up(psp_gateway *gateway, x64_code *code)
{
    x64_align(code);
    gateway->look_up = code->at;
    psp_gateway_emit_find(gateway, code);
    x64_unary(code, X64_JUMP_TO, x64_register(RAX));
}

static void emit_execute(psp_gateway *gateway, x64_code *code)
{
    x64_align(code);
    gateway->execute = code->at;
    save_registers(gateway, code);
    x64_between(code, X64_WIDE | X64_LOAD, RDI, RCX);
    x64_between(code, X64_LOAD, RSI, RAX);
    x64_between(code, X64_WIDE | X64_LOAD, RBP, RSP);
    x64_with_constant(code, X64_WIDE | X64_AND, x64_register(RSP), ~15U);
    x64_set_wide(code, RAX, (uintptr_t)execute);
    x64_unary(code, X64_CALL_TO, x64_register(RAX));
    x64_between(code, X64_WIDE | X64_LOAD, RSP, RBP);
    load_registers(code);
    x64_byte(code, X64_RET);
}

static void emit_enter(psp_gateway *gateway, x64_code *code, psp_memory *memory)
{
    x64_align(code);
    gateway->enter = code->at;
    for (size_t i = 0; i < RTR_COUNT(callee_saved); i++)
        x64_on_register(code, X64_PUSH, callee_saved[i]);
    x64_set_wide(code, RCX, (uintptr_t)gateway);
    x64_emit(code, X64_WIDE | X64_STORE, RSP, IN_GATEWAY(host_stack));
    x64_set_wide(code, HOST_CONTEXT, (uintptr_t)&gateway->cpu->context + PSP_CONTEXT_BIAS);
    x64_set_wide(code, HOST_MEMORY, (uintptr_t)memory);
    x64_between(code, X64_WIDE | X64_LOAD, RCX, RDI);
    x64_between(code, X64_LOAD, HOST_BUDGET, RSI);
    load_registers(code);
    x64_unary(code, X64_CALL_TO, x64_register(RCX));
    /* The guest returns here from calls that it made before it was entered, however many there are. */
    uint32_t bottom = code->at;
    x64_call(code, gateway->look_up);
    x64_jump(code, X64_ALWAYS, bottom);
}

void psp_gateway_emit(psp_gateway *gateway, x64_code *code, psp_memory *memory)
{
    emit_lanes(gateway, code);
    emit_leave(gateway, code);
    emit_look_up(gateway, code);
    emit_execute(gateway, code);
    emit_enter(gateway, code, memory);
}

/* Clang's check of function types would read what lies before the code. */
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
uint32_t
psp_gateway_enter(psp_gateway *gateway, const uint8_t *entry, uint32_t count)
{
    SYSTEM_V uint32_t (*enter)(const uint8_t *, uint32_t);
    const uint8_t *address = gateway->executable + gateway->enter;
    memcpy(&enter, &address, sizeof enter);
    count = RTR_MIN(count, MOST_INSTRUCTIONS);
    uint32_t reason = enter(entry, count);
    psp_cpu *cpu = gateway->cpu;
    cpu->instructions += count - gateway->budget;
    cpu->context.next_pc = cpu->context.pc + 4;
    settle_exceptions(gateway);
    return reason;
}
