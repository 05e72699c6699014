#include "tools/viewer/jobs.h"

#include "trace/base/hash.h"
#include "trace/base/os/clock.h"

#include <string.h>

/* The time is for a core that is stuck: a job that is replaying answers several times a second. */
enum { HANG_SECONDS = 120, LARGEST_ANSWER = 1 << 30 };

static void end_job(view_job *job, rtr_child_result *result)
{
    rtr_child_end(job->child, result);
    job->child = NULL;
}

void view_jobs_tidy(view_jobs *jobs, double since)
{
    for (view_job *job = jobs->jobs; job < jobs->jobs + VIEW_JOB_COUNT; job++)
        if (!job->is_being_asked && job->asked < since)
            end_job(job, NULL);
}

/* The job with this key, or else a free place, or else the one that was asked about longest ago. */
static view_job *find_job(view_jobs *jobs, uint64_t key)
{
    view_job *found = NULL;
    for (view_job *job = jobs->jobs; job < jobs->jobs + VIEW_JOB_COUNT; job++) {
        if (job->is_being_asked)
            continue;
        if (job->child && job->key == key)
            return job;
        if (!found || !job->child || (found->child && job->asked < found->asked))
            found = job;
    }
    return found;
}

static bool start_job(view_job *job, const rtr_buffer *order, rtr_warnings warnings, rtr_error *error)
{
    /* These run no core, and on a long trace may rightly go for minutes without a word. */
    bool only_reads = job->kind == VIEW_TASK_DIFF || job->kind == VIEW_TASK_SEARCH;
    rtr_child_desc desc = {.worker = &view_task_worker,
                           .request = order->data,
                           .request_size = order->size,
                           .seconds = only_reads ? 0 : HANG_SECONDS,
                           .reply_limit = LARGEST_ANSWER,
                           .output = RTR_CHILD_OUTPUT_SHOWN,
                           .warnings = warnings};
    return rtr_child_start(&desc, &job->child, error);
}

static bool fail_with_ending(view_job *job, rtr_error *error)
{
    rtr_child_result result;
    end_job(job, &result);
    if (result.outcome == RTR_CHILD_FAILED)
        *error = result.error;
    else
        rtr_fail(error, RTR_ERROR_SYSTEM, "the work on this %s", result.error.message);
    rtr_child_result_free(&result);
    return false;
}

static bool ask_job(view_request *request, view_job *job, const rtr_buffer *order, uint64_t key)
{
    if (job->key != key)
        end_job(job, NULL);
    job->key = key;
    if (!job->child && !start_job(job, order, request->jobs->machine.warnings, &request->error))
        return false;
    rtr_buffer answer = {0};
    bool ok = rtr_child_ask(job->child, NULL, 0, &answer) ? view_task_read_answer(&answer, request)
                                                          : fail_with_ending(job, &request->error);
    if (!request->is_pending)
        end_job(job, NULL);
    rtr_buffer_free(&answer);
    return ok;
}

static bool run_order(view_request *request, view_task_kind kind, const rtr_buffer *order, uint64_t key)
{
    view_job *job = find_job(request->jobs, key);
    if (!job)
        return rtr_fail(&request->error, RTR_ERROR_LIMIT, "the viewer is busy with %d other questions", VIEW_JOB_COUNT);
    job->is_being_asked = true;
    job->kind = kind;
    rtr_mutex_unlock(&request->library->lock);
    bool ok = ask_job(request, job, order, key);
    rtr_mutex_lock(&request->library->lock);
    job->is_being_asked = false;
    job->asked = rtr_now();
    return ok;
}

bool view_run_task(view_request *request, view_task_kind kind, const rtr_words *files)
{
    view_entry *entry;
    view_entry *other = NULL;
    if (!view_need_trace(request, "trace", &entry) ||
        (view_argument(request, "other") && !view_need_trace(request, "other", &other)))
        return false;
    const view_library *library = request->library;
    view_task task = {.kind = kind,
                      .request.arguments = request->arguments,
                      .store = library->store,
                      .symbols = library->symbols,
                      .assumes_zero = library->assumes_zero,
                      .machine = request->jobs->machine,
                      .names = {entry->name, other ? other->name : NULL}};
    if (files)
        task.files = *files;
    rtr_buffer order = {0};
    view_task_write_order(&task, &order);
    uint64_t versions = view_mix(entry->version, other ? other->version : 0);
    bool ok = rtr_buffer_check(&order, &request->error) &&
              run_order(request, kind, &order, rtr_hash_more(versions, order.data, order.size));
    rtr_buffer_free(&order);
    return ok;
}
