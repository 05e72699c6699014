#include "replay/debug/write_question.h"

#include "trace/read/bus_history.h"

#include <inttypes.h>
#include <string.h>

static bool is_one_byte(const rtr_value *value)
{
    return value->kind == RTR_COLUMN_MEMORY && !value->pointer_count && value->size.bytes == 1 &&
           value->size.kind == 'u';
}

/* A bus has every write of the CPU's, even to where there is no memory, and needs no content. */
static bool choose_source(rtr_write_question *question, const char *text, rtr_error *error)
{
    rtr_trace *trace = question->trace;
    rtr_value *value = &question->value;
    bool has_bus = rtr_trace_has_bus(trace);
    bool is_address = rtr_address_parse(text, strlen(text), &question->address);
    bool is_value = rtr_value_parse(trace, text, value, error);
    if (is_value && !is_address)
        question->address = is_one_byte(value) ? value->address : RTR_BUS_ADDRESSES;
    bool is_on_bus = has_bus && (is_address || is_value) && question->address < RTR_BUS_ADDRESSES;
    bool was_meddled_with = false;
    if (is_on_bus && is_value && question->last_cycle == RTR_MAX_TIME &&
        !rtr_was_last_changed_from_outside(trace, value->address, question->frame, &was_meddled_with, error))
        return false;
    question->asks_bus = is_on_bus && !was_meddled_with;
    if (!question->asks_bus && has_bus && is_address && !is_value)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not an address from 0 to 0xffff, nor in the trace", text);
    return question->asks_bus || is_value;
}

bool rtr_write_question_aim(rtr_write_question *question, const char *text, rtr_error *error)
{
    rtr_error ignored;
    rtr_range range;
    rtr_value value;
    if (!rtr_range_parse(question->trace, text, &range, &ignored) || range.size == 1)
        return choose_source(question, text, error);
    if (rtr_value_parse(question->trace, text, &value, &ignored)) {
        if (value.kind == RTR_COLUMN_MEMORY && !value.pointer_count && value.size.bytes < range.size)
            rtr_warn(question->replay.machine.warnings,
                     "%s is taken as one byte; for all up to the next label, ask about 0x%04" PRIx32 "+%" PRIu32, text,
                     range.address, range.size);
        return choose_source(question, text, error);
    }
    uint32_t address;
    if (!rtr_find_last_changed_byte(question->trace, range, question->frame, &address, &question->changed_count, error))
        return false;
    snprintf(question->byte, sizeof question->byte, "0x%04" PRIx32, address);
    return choose_source(question, question->byte, error);
}

typedef struct bus_search {
    const rtr_write_question *question;
    rtr_traced_write_visitor *visit;
    void *user;
    uint64_t count;
    bool has_failed;
    rtr_error *error;
} bus_search;

static bool trace_write(void *user, const rtr_bus_write *write)
{
    bus_search *search = user;
    rtr_backtrace backtrace;
    search->has_failed = !rtr_bus_backtrace(search->question->trace, &write->instruction, &backtrace, search->error);
    if (search->has_failed)
        return false;
    search->visit(search->user, write, &backtrace);
    return ++search->count < search->question->count;
}

bool rtr_write_question_ask_bus(const rtr_write_question *question, rtr_traced_write_visitor *visit, void *user,
                                rtr_error *error)
{
    bus_search search = {question, visit, user, .error = error};
    return rtr_list_writes(question->trace, (uint16_t)question->address, question->frame, question->last_cycle,
                           trace_write, &search, error) &&
           !search.has_failed;
}

bool rtr_write_question_ask_replay(const rtr_write_question *question, rtr_found_writes *found, rtr_error *error)
{
    rtr_writer_query query = {&question->value, question->frame, (size_t)question->count, question->replay,
                              rtr_trace_source_map(question->trace)};
    return rtr_find_writers(question->trace, &query, found, error);
}
