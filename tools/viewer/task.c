#include "tools/viewer/task.h"

#include "replay/content.h"
#include "replay/symbols.h"
#include "trace/base/os/clock.h"

#include <stdlib.h>
#include <string.h>

static const double PROGRESS_SECONDS = 0.2;

static view_task_function *const functions[VIEW_TASK_KIND_COUNT] = {
    [VIEW_TASK_ASSERTION] = view_make_assertion, [VIEW_TASK_CUT] = view_make_cut,  [VIEW_TASK_DIFF] = view_compare,
    [VIEW_TASK_EVENTS] = view_list_events,       [VIEW_TASK_GIF] = view_make_gif,  [VIEW_TASK_NAMES] = view_list_names,
    [VIEW_TASK_PARTING] = view_find_parting,     [VIEW_TASK_SEARCH] = view_search, [VIEW_TASK_STEPS] = view_list_steps,
    [VIEW_TASK_WHY] = view_find_writers,
};

/* An order is this, and then texts that each end in a NUL: the settings, the options, the files and the arguments. */
typedef struct order_head {
    uint64_t kind;
    uint64_t assumes_zero;
    uint64_t option_count;
    uint64_t file_count;
    uint64_t argument_count;
} order_head;

enum { SETTING_COUNT = 7 };

typedef struct settings {
    const char **texts[SETTING_COUNT]; /* each is NULL in a task where it is empty in an order */
} settings;

static settings settings_of(view_task *task)
{
    rtr_machine_desc *machine = &task->machine;
    return (settings){{&task->store, &task->symbols, &task->names[0], &task->names[1], &machine->content,
                       &machine->core, &machine->system_dir}};
}

static void put_text(rtr_buffer *order, const char *text)
{
    rtr_buffer_printf(order, "%s", text ? text : "");
    rtr_buffer_put_byte(order, 0);
}

static void put_pairs(rtr_buffer *order, const rtr_option *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put_text(order, pairs[i].key);
        put_text(order, pairs[i].value);
    }
}

void view_task_write_order(const view_task *task, rtr_buffer *order)
{
    view_task copy = *task;
    settings own = settings_of(&copy);
    order_head head = {task->kind, task->assumes_zero, task->machine.option_count, task->files.count,
                       task->request.arguments.count};
    rtr_buffer_put(order, &head, sizeof head);
    for (size_t i = 0; i < SETTING_COUNT; i++)
        put_text(order, *own.texts[i]);
    put_pairs(order, task->machine.options, task->machine.option_count);
    for (size_t i = 0; i < task->files.count; i++)
        put_text(order, task->files.items[i]);
    put_pairs(order, task->request.arguments.items, task->request.arguments.count);
}

static char *take_text(char **rest)
{
    char *text = *rest;
    *rest += strlen(text) + 1;
    return text;
}

static bool take_pairs(char **rest, uint64_t count, view_arguments *pairs)
{
    for (uint64_t i = 0; i < count; i++) {
        rtr_option pair = {.key = take_text(rest)};
        pair.value = take_text(rest);
        if (!RTR_ARRAY_PUSH(*pairs, pair))
            return false;
    }
    return true;
}

/* The task borrows the texts. False when memory runs out. */
static bool read_order(const rtr_buffer *order, view_task *task)
{
    order_head head;
    memcpy(&head, order->data, sizeof head);
    task->kind = (view_task_kind)head.kind;
    task->assumes_zero = head.assumes_zero;
    char *rest = (char *)order->data + sizeof head;
    settings own = settings_of(task);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const char *text = take_text(&rest);
        *own.texts[i] = *text ? text : NULL;
    }
    view_arguments options = {0};
    bool ok = take_pairs(&rest, head.option_count, &options);
    task->machine.options = options.items;
    task->machine.option_count = options.count;
    for (uint64_t i = 0; ok && i < head.file_count; i++)
        ok = RTR_ARRAY_PUSH(task->files, take_text(&rest));
    return ok && take_pairs(&rest, head.argument_count, &task->request.arguments);
}

