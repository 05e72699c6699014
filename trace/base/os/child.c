/* The parent's side of child.h. */
#include "trace/base/file.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/system.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_OUTPUT = 1 << 20 };

static const double CHECK_SECONDS = 0.02;
/* While we are stopped, or wait for a pager, a child may be waiting for us. That time is not held against it. */
static const double LONGEST_COUNTED_GAP = 0.25;

struct rtr_child {
    rtr_child_desc desc;
    rtr_process *process;
    bool is_running;
    double started;
    double last_attended;
    double stuck_seconds; /* since the last question or sign of progress */
    bool has_progressed;
    double worked_seconds; /* of the processor */
    double slept_seconds;  /* since that last grew */

    rtr_buffer unsent;
    size_t sent;
    bool asks_no_more;
    rtr_buffer received;

    rtr_buffer *awaited; /* where the next answer goes */
    bool replied;        /* the worker's function has returned */
    rtr_child_result result;
};

static void replace_contents(rtr_buffer *buffer, const uint8_t *bytes, size_t size)
{
    buffer->size = 0;
    if (!rtr_buffer_room(buffer, size))
        return;
    memmove(buffer->data, bytes, size);
    buffer->size = size;
    buffer->data[size] = 0;
}

static void drop_front(rtr_buffer *buffer, size_t size)
{
    if (size)
        replace_contents(buffer, buffer->data + size, buffer->size - size);
}

const char **rtr_worker_words(const rtr_child_desc *desc, const char *connection)
{
    const char *head[] = {"retrace", RTR_WORKER_FLAG, desc->worker->name, connection};
    size_t count = 0;
    while (desc->arguments && desc->arguments[count])
        count++;
    const char **words = calloc(RTR_COUNT(head) + count + 1, sizeof *words);
    if (!words)
        return NULL;
    memcpy(words, head, sizeof head);
    for (size_t i = 0; i < count; i++)
        words[RTR_COUNT(head) + i] = desc->arguments[i];
    return words;
}

static const char *name_child(const rtr_child_desc *desc)
{
    if (desc->worker)
        return "a worker process";
    return desc->command ? "the shell" : desc->arguments[0];
}

static void queue(rtr_child *child, const void *bytes, size_t size)
{
    if (child->desc.worker)
        rtr_buffer_put(&child->unsent, &(rtr_message_head){RTR_MESSAGE_DATA, size}, sizeof(rtr_message_head));
    if (size)
        rtr_buffer_put(&child->unsent, bytes, size);
}

bool rtr_child_start(const rtr_child_desc *desc, rtr_child **started, rtr_error *error)
{
    *started = NULL;
    if (desc->worker && !rtr_program_has_workers())
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "this program has no workers");
    rtr_child *child = malloc(sizeof *child);
    if (!child)
        return rtr_fail_memory(error);
    *child = (rtr_child){.desc = *desc, .process = rtr_process_start(desc), .is_running = true};
    if (!child->process) {
        rtr_fail_errno(error, "cannot run %s", name_child(desc));
        free(child);
        return false;
    }
    child->started = child->last_attended = rtr_now();
    queue(child, desc->request, desc->request_size);
    *started = child;
    return true;
}

static void send_some(rtr_child *child)
{
    const rtr_buffer *unsent = &child->unsent;
    if (child->sent < unsent->size)
        child->sent += rtr_process_write(child->process, unsent->data + child->sent, unsent->size - child->sent);
    if (child->sent < unsent->size)
        return;
    child->sent = child->unsent.size = 0;
    if (child->asks_no_more)
        rtr_process_close_input(child->process);
}

static void deliver(rtr_child *child, const uint8_t *bytes, size_t size)
{
    if (child->awaited)
        replace_contents(child->awaited, bytes, size);
    child->awaited = NULL;
}

