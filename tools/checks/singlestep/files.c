/* The suite's JSON: its files, and the answers of a harness. */
#include "tools/checks/singlestep/harness.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <jansson.h>
#include <string.h>
#include <zstd.h>

enum { MOST_FILE_BYTES = 256 << 20 };

static bool decompress(const rtr_buffer *packed, rtr_buffer *text, rtr_error *error)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer in = {packed->data, packed->size, 0};
    bool ok = context || rtr_fail_memory(error);
    for (size_t awaited = 1; ok && (awaited || in.pos < in.size);) {
        ZSTD_outBuffer out = {rtr_buffer_room(text, ZSTD_DStreamOutSize()), ZSTD_DStreamOutSize(), 0};
        awaited = out.dst ? ZSTD_decompressStream(context, &out, &in) : 0;
        text->size += out.pos;
        if (ZSTD_isError(awaited))
            ok = rtr_fail(error, RTR_ERROR_DAMAGED, "not zstd data, or damaged: %s", ZSTD_getErrorName(awaited));
        else if (awaited && in.pos == in.size && out.pos < out.size)
            ok = rtr_fail(error, RTR_ERROR_DAMAGED, "the zstd data is cut short");
        else if (text->size > MOST_FILE_BYTES)
            ok = rtr_fail(error, RTR_ERROR_LIMIT, "unpacks to more than the limit of %d bytes", MOST_FILE_BYTES);
        else
            ok = rtr_buffer_check(text, error);
    }
    ZSTD_freeDCtx(context);
    return ok;
}

static bool read_text(const char *path, rtr_buffer *text, rtr_error *error)
{
    if (!rtr_path_has_extension(path, "zst"))
        return rtr_text_read(path, MOST_FILE_BYTES, text, error);
    rtr_buffer packed = {0};
    bool ok = rtr_file_read(path, MOST_FILE_BYTES, &packed, error) &&
              (decompress(&packed, text, error) || rtr_fail_in(error, "%s", path));
    rtr_buffer_free(&packed);
    return ok;
}

static bool is_within(const json_t *number, json_int_t most)
{
    return json_is_integer(number) && json_integer_value(number) >= 0 && json_integer_value(number) <= most;
}

static bool read_entry(const json_t *array, const char *key, size_t index, bool has_kind, rtr_bus_cycle *item,
                       rtr_error *error)
{
    const json_t *entry = json_array_get(array, index);
    const json_t *address = json_array_get(entry, 0);
    const json_t *data = json_array_get(entry, 1);
    const char *kind = has_kind ? json_string_value(json_array_get(entry, 2)) : "read";
    bool writes = kind && strcmp(kind, "write") == 0;
    *item = rtr_bus_cycle_of((uint16_t)json_integer_value(address), (uint8_t)json_integer_value(data),
                             writes ? RTR_BUS_WRITE : RTR_BUS_READ);
    if (!is_within(address, UINT16_MAX) || !is_within(data, UINT8_MAX) || !kind ||
        (!writes && strcmp(kind, "read") != 0))
        return rtr_fail(error, RTR_ERROR_INVALID, "entry %zu of '%s' should be [address, byte%s]", index + 1, key,
                        has_kind ? ", \"read\" or \"write\"" : "");
    return true;
}

static bool read_list(const json_t *owner, const char *key, bool has_kinds, step_list *list, rtr_error *error)
{
    const json_t *array = json_object_get(owner, key);
    list->count = json_array_size(array);
    if (!json_is_array(array) || list->count > STEP_MOST_ITEMS)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' should be a list of at most %d entries", key, STEP_MOST_ITEMS);
    for (size_t i = 0; i < list->count; i++)
        if (!read_entry(array, key, i, has_kinds, &list->items[i], error))
            return false;
    return true;
}

static bool read_registers(const json_t *object, const char *key, rtr_m6502_registers *registers, rtr_error *error)
{
    static const char *const names[] = {"pc", "a", "x", "y", "s", "p"};
    const json_t *state = json_object_get(object, key);
    json_int_t values[RTR_COUNT(names)];
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        const json_t *number = json_object_get(state, names[i]);
        if (!is_within(number, i ? UINT8_MAX : UINT16_MAX))
            return rtr_fail(error, RTR_ERROR_INVALID, "'%s' has no '%s' that fits the register", key, names[i]);
        values[i] = json_integer_value(number);
    }
    *registers = (rtr_m6502_registers){(uint16_t)values[0], (uint8_t)values[1], (uint8_t)values[2],
                                       (uint8_t)values[3],  (uint8_t)values[4], (uint8_t)values[5]};
    return true;
}

static bool read_state(const json_t *object, const char *key, rtr_m6502_registers *registers, step_list *memory,
                       rtr_error *error)
{
    if (!read_registers(object, key, registers, error))
        return false;
    return read_list(json_object_get(object, key), "ram", false, memory, error) || rtr_fail_in(error, "'%s'", key);
}

