#include "engine/psp/report.h"

#include "engine/psp/call_log.h"
#include "engine/psp/call_names.h"
#include "engine/psp/kernel/waits.h"
#include "trace/base/hash.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { LINE_SIZE = 2 * PSP_PATH_SIZE, MAX_WARNINGS = 512, MAX_OUTPUT_PER_FRAME = 16 << 20 };

enum { UNIMPLEMENTED, SWITCHES, THREADS, HOST, SCREENSHOT, SAMPLES, STDOUT, STDERR, EVENT_COLUMNS };

typedef struct report {
    uint64_t threads_hash; /* of what the threads were doing when they were last listed */

    rtr_column instructions;
    rtr_column columns[EVENT_COLUMNS];
    /* These two start afresh with each frame. */
    uint32_t counts[EVENT_COLUMNS];
    rtr_buffer gathered[EVENT_COLUMNS];

    uint64_t warned[MAX_WARNINGS];
    size_t warned_count;
} report;

extern const psp_library psp_report_library;

static report *report_of(psp_machine *psp)
{
    return psp_state(psp, &psp_report_library);
}

/* A guest's names may hold anything, and they end up in lines of text and on terminals. */
static char *make_printable(char *text)
{
    for (char *next = text; *next; next++)
        if (*next < ' ' || *next > '~')
            *next = '?';
    return text;
}

static bool has_room(psp_machine *psp, unsigned column)
{
    return psp->writer && report_of(psp)->counts[column]++ < PSP_CALLS_PER_FRAME;
}

RTR_PRINTF(3) static void emit_line(psp_machine *psp, unsigned column, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    rtr_writer_emit(psp->writer, report_of(psp)->columns[column], make_printable(line), strlen(line));
}

void psp_report_switch(psp_machine *psp, const psp_thread *thread)
{
    if (!has_room(psp, SWITCHES))
        return;
    if (thread)
        emit_line(psp, SWITCHES, "%x %s", thread->object.uid, thread->object.name);
    else
        emit_line(psp, SWITCHES, "idle");
}

void psp_report_sample(psp_machine *psp, uint32_t pc)
{
    if (psp->writer)
        rtr_buffer_put_le(&report_of(psp)->gathered[SAMPLES], pc, sizeof pc);
}

void psp_report_output(psp_machine *psp, bool is_standard_output, const void *text, size_t size)
{
    rtr_buffer *output = &report_of(psp)->gathered[is_standard_output ? STDOUT : STDERR];
    if (size > MAX_OUTPUT_PER_FRAME - output->size)
        psp_fault(psp, "more than %d MiB of output in one frame", MAX_OUTPUT_PER_FRAME >> 20);
    else
        rtr_buffer_put(output, text, size);
}

void psp_report_host(psp_machine *psp, const char *operation, const char *device, const char *path, uint64_t hash)
{
    if (psp->writer)
        emit_line(psp, HOST, "%s %s:%s %016" PRIx64, operation, device, path, hash);
}

void psp_report_screenshot(psp_machine *psp)
{
    report *state = report_of(psp);
    rtr_picture picture = psp->machine.type->picture(&psp->machine);
    if (!psp->writer || !picture.pixels)
        return;
    /* A frame has one picture, so the last that is asked for stands. */
    rtr_error error;
    state->gathered[SCREENSHOT].size = 0;
    if (!rtr_picture_to_png(&picture, false, &state->gathered[SCREENSHOT], &error))
        psp_host_failure(psp, &error);
}

static bool is_first_warning(report *state, const char *text)
{
    uint64_t hash = rtr_hash(text, strlen(text));
    for (size_t i = 0; i < state->warned_count; i++)
        if (state->warned[i] == hash)
            return false;
    if (state->warned_count == MAX_WARNINGS)
        return false;
    state->warned[state->warned_count++] = hash;
    return true;
}

void psp_report_warning(psp_machine *psp, const char *format, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (is_first_warning(report_of(psp), make_printable(text)))
        rtr_warn(psp->warnings, "frame %" PRIu64 ": %s", psp->frame, text);
}