static void take_message(rtr_child *child, uint64_t kind, const uint8_t *bytes, size_t size)
{
    rtr_child_result *result = &child->result;
    if (kind == RTR_MESSAGE_DATA) {
        deliver(child, bytes, size);
    } else if (kind == RTR_MESSAGE_STARTED) {
        result->worker_started = true;
    } else if (kind == RTR_MESSAGE_PROGRESS) {
        child->stuck_seconds = 0;
        child->has_progressed = true;
    } else if (kind == RTR_MESSAGE_WARNING) {
        rtr_warn(child->desc.warnings, "%.*s", (int)size, (const char *)bytes);
        rtr_words_add(&result->warnings, rtr_format("%.*s", (int)size, (const char *)bytes), &(rtr_error){0});
    } else if (kind == RTR_MESSAGE_REPLY) {
        replace_contents(&result->reply, bytes, size);
        child->replied = true;
    } else if (kind == RTR_MESSAGE_ERROR && size == sizeof result->error) {
        memcpy(&result->error, bytes, size);
        result->outcome = RTR_CHILD_FAILED;
        child->replied = true;
    }
}

static void take_messages(rtr_child *child)
{
    rtr_buffer *received = &child->received;
    rtr_message_head head;
    size_t used = 0;
    while (received->size - used >= sizeof head) {
        memcpy(&head, received->data + used, sizeof head);
        if (head.size > received->size - used - sizeof head)
            break;
        take_message(child, head.kind, received->data + used + sizeof head, head.size);
        used += sizeof head + head.size;
    }
    drop_front(received, used);
}

static void take_line(rtr_child *child)
{
    rtr_buffer *received = &child->received;
    const uint8_t *end = child->awaited && received->size ? memchr(received->data, '\n', received->size) : NULL;
    if (!end)
        return;
    size_t length = (size_t)(end - received->data);
    deliver(child, received->data, length);
    drop_front(received, length + 1);
}

static void receive_some(rtr_child *child)
{
    rtr_buffer *output = &child->result.output;
    rtr_process_read(child->process, &child->received, output);
    if (output->size > KEPT_OUTPUT)
        drop_front(output, output->size - KEPT_OUTPUT);
    if (child->desc.worker)
        take_messages(child);
    else
        take_line(child);
}

static void collect(rtr_child *child)
{
    rtr_child_result *result = &child->result;
    rtr_process_collect(child->process, result);
    child->is_running = false;
    result->seconds = rtr_now() - child->started;
    receive_some(child);
    if (!child->desc.worker) {
        result->reply = child->received;
        child->received = (rtr_buffer){0};
    }
}

static void judge_ending(rtr_child *child)
{
    rtr_child_result *result = &child->result;
    if (child->replied)
        return;
    int number = result->signal;
    bool foreground = child->desc.output == RTR_CHILD_FOREGROUND;
    if (foreground && rtr_signal_ending(number) == RTR_ENDING_REQUEST) {
        result->outcome = RTR_CHILD_INTERRUPTED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "interrupted");
    } else if (foreground && rtr_signal_ending(number) == RTR_ENDING_STUCK) {
        result->outcome = RTR_CHILD_TIMED_OUT;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "did not stop when it was interrupted");
    } else if (number) {
        result->outcome = RTR_CHILD_CRASHED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "crashed (%s)", rtr_signal_name(number));
    } else if (child->desc.worker && !result->worker_started) {
        result->outcome = RTR_CHILD_FAILED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "cannot run %s", name_child(&child->desc));
    } else if (child->desc.worker || result->exit_status) {
        result->outcome = child->desc.worker ? RTR_CHILD_CRASHED : RTR_CHILD_FAILED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "exited with status %d", result->exit_status);
    }
}

/* The caller sets the error. */
static rtr_error *stop(rtr_child *child, rtr_child_outcome outcome)
{
    collect(child);
    child->result.outcome = outcome;
    child->result.signal = 0;
    return &child->result.error;
}

static bool is_out_of_memory(const rtr_child *child)
{
    return child->unsent.failed || child->received.failed || child->result.reply.failed;
}

/* A child that is slow, or short of processors, still does some work. One that is deadlocked does none. */
static void count_sleep(rtr_child *child, double elapsed)
{
    double worked = rtr_process_worked(child->process);
    if (worked < 0)
        return;
    child->slept_seconds = worked > child->worked_seconds ? 0 : child->slept_seconds + elapsed;
    child->worked_seconds = worked;
}