static bool add_case(const json_t *object, step_cases *cases, rtr_error *error)
{
    if (!RTR_ARRAY_PUSH(*cases, (step_case){.number = cases->count + 1}))
        return rtr_fail_memory(error);
    step_case *item = &cases->items[cases->count - 1];
    const char *name = json_string_value(json_object_get(object, "name"));
    snprintf(item->name, sizeof item->name, "%s", name ? name : "");
    bool ok = read_state(object, "initial", &item->registers, &item->memory, error) &&
              read_state(object, "final", &item->expected.registers, &item->expected.memory, error) &&
              read_list(object, "cycles", true, &item->expected.cycles, error);
    item->expected.cycle_count = item->expected.cycles.count;
    return ok || rtr_fail_in(error, "case %zu", item->number);
}

bool step_read_cases(const char *path, step_cases *cases, rtr_error *error)
{
    cases->count = 0;
    rtr_buffer text = {0};
    json_error_t cause;
    bool ok = read_text(path, &text, error);
    if (ok && !text.size) {
        rtr_buffer_free(&text);
        return true;
    }
    json_t *root = ok ? json_loadb((const char *)text.data, text.size, 0, &cause) : NULL;
    rtr_buffer_free(&text);
    if (!root)
        return ok && rtr_fail(error, RTR_ERROR_INVALID, "%s:%d:%d: %s", path, cause.line, cause.column, cause.text);
    /* One case by itself is what people paste into a bug report. */
    if (json_is_object(root))
        ok = add_case(root, cases, error);
    for (size_t i = 0; ok && i < json_array_size(root); i++)
        ok = add_case(json_array_get(root, i), cases, error);
    json_decref(root);
    return ok || rtr_fail_in(error, "%s", path);
}

/* An address may be listed twice. Then a wrong value stands. */
static void take_final_byte(step_case *item, rtr_bus_cycle byte)
{
    const step_list *expected = &item->expected.memory;
    bool is_listed = false;
    for (size_t i = 0; i < expected->count; i++) {
        rtr_bus_cycle *actual = &item->actual.memory.items[i];
        if (rtr_bus_address(*actual) != rtr_bus_address(byte))
            continue;
        is_listed = true;
        if (*actual & STEP_UNREPORTED || byte != expected->items[i])
            *actual = byte;
    }
    bool has_changed = rtr_bus_data(byte) != step_initial_byte(item, rtr_bus_address(byte));
    if (!is_listed && has_changed && item->strays.count < STEP_MOST_ITEMS)
        item->strays.items[item->strays.count++] = byte;
}

static bool read_final_memory(const json_t *array, step_case *item, rtr_error *error)
{
    if (!json_is_array(array))
        return rtr_fail(error, RTR_ERROR_INVALID, "'final' has no list 'ram'");
    item->actual.memory = item->expected.memory;
    for (size_t i = 0; i < item->actual.memory.count; i++)
        item->actual.memory.items[i] |= STEP_UNREPORTED;
    for (size_t i = 0; i < json_array_size(array); i++) {
        rtr_bus_cycle byte;
        if (!read_entry(array, "ram", i, false, &byte, error))
            return false;
        take_final_byte(item, byte);
    }
    return true;
}

static bool read_cycles_run(const json_t *cycles, const step_cpu *cpu, step_outcome *actual, rtr_error *error)
{
    if (cpu->counts_cycles && is_within(cycles, INT32_MAX)) {
        actual->cycle_count = (size_t)json_integer_value(cycles);
        return true;
    }
    if (!json_is_array(cycles))
        return rtr_fail(error, RTR_ERROR_INVALID, "'cycles' should be a list%s",
                        cpu->counts_cycles ? " or a count" : "");
    actual->cycle_count = json_array_size(cycles);
    actual->cycles.count = RTR_MIN(actual->cycle_count, (size_t)STEP_MOST_ITEMS);
    for (size_t i = 0; i < actual->cycles.count; i++)
        if (!read_entry(cycles, "cycles", i, true, &actual->cycles.items[i], error))
            return false;
    return true;
}

bool step_read_answer(const void *text, size_t size, const step_cpu *cpu, step_case *item, rtr_error *error)
{
    json_error_t cause;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);
    if (!root)
        return rtr_fail(error, RTR_ERROR_INVALID, "that is not one line of JSON: column %d: %s", cause.column,
                        cause.text);
    bool ok = read_registers(root, "final", &item->actual.registers, error) &&
              read_final_memory(json_object_get(json_object_get(root, "final"), "ram"), item, error) &&
              read_cycles_run(json_object_get(root, "cycles"), cpu, &item->actual, error);
    json_decref(root);
    return ok;
}