/* An answer is this, and then its JSON and its file. */
typedef struct answer_head {
    bool has_failed;
    bool is_pending;
    size_t json_size;
    rtr_error error;
} answer_head;

/* Waits to be asked. */
static bool send_answer(const view_request *answer, bool ok)
{
    char *json = ok ? json_dumps(answer->json, JSON_COMPACT) : NULL;
    answer_head head = {!json, answer->is_pending, json ? strlen(json) : 0, answer->error};
    if (ok && !json)
        rtr_fail_memory(&head.error);
    rtr_buffer message = {0};
    rtr_buffer question = {0};
    rtr_buffer_put(&message, &head, sizeof head);
    rtr_buffer_printf(&message, "%s", json ? json : "");
    if (answer->file.size)
        rtr_buffer_put(&message, answer->file.data, answer->file.size);
    bool is_sent = !message.failed && rtr_worker_receive(&question);
    if (is_sent)
        rtr_worker_answer(message.data, message.size);
    rtr_buffer_free(&question);
    rtr_buffer_free(&message);
    free(json);
    return is_sent;
}

bool view_task_read_answer(const rtr_buffer *answer, view_request *request)
{
    answer_head head;
    memcpy(&head, answer->data, sizeof head);
    if (head.has_failed) {
        request->error = head.error;
        return false;
    }
    const uint8_t *json = answer->data + sizeof head;
    size_t file_size = answer->size - sizeof head - head.json_size;
    if (file_size)
        rtr_buffer_put(&request->file, json + head.json_size, file_size);
    request->is_pending = head.is_pending;
    request->json = json_loadb((const char *)json, head.json_size, JSON_ALLOW_NUL, NULL);
    return request->json ? rtr_buffer_check(&request->file, &request->error) : rtr_fail_memory(&request->error);
}

static bool report_progress(void *user, uint64_t done, uint64_t total)
{
    double *reported = user;
    if (rtr_now() < *reported + PROGRESS_SECONDS || !rtr_worker_has_question())
        return true;
    *reported = rtr_now();
    view_request progress = {.is_pending = true,
                             .json = json_pack("{s:o, s:o}", "done", view_integer(done), "total", view_integer(total))};
    bool is_sent = send_answer(&progress, true);
    json_decref(progress.json);
    return is_sent;
}

/* The content that the user gave may be another trace's. This one's is then looked for by its hash. */
static char *own_content(const rtr_trace *trace, const char *given)
{
    char *file = given ? rtr_content_file(given) : NULL;
    char *found = file ? rtr_content_find_in(trace, file) : NULL;
    free(file);
    return found;
}

static bool open_side(view_task *task, int side, rtr_progress progress)
{
    rtr_error *error = &task->request.error;
    rtr_trace **trace = &task->traces[side];
    if (!view_open_trace(task->store, task->names[side], (rtr_warnings){0}, trace, error))
        return false;
    if (task->assumes_zero)
        rtr_trace_assume_zero(*trace);
    rtr_replay_desc *replay = &task->replays[side];
    *replay = (rtr_replay_desc){.machine = task->machine, .progress = progress};
    replay->machine.content = own_content(*trace, task->machine.content);
    return rtr_trace_use_symbols(*trace, task->symbols, replay->machine.content, (rtr_warnings){0}, error);
}

static bool run_task(rtr_work *work, rtr_error *error)
{
    static view_task task;
    static double reported;
    reported = rtr_now();
    rtr_progress progress = {report_progress, &reported};
    if (!read_order(&work->request, &task))
        return rtr_fail_memory(error);
    task.machine.warnings = work->warnings;
    bool ok = open_side(&task, 0, progress) && (!task.names[1] || open_side(&task, 1, progress)) &&
              functions[task.kind](&task);
    return send_answer(&task.request, ok) || rtr_fail_memory(error);
}

const rtr_worker view_task_worker = {"task", run_task};
