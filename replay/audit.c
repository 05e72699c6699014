#include "replay/audit.h"

#include "replay/content.h"
#include "trace/base/file.h"
#include "trace/base/jobs.h"
#include "trace/base/os/temporary.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_SPACING = 30, DEFAULT_RESTORES = 300, MAX_RESTORES = 20000 };

typedef struct auditor {
    rtr_audit_desc desc;
    rtr_audit *audit;
    uint64_t first_restore;
    rtr_trace_place straight;
    rtr_child_result *children; /* one for each restore, until it has been noted */
    atomic_bool failed;
    rtr_error *error;
} auditor;

static bool plan(auditor *self, const rtr_trace *trace)
{
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t last = rtr_trace_last_frame(trace);
    if (!self->desc.every) {
        uint64_t least = RTR_MIN(LEAST_SPACING, (last - first) / 4 + 1);
        self->desc.every = RTR_MAX((last - first) / DEFAULT_RESTORES, least);
    }
    uint64_t every = self->desc.every;
    self->first_restore = (first / every + 1) * every;
    uint64_t count = self->first_restore < last ? (last - 1 - self->first_restore) / every + 1 : 0;
    if (!count || count > MAX_RESTORES)
        return rtr_fail(self->error, RTR_ERROR_INVALID,
                        "%s: a restore every %" PRIu64 " frames makes %" PRIu64 ", and an audit takes 1 to %d",
                        rtr_trace_name(trace), every, count, MAX_RESTORES);
    self->audit->restores = (size_t)count;
    return true;
}

static rtr_error explain(const rtr_child_result *child)
{
    rtr_error error = child->error;
    if (child->outcome == RTR_CHILD_CRASHED || child->outcome == RTR_CHILD_TIMED_OUT)
        rtr_fail(&error, RTR_ERROR_SYSTEM, "the core %s", child->error.message);
    return error;
}

/* `parted` is UINT64_MAX when the run matches the trace. */
static bool run_through(auditor *self, rtr_trace_place trace, const char *output, uint64_t *parted)
{
    const rtr_replay_desc *replay = &self->desc.replay;
    rtr_replay_request request = {.plan.audit_interval = output ? self->desc.every : 0,
                                  .other_content = replay->other_content,
                                  .other_savestates = replay->other_savestates};
    rtr_child_result child;
    bool ok = rtr_replay_worker_run(trace, output, &replay->machine, &request, &child);
    for (size_t i = 0; output && i < child.warnings.count; i++)
        rtr_warn(replay->machine.warnings, "%s", child.warnings.items[i]);
    if (ok) {
        const rtr_desync *desync = &rtr_replay_worker_result(&child)->desync;
        *parted = desync->count ? desync->frame : UINT64_MAX;
    } else {
        *self->error = explain(&child);
    }
    rtr_child_result_free(&child);
    return ok;
}

static bool record_straight(auditor *self)
{
    uint64_t parted;
    if (!run_through(self, self->desc.place, self->straight.name, &parted) ||
        !rtr_trace_open(self->straight.name, &self->audit->straight, self->error))
        return false;
    uint64_t keyframe;
    if (!rtr_trace_find_event(self->audit->straight, RTR_NAME_KEYFRAME, self->first_restore, &keyframe, self->error))
        return false;
    if (keyframe != self->first_restore)
        return rtr_fail(self->error, RTR_ERROR_UNSUPPORTED, "this core made no savestates, so there is none to audit");
    if (parted == UINT64_MAX)
        return true;
    /* Another build may rightly part from the trace. It may not part from itself. */
    uint64_t parted_again;
    if (!run_through(self, self->straight, NULL, &parted_again))
        return false;
    if (parted_again != UINT64_MAX)
        return rtr_fail(self->error, RTR_ERROR_UNSUPPORTED,
                        "a run that saves states and one that does not part at frame %" PRIu64
                        ": saving disturbs this core, or it is not deterministic",
                        parted_again);
    rtr_warn(self->desc.replay.machine.warnings,
             "here the straight run parts from %s at frame %" PRIu64 "; restores are held against it",
             self->desc.place.name, parted);
    return true;
}

