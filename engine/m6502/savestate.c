#include "engine/m6502/board.h"

#include "trace/base/pack.h"

#include <inttypes.h>

#define FORMAT_KEY "retrace.6502"

enum { VERSION = 1, OTHER_FIELDS = 3 };

/* Each number, as X(key, member of the board, type, largest value). */
#define NUMBERS(X) \
    X("pc", cpu.registers.pc, uint16_t, UINT16_MAX) \
    X("a", cpu.registers.a, uint8_t, UINT8_MAX) \
    X("x", cpu.registers.x, uint8_t, UINT8_MAX) \
    X("y", cpu.registers.y, uint8_t, UINT8_MAX) \
    X("s", cpu.registers.s, uint8_t, UINT8_MAX) \
    X("p", cpu.registers.p, uint8_t, UINT8_MAX) \
    X("cycle", cpu.cycle, uint64_t, RTR_MAX_TIME) \
    X("state", cpu.state, rtr_m6502_state, RTR_M6502_AT_BRK) \
    X("nmi_at", cpu.nmi_at, uint64_t, UINT64_MAX) \
    X("irq_from", cpu.irq_from, uint64_t, UINT64_MAX) \
    X("irq_until", cpu.irq_until, uint64_t, UINT64_MAX) \
    X("reset", cpu.reset, bool, 1) \
    X("random", cpu.random, uint64_t, UINT64_MAX) \
    X("poll", cpu.poll, rtr_m6502_poll, RTR_M6502_POLL_WAS_UNMASKED) \
    X("poll_end", cpu.poll_end, uint64_t, RTR_MAX_TIME) \
    X("jammed_at", cpu.jammed_at, uint64_t, RTR_MAX_TIME) \
    X("frame_edge", frame_edge, uint64_t, board->cpu.cycle) \
    X("buttons", last_buttons, uint16_t, UINT16_MAX) \
    X("status", machine.status, rtr_machine_status, RTR_MACHINE_FAULTED)

bool rtr_m6502_save(const rtr_m6502_board *board, rtr_buffer *state, rtr_error *error)
{
#define ENTRY(key, member, type, most) {key, board->member},
    const struct {
        const char *key;
        uint64_t value;
    } numbers[] = {NUMBERS(ENTRY)};
    msgpack_packer packer = rtr_packer(state);
    msgpack_pack_map(&packer, OTHER_FIELDS + RTR_COUNT(numbers));
    rtr_pack_text(&packer, FORMAT_KEY);
    msgpack_pack_uint64(&packer, VERSION);
    rtr_pack_text(&packer, "memory");
    msgpack_pack_bin_with_body(&packer, board->memory, sizeof board->memory);
    for (size_t i = 0; i < RTR_COUNT(numbers); i++) {
        rtr_pack_text(&packer, numbers[i].key);
        msgpack_pack_uint64(&packer, numbers[i].value);
    }
    rtr_pack_text(&packer, "stop_reason");
    rtr_pack_text(&packer, board->machine.stop_reason);
    return rtr_buffer_check(state, error);
}

static bool fail_field(rtr_error *error, const char *key)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the 6502 savestate's '%s' is missing or out of range", key);
}

static bool read_number(const msgpack_object *map, const char *key, uint64_t most, uint64_t *value, rtr_error *error)
{
    return (rtr_unpack_uint(rtr_unpack_field(map, key), value) && *value <= most) || fail_field(error, key);
}

static bool load_fields(rtr_m6502_board *board, const msgpack_object *map, rtr_error *error)
{
    uint64_t value;
    if (!rtr_unpack_uint(rtr_unpack_field(map, FORMAT_KEY), &value))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "this is not a savestate of the 6502 machine");
    if (value != VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION, "the 6502 savestate has version %" PRIu64 "; this release reads %d",
                        value, VERSION);
#define LOAD(key, member, type, most) \
    if (!read_number(map, key, most, &value, error)) \
        return false; \
    board->member = (type)value;
    NUMBERS(LOAD)
    const msgpack_object_bin *memory = rtr_unpack_bin(rtr_unpack_field(map, "memory"));
    if (!memory || memory->size != sizeof board->memory)
        return fail_field(error, "memory");
    memcpy(board->memory, memory->ptr, memory->size);
    char *reason = rtr_unpack_text(rtr_unpack_field(map, "stop_reason"));
    if (!reason)
        return fail_field(error, "stop_reason");
    snprintf(board->machine.stop_reason, sizeof board->machine.stop_reason, "%s", reason);
    free(reason);
    return true;
}

bool rtr_m6502_load(rtr_m6502_board *board, const void *state, size_t size, rtr_error *error)
{
    msgpack_unpacked message;
    if (!rtr_unpack(state, size, &message, error))
        return rtr_fail_in(error, "the 6502 savestate");
    bool ok = load_fields(board, &message.data, error);
    msgpack_unpacked_destroy(&message);
    return ok;
}
