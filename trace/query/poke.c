#include "trace/query/poke.h"

#include "trace/model/names.h"
#include "trace/query/value.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TARGET_TEXT = sizeof "0xffffffff:" + RTR_SCALAR_TEXT };

bool rtr_poke_parse_target(const char *text, rtr_poke *poke, rtr_error *error)
{
    size_t length = strcspn(text, ":");
    if (!rtr_address_parse(text, length, &poke->address))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not an address, such as 0x359c or 0x359c:u16", text);
    return rtr_value_size_parse(text[length] ? text + length + 1 : "u8", &poke->size, error);
}

static const char *target_text(const rtr_poke *poke, char text[TARGET_TEXT])
{
    char size[RTR_SCALAR_TEXT];
    snprintf(text, TARGET_TEXT, "0x%04" PRIx32 ":%s", poke->address, rtr_value_size_name(poke->size, size));
    return text;
}

bool rtr_poke_parse_value(const char *text, rtr_poke *poke, rtr_error *error)
{
    char target[TARGET_TEXT];
    if (!rtr_scalar_parse(text, poke->size, &poke->value))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not a number, such as 99 or 0x63", text);
    return rtr_scalar_fits(poke->value, poke->size) ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s cannot hold %s", target_text(poke, target), text);
}

bool rtr_poke_has_same_target(const rtr_poke *poke, const rtr_poke *other)
{
    rtr_value_size size = poke->size;
    return poke->address == other->address && size.bytes == other->size.bytes && size.kind == other->size.kind &&
           size.bit == other->size.bit && size.is_bcd == other->size.is_bcd &&
           (size.bytes == 1 || size.big_endian == other->size.big_endian);
}

const char *rtr_poke_text(const rtr_poke *poke, char text[RTR_POKE_TEXT])
{
    char target[TARGET_TEXT];
    char value[RTR_SCALAR_TEXT];
    snprintf(text, RTR_POKE_TEXT, "%s %s %s", poke->is_frozen ? "freeze" : "poke", target_text(poke, target),
             rtr_scalar_text(poke->value, value));
    return text;
}

bool rtr_pokes_add(rtr_pokes *pokes, const rtr_poke *poke, rtr_error *error)
{
    if (pokes->count == RTR_MAX_POKES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a frame takes at most %d pokes and freezes", RTR_MAX_POKES);
    return RTR_ARRAY_PUSH(*pokes, *poke) || rtr_fail_memory(error);
}

void rtr_pokes_keep_frozen(rtr_pokes *pokes)
{
    size_t kept = 0;
    for (size_t i = 0; i < pokes->count; i++)
        if (pokes->items[i].is_frozen)
            pokes->items[kept++] = pokes->items[i];
    pokes->count = kept;
}

static bool parse_event(const void *bytes, size_t size, rtr_poke *poke, rtr_error *error)
{
    char text[RTR_POKE_TEXT] = "";
    if (size && size < sizeof text)
        memcpy(text, bytes, size);
    char *target = strchr(text, ' ');
    char *value = target ? strchr(target + 1, ' ') : NULL;
    if (value)
        *target++ = *value++ = 0;
    poke->is_frozen = strcmp(text, "freeze") == 0;
    if (!value || (!poke->is_frozen && strcmp(text, "poke") != 0))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "expected `poke` or `freeze`, an address and a value");
    return rtr_poke_parse_target(target, poke, error) && rtr_poke_parse_value(value, poke, error);
}

bool rtr_pokes_read(rtr_lookahead *events, uint64_t frame, rtr_pokes *pokes, rtr_error *error)
{
    pokes->count = 0;
    if (frame && !rtr_lookahead_reach(events, frame - 1, error))
        return false;
    while (rtr_lookahead_time(events) == frame) {
        const void *bytes;
        size_t size;
        rtr_poke poke;
        if (!rtr_cursor_event(events->cursor, &bytes, &size, error))
            return false;
        if (!parse_event(bytes, size, &poke, error) || !rtr_pokes_add(pokes, &poke, error))
            return rtr_fail_in(error, "a poke at frame %" PRIu64, frame);
        if (!rtr_lookahead_pass(events, error))
            return false;
    }
    return true;
}

static bool is_same(const rtr_poke *poke, const rtr_poke *other)
{
    return poke->is_frozen == other->is_frozen && rtr_poke_has_same_target(poke, other) &&
           rtr_scalar_compare(poke->value, other->value) == RTR_EQUAL;
}

/* A frame's pokes begin with the freezes that it took over from the frame before, in their order. */
static bool list_changes(const rtr_pokes *frozen, const rtr_pokes *pokes, uint64_t frame, rtr_poke_lines *lines)
{
    rtr_poke_line line = {.frame = frame};
    char target[TARGET_TEXT];
    size_t next = 0;
    for (size_t i = 0; i < frozen->count; i++) {
        if (next < pokes->count && is_same(&frozen->items[i], &pokes->items[next])) {
            next++;
            continue;
        }
        snprintf(line.text, sizeof line.text, "thaw %s", target_text(&frozen->items[i], target));
        if (!RTR_ARRAY_PUSH(*lines, line))
            return false;
    }
    for (; next < pokes->count; next++) {
        rtr_poke_text(&pokes->items[next], line.text);
        if (!RTR_ARRAY_PUSH(*lines, line))
            return false;
    }
    return true;
}

bool rtr_trace_list_pokes(rtr_trace *trace, uint64_t from, rtr_poke_lines *lines, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_POKE, &column) ||
        rtr_trace_column_kind(trace, column) != RTR_COLUMN_EVENT)
        return true;
    rtr_lookahead events;
    rtr_pokes frozen = {0};
    rtr_pokes pokes = {0};
    bool ok = rtr_lookahead_open(&events, trace, column, from, error);
    for (uint64_t frame = rtr_lookahead_time(&events); ok && frame <= rtr_trace_last_frame(trace);) {
        ok = rtr_pokes_read(&events, frame, &pokes, error) || rtr_fail_in(error, "%s", rtr_trace_name(trace));
        if (ok && !list_changes(&frozen, &pokes, frame, lines))
            ok = rtr_fail_memory(error);
        rtr_pokes spent = frozen;
        frozen = pokes;
        pokes = spent;
        rtr_pokes_keep_frozen(&frozen);
        frame = frozen.count ? frame + 1 : rtr_lookahead_time(&events);
    }
    rtr_cursor_close(events.cursor);
    free(frozen.items);
    free(pokes.items);
    return ok;
}