static uint64_t restore_frame(const auditor *self, size_t index)
{
    return self->first_restore + index * self->desc.every;
}

static void restore(void *user, size_t thread, size_t index)
{
    (void)thread;
    auditor *self = user;
    rtr_replay_request request = {
        .plan = {.start = RTR_CHECK_FROM_KEYFRAME, .frame = restore_frame(self, index), .frame_limit = self->desc.run}};
    if (!self->failed)
        rtr_replay_worker_run(self->straight, NULL, &self->desc.replay.machine, &request, &self->children[index]);
}

static bool note_restore(auditor *self, size_t index)
{
    const rtr_child_result *child = &self->children[index];
    if (child->outcome == RTR_CHILD_INTERRUPTED)
        return rtr_fail(self->error, RTR_ERROR_SYSTEM, "interrupted");
    rtr_audit_failure failure = {.restored_at = restore_frame(self, index)};
    if (child->outcome == RTR_CHILD_SUCCEEDED)
        failure.desync = rtr_replay_worker_result(child)->desync;
    else
        failure.error = explain(child);
    /* A restore that compared nothing says nothing about the savestate. */
    if (failure.error.code == RTR_ERROR_UNRECORDED)
        return rtr_fail(self->error, RTR_ERROR_UNRECORDED, "this core shows no memory or picture to compare");
    if ((failure.desync.count || failure.error.code) && !RTR_ARRAY_PUSH(self->audit->failures, failure))
        return rtr_fail_memory(self->error);
    rtr_progress progress = self->desc.replay.progress;
    return !progress.report || progress.report(progress.user, index + 1, self->audit->restores) ||
           rtr_fail(self->error, RTR_ERROR_SYSTEM, "interrupted");
}

static void finish_restore(void *user, size_t index)
{
    auditor *self = user;
    if (!self->failed && !note_restore(self, index))
        self->failed = true;
    rtr_child_result_free(&self->children[index]);
}

static bool restore_all(auditor *self)
{
    self->children = calloc(self->audit->restores, sizeof *self->children);
    if (!self->children)
        return rtr_fail_memory(self->error);
    bool ok = rtr_run_jobs_in_order(self->desc.jobs, self->audit->restores, restore, finish_restore, self, self->error);
    free(self->children);
    return ok && !self->failed;
}

bool rtr_audit_run(const rtr_trace *trace, const rtr_audit_desc *desc, rtr_audit *audit, rtr_error *error)
{
    *audit = (rtr_audit){0};
    auditor self = {.desc = *desc, .audit = audit, .error = error};
    if (!rtr_replay_check_trace(trace, error) || !plan(&self, trace))
        return false;
    audit->folder = rtr_temporary_folder("audit", error);
    if (!audit->folder)
        return false;
    /* The straight run lies elsewhere than the trace, and may be of other content, so it could find neither. */
    rtr_machine_desc *machine = &self.desc.replay.machine;
    char *content = NULL;
    if (!machine->content && !rtr_content_find(trace, &content, error))
        return false;
    char *system_dir = rtr_content_system_dir(rtr_trace_property(trace, RTR_KEY_CONTENT_HASH));
    if (content)
        machine->content = content;
    if (!machine->system_dir)
        machine->system_dir = system_dir;
    char *path = rtr_format("%s/straight.rtr", audit->folder);
    self.straight.name = path;
    bool ok = (path || rtr_fail_memory(error)) && record_straight(&self) && restore_all(&self);
    free(path);
    free(system_dir);
    free(content);
    return ok;
}

void rtr_audit_free(rtr_audit *audit)
{
    free(audit->failures.items);
    rtr_trace_close(audit->straight);
    rtr_temporary_remove(audit->folder);
}
