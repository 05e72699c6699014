/* The worker's side of child.h. */
#include "trace/base/os/clock.h"
#include "trace/base/os/system.h"
#include "trace/base/os/threads.h"

#include <stdlib.h>
#include <string.h>

static const double PROGRESS_SECONDS = 0.05;

static bool is_worker;
static rtr_mutex sending;

static bool read_all(void *bytes, size_t size)
{
    for (size_t done = 0, count; done < size; done += count) {
        count = rtr_parent_read((uint8_t *)bytes + done, size - done);
        if (!count)
            return false;
    }
    return true;
}

/* With the parent gone there is nobody to work for. */
static void write_all(const void *bytes, size_t size)
{
    for (size_t done = 0, count; done < size; done += count) {
        count = rtr_parent_write((const uint8_t *)bytes + done, size - done);
        if (!count)
            _Exit(EXIT_FAILURE);
    }
}

static void send_message(rtr_message_kind kind, const void *bytes, size_t size)
{
    rtr_message_head head = {kind, size};
    rtr_mutex_lock(&sending);
    write_all(&head, sizeof head);
    write_all(bytes, size);
    rtr_mutex_unlock(&sending);
}

bool rtr_worker_receive(rtr_buffer *question)
{
    rtr_message_head head;
    question->size = 0;
    if (!read_all(&head, sizeof head) || !rtr_buffer_room(question, head.size) || !read_all(question->data, head.size))
        return false;
    question->size = head.size;
    question->data[head.size] = 0;
    return true;
}

bool rtr_worker_has_question(void)
{
    return rtr_parent_has_written();
}

void rtr_worker_answer(const void *answer, size_t size)
{
    send_message(RTR_MESSAGE_DATA, answer, size);
}

void rtr_worker_report_progress(void)
{
    static _Thread_local double next_report;
    if (!is_worker || rtr_now() < next_report)
        return;
    next_report = rtr_now() + PROGRESS_SECONDS;
    send_message(RTR_MESSAGE_PROGRESS, NULL, 0);
}

static void send_warning(void *user, const char *message)
{
    (void)user;
    send_message(RTR_MESSAGE_WARNING, message, strlen(message));
}

static bool run_named(const rtr_worker *const *workers, const char *name, rtr_work *work, rtr_error *error)
{
    for (; *workers; workers++)
        if (strcmp((*workers)->name, name) == 0)
            return (*workers)->run(work, error) && rtr_buffer_check(&work->reply, error);
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "this program has no worker named '%s'", name);
}

void rtr_worker_main(int argc, char **argv, const rtr_worker *const *workers)
{
    rtr_parent_connect(argv[1]);
    is_worker = true;
    rtr_work work = {.arguments = argv + 2, .argument_count = argc - 2, .warnings = {send_warning, NULL}};
    rtr_error error = {0};
    if (!rtr_worker_receive(&work.request))
        _Exit(EXIT_FAILURE);
    send_message(RTR_MESSAGE_STARTED, NULL, 0);
    bool ok = run_named(workers, argv[0], &work, &error);
    fflush(NULL);
    if (ok)
        send_message(RTR_MESSAGE_REPLY, work.reply.data, work.reply.size);
    else
        send_message(RTR_MESSAGE_ERROR, &error, sizeof error);
    rtr_buffer_free(&work.request);
    rtr_buffer_free(&work.reply);
    exit(EXIT_SUCCESS);
}
