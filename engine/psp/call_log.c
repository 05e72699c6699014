#include "engine/psp/call_log.h"

#include "engine/psp/columns.h"
#include "engine/psp/error_text.h"

#include <stdio.h>

typedef struct unlisted_calls {
    const psp_function *function;
    uint32_t count;
} unlisted_calls;

typedef struct call_log {
    rtr_column calls;
    rtr_column failures;

    /* Of this frame. */
    uint32_t call_count;
    uint32_t failure_count;
    RTR_ARRAY(unlisted_calls) unlisted;

    /* Of the call in progress. */
    char path[2 * PSP_PATH_SIZE];
    uint32_t error;

    rtr_buffer failure;
} call_log;

extern const psp_library psp_call_log_library;

static call_log *log_of(psp_machine *psp)
{
    return psp_state(psp, &psp_call_log_library);
}

/* A line of the column of calls, while it is put together. */
typedef struct call_line {
    rtr_log_line line;
    size_t number_count;
    char pattern[RTR_LOG_MAX_PATTERN];
} call_line;

static inline void put_words(call_line *call, const char *words)
{
    size_t size = strlen(words);
    memcpy(call->pattern + call->line.pattern_size, words, size);
    call->line.pattern_size += size;
}

static inline void put_number(call_line *call, uint64_t number)
{
    call->pattern[call->line.pattern_size++] = RTR_LOG_NUMBER;
    call->line.numbers[call->number_count++] = number;
}

static void begin_line(call_line *call, const psp_function *function)
{
    call->line.pattern = call->pattern;
    call->line.pattern_size = call->number_count = 0;
    put_words(call, function->name);
}

static void count_unlisted(psp_machine *psp, call_log *log, const psp_function *function)
{
    size_t index = 0;
    while (index < log->unlisted.count && log->unlisted.items[index].function != function)
        index++;
    if (index < log->unlisted.count)
        log->unlisted.items[index].count++;
    else if (!RTR_ARRAY_PUSH(log->unlisted, (unlisted_calls){function, 1}))
        psp_host_failure(psp, NULL);
}

static void list_call(psp_machine *psp, const call_log *log, const psp_function *function, const uint32_t *arguments,
                      uint64_t result)
{
    call_line call;
    begin_line(&call, function);
    put_words(&call, "(");
    for (unsigned i = 0; i < RTR_MIN(function->argument_count, PSP_MAX_ARGUMENTS); i++) {
        if (i)
            put_words(&call, ", ");
        put_number(&call, arguments[i]);
    }
    if (psp->syscall.blocked) {
        put_words(&call, ") waits");
    } else {
        put_words(&call, ") = ");
        put_number(&call, result);
    }
    rtr_writer_emit_line(psp->writer, log->calls, &call.line);
}

/* Ends the line that has been begun in `failure`. */
static void emit_failure(psp_machine *psp, call_log *log, uint32_t error, const char *path)
{
    rtr_buffer *line = &log->failure;
    rtr_buffer_printf(line, " = %x%s%s", error, *path ? " for " : "", path);
    /* The guest chose the path, and it ends up on terminals. */
    for (size_t i = 0; i < line->size; i++)
        if (line->data[i] < ' ' || line->data[i] == 0x7f)
            line->data[i] = '?';
    if (line->failed)
        psp_host_failure(psp, NULL);
    else if (log->failure_count++ < PSP_CALLS_PER_FRAME)
        rtr_writer_emit(psp->writer, log->failures, line->data, line->size);
    line->size = 0;
}

static void list_failure(psp_machine *psp, call_log *log, const psp_function *function, const uint32_t *arguments)
{
    rtr_buffer_printf(&log->failure, "%s(", function->name);
    for (unsigned i = 0; i < RTR_MIN(function->argument_count, PSP_MAX_ARGUMENTS); i++)
        rtr_buffer_printf(&log->failure, i ? ", %x" : "%x", arguments[i]);
    rtr_buffer_printf(&log->failure, ")");
    emit_failure(psp, log, log->error, log->path);
}

void psp_log_call(psp_machine *psp, const psp_function *function, const uint32_t *arguments, uint32_t result)
{
    if (!psp->writer)
        return;
    call_log *log = log_of(psp);
    uint64_t wide_result = psp_wide(result, psp->syscall.high_result);
    if (log->call_count++ < PSP_CALLS_PER_FRAME)
        list_call(psp, log, function, arguments, wide_result);
    else
        count_unlisted(psp, log, function);
    if (psp_failed(result) && psp_is_error(function->name, wide_result))
        log->error = result;
    if (log->error)
        list_failure(psp, log, function, arguments);
    log->error = 0;
    log->path[0] = 0;
}

void psp_log_unknown_call(psp_machine *psp, const char *import)
{
    if (!psp->writer)
        return;
    rtr_buffer_printf(&log_of(psp)->failure, "%s", import);
    emit_failure(psp, log_of(psp), PSP_ERROR_NOT_LINKED, "");
}

void psp_log_return(psp_machine *psp, uint32_t nid, uint32_t thread, uint32_t result, bool is_news)
{
    const psp_function *function = psp->writer ? psp_function_find(psp, nid) : NULL;
    if (!function)
        return;
    call_log *log = log_of(psp);
    if (is_news && psp_is_error(function->name, result)) {
        rtr_buffer_printf(&log->failure, "%s", function->name);
        emit_failure(psp, log, result, "");
    }
    if (log->call_count++ >= PSP_CALLS_PER_FRAME)
        return;
    call_line call;
    begin_line(&call, function);
    put_words(&call, " returns ");
    put_number(&call, result);
    put_words(&call, " to ");
    put_number(&call, thread);
    rtr_writer_emit_line(psp->writer, log->calls, &call.line);
}

void psp_log_path(psp_machine *psp, const char *device, const char *path)
{
    if (!psp->writer || !psp->syscall.function)
        return;
    call_log *log = log_of(psp);
    if (device)
        snprintf(log->path, sizeof log->path, "%s:%s", device, *path ? path : "/");
    else
        snprintf(log->path, sizeof log->path, "%s", path);
}

void psp_log_error(psp_machine *psp, uint32_t error)
{
    if (psp->writer && psp->syscall.function)
        log_of(psp)->error = error;
}

void psp_call_log_frame(psp_machine *psp)
{
    call_log *log = log_of(psp);
    for (size_t i = 0; psp->writer && i < log->unlisted.count; i++) {
        char line[RTR_LOG_MAX_PATTERN];
        snprintf(line, sizeof line, "%s called %u more times", log->unlisted.items[i].function->name,
                 log->unlisted.items[i].count);
        rtr_writer_emit(psp->writer, log->calls, line, strlen(line));
    }
    log->unlisted.count = log->call_count = log->failure_count = 0;
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    call_log *log = log_of(psp);
    log->calls = rtr_writer_add_events(writer, PSP_COLUMN_CALLS);
    log->failures = rtr_writer_add_events(writer, PSP_COLUMN_FAILURES);
    rtr_writer_flag(writer, log->calls, RTR_COLUMN_LOG);
    rtr_writer_flag(writer, log->failures, RTR_COLUMN_ASIDE);
}

static void close_log(psp_machine *psp)
{
    free(log_of(psp)->unlisted.items);
    rtr_buffer_free(&log_of(psp)->failure);
}

const psp_library psp_call_log_library = {
    .name = "call log",
    .state_size = sizeof(call_log),
    .close = close_log,
    .attach = attach,
};