uint32_t psp_unimplemented(psp_machine *psp, const char *format, ...)
{
    char what[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    if (has_room(psp, UNIMPLEMENTED))
        emit_line(psp, UNIMPLEMENTED, "%s", what);
    if (!is_first_warning(report_of(psp), what))
        return PSP_ERROR_NOT_LINKED;
    const char *name = psp_import_name(what);
    if (name)
        psp_report_warning(psp, "the program uses %s (%s), which is not implemented", name, what);
    else
        psp_report_warning(psp, "the program uses %s, which is not implemented", what);
    return PSP_ERROR_NOT_LINKED;
}

static void stop(psp_machine *psp, rtr_machine_status status, const char *format, va_list arguments)
{
    if (psp->machine.status != RTR_MACHINE_RUNNING)
        return;
    char cause[sizeof psp->machine.stop_reason];
    char *reason = psp->machine.stop_reason;
    vsnprintf(cause, sizeof cause, format, arguments);
    const psp_thread *thread = psp_current_thread(psp);
    psp->machine.status = status;
    if (status == RTR_MACHINE_EXITED)
        snprintf(reason, sizeof cause, "%s", cause);
    else if (thread)
        snprintf(reason, sizeof cause, "%s (pc 0x%08x, ra 0x%08x, thread %x '%s')", cause, psp->cpu.context.pc,
                 psp->cpu.context.r[PSP_RA], thread->object.uid, thread->object.name);
    else
        snprintf(reason, sizeof cause, "%s (pc 0x%08x, in an interrupt)", cause, psp->cpu.context.pc);
    make_printable(reason);
}

void psp_exit(psp_machine *psp, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(psp, RTR_MACHINE_EXITED, format, arguments);
    va_end(arguments);
}

void psp_fault(psp_machine *psp, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(psp, RTR_MACHINE_FAULTED, format, arguments);
    va_end(arguments);
}

void psp_host_failure(psp_machine *psp, const rtr_error *error)
{
    if (psp->host_failed)
        return;
    psp->host_failed = true;
    if (error)
        psp->host_error = *error;
    else
        rtr_fail_memory(&psp->host_error);
}

static const char *state_name(const psp_machine *psp, const psp_thread *thread)
{
    if (!thread->started)
        return "dormant";
    if (thread->suspended)
        return "suspended";
    if (thread->wait)
        return "waiting";
    return thread->object.uid == psp->scheduler.current ? "running" : "ready";
}

static void describe_wait(psp_machine *psp, const psp_wait *wait, char *text, size_t size)
{
    const psp_function *function = psp_function_find(psp, wait->nid);
    const psp_object *awaited = NULL;
    for (size_t i = 0; !awaited && i < psp->object_lists.count; i++)
        if (psp->object_lists.items[i].type->id_type)
            awaited = psp_object_find(psp, psp->object_lists.items[i].type, wait->id);
    int length = snprintf(text, size, "%s", wait->type->name);
    if (awaited)
        length += snprintf(text + length, size - (size_t)length, " %x '%s'", awaited->uid, awaited->name);
    if (function)
        snprintf(text + length, size - (size_t)length, " in %s", function->name);
}

static void list_threads(psp_machine *psp, report *state)
{
    uint64_t hash = 0;
    psp_thread *thread;
    for (size_t i = 0; (thread = psp_object_at(psp, &psp_thread_object, i)); i++) {
        char name[PSP_NAME_SIZE];
        char awaited[LINE_SIZE] = "";
        const psp_wait *wait = psp_object_find(psp, &psp_wait_object, thread->wait);
        const char *doing = state_name(psp, thread);
        if (wait)
            describe_wait(psp, wait, awaited, sizeof awaited);
        memcpy(name, thread->object.name, sizeof name);
        hash = rtr_hash_more(rtr_hash_more(hash + thread->object.uid, doing, strlen(doing)), awaited, strlen(awaited));
        rtr_buffer_printf(&state->gathered[THREADS], "%x\t%s\t%x\t%08x\t%s\t%s\n", thread->object.uid,
                          make_printable(name), thread->priority, psp_thread_context(psp, thread)->pc, doing,
                          make_printable(awaited));
    }
    if (hash == state->threads_hash && psp->frame % PSP_THREADS_INTERVAL && psp->machine.status == RTR_MACHINE_RUNNING)
        state->gathered[THREADS].size = 0;
    state->threads_hash = hash;
}

void psp_report_frame(psp_machine *psp)
{
    report *state = report_of(psp);
    list_threads(psp, state);
    psp_call_log_frame(psp);
    for (size_t i = 0; i < EVENT_COLUMNS; i++) {
        rtr_buffer *gathered = &state->gathered[i];
        if (gathered->failed)
            psp_host_failure(psp, NULL);
        if (psp->writer && gathered->size)
            rtr_writer_emit(psp->writer, state->columns[i], gathered->data, gathered->size);
        gathered->size = 0;
        state->counts[i] = 0;
    }
    if (psp->writer)
        rtr_writer_set(psp->writer, state->instructions, (int64_t)psp->cpu.instructions);
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    static const char *const names[EVENT_COLUMNS] = {
        PSP_COLUMN_UNIMPLEMENTED, PSP_COLUMN_SWITCHES, PSP_COLUMN_THREADS, RTR_NAME_PSP_HOST,
        RTR_NAME_SCREENSHOT,      PSP_COLUMN_SAMPLES,  RTR_NAME_STDOUT,    PSP_COLUMN_STDERR,
    };
    report *state = report_of(psp);
    for (size_t i = 0; i < EVENT_COLUMNS; i++)
        state->columns[i] = rtr_writer_add_events(writer, names[i]);
    rtr_writer_flag(writer, state->columns[SCREENSHOT], RTR_COLUMN_ASIDE);
    state->instructions = rtr_writer_add_signal(writer, PSP_COLUMN_INSTRUCTIONS);
    rtr_writer_set(writer, state->instructions, (int64_t)psp->cpu.instructions);
}

static void close_report(psp_machine *psp)
{
    report *state = report_of(psp);
    for (size_t i = 0; i < EVENT_COLUMNS; i++)
        rtr_buffer_free(&state->gathered[i]);
}

const psp_library psp_report_library = {
    .name = "report",
    .state_size = sizeof(report),
    .state_fields = (const psp_field[]){PSP_NUMBER(report, threads_hash), {0}},
    .close = close_report,
    .attach = attach,
};