static void attend_to(rtr_child *child)
{
    const rtr_child_desc *desc = &child->desc;
    double now = rtr_now();
    double elapsed = RTR_MIN(now - child->last_attended, LONGEST_COUNTED_GAP);
    child->stuck_seconds += elapsed;
    if (desc->sleep_limit > 0 && child->has_progressed)
        count_sleep(child, elapsed);
    child->last_attended = now;
    bool ended = rtr_process_has_ended(child->process);
    send_some(child);
    receive_some(child);
    if (is_out_of_memory(child)) {
        rtr_fail_memory(stop(child, RTR_CHILD_FAILED));
    } else if (desc->reply_limit && RTR_MAX(child->received.size, child->result.reply.size) > desc->reply_limit) {
        rtr_fail(stop(child, RTR_CHILD_FAILED), RTR_ERROR_LIMIT, "gave more than the limit of %zu bytes",
                 desc->reply_limit);
    } else if (ended) {
        collect(child);
        judge_ending(child);
    } else if (rtr_program_was_interrupted()) {
        rtr_fail(stop(child, RTR_CHILD_INTERRUPTED), RTR_ERROR_SYSTEM, "interrupted");
    } else if (desc->seconds > 0 && child->stuck_seconds > desc->seconds) {
        rtr_fail(stop(child, RTR_CHILD_TIMED_OUT), RTR_ERROR_LIMIT, "did not finish in %g second%s", desc->seconds,
                 desc->seconds == 1 ? "" : "s");
    } else if (child->slept_seconds > desc->sleep_limit) {
        rtr_fail(stop(child, RTR_CHILD_TIMED_OUT), RTR_ERROR_LIMIT,
                 "did not finish: it hung, doing nothing for %g seconds", desc->sleep_limit);
    }
}

/* Returns when something may have happened. */
static void wait_for(rtr_child *child)
{
    rtr_process_wait(child->process, child->unsent.size || child->asks_no_more, CHECK_SECONDS);
    attend_to(child);
}

bool rtr_child_ask(rtr_child *child, const void *question, size_t size, rtr_buffer *answer)
{
    queue(child, question, size);
    if (!child->desc.worker)
        rtr_buffer_put_byte(&child->unsent, '\n');
    child->awaited = answer;
    child->stuck_seconds = 0;
    while (child->is_running && child->awaited)
        wait_for(child);
    bool answered = !child->awaited && !answer->failed;
    child->awaited = NULL;
    return answered;
}

void rtr_child_end(rtr_child *child, rtr_child_result *result)
{
    if (!child)
        return;
    if (child->is_running)
        rtr_fail(stop(child, RTR_CHILD_INTERRUPTED), RTR_ERROR_SYSTEM, "was stopped");
    rtr_process_free(child->process);
    if (result)
        *result = child->result;
    else
        rtr_child_result_free(&child->result);
    rtr_buffer_free(&child->unsent);
    rtr_buffer_free(&child->received);
    free(child);
}

bool rtr_child_send(rtr_child *child, const void *bytes, size_t size)
{
    queue(child, bytes, size);
    child->stuck_seconds = 0;
    while (child->is_running && (child->unsent.size || child->unsent.failed))
        wait_for(child);
    return !child->unsent.size && !child->unsent.failed;
}

bool rtr_child_finish(rtr_child *child, rtr_child_result *result)
{
    child->asks_no_more = true;
    while (child->is_running)
        wait_for(child);
    rtr_child_end(child, result);
    return result->outcome == RTR_CHILD_SUCCEEDED;
}

void rtr_child_result_free(rtr_child_result *result)
{
    rtr_buffer_free(&result->reply);
    rtr_buffer_free(&result->output);
    rtr_words_free(&result->warnings);
}

bool rtr_child_run(const rtr_child_desc *desc, rtr_child_result *result)
{
    rtr_child *child;
    *result = (rtr_child_result){.outcome = RTR_CHILD_FAILED};
    if (!rtr_child_start(desc, &child, &result->error) || !child)
        return false;
    return rtr_child_finish(child, result);
}
