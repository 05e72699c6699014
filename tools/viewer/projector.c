#include "tools/viewer/projector.h"

#include "tools/cli/machines.h"
#include "tools/cli/spawn.h"
#include "tools/viewer/library.h"
#include "tools/viewer/reel.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define NO_FRAME UINT64_MAX

/* A picture that a savestate spoils may come right with a longer run-up. */
enum { MOST_ATTEMPTS = 3 };
/* An answer of "pending" lets the page ask for the frame that it has moved on to. */
static const double PATIENCE_SECONDS = 0.05;
static const double REOPEN_SECONDS = 2;

typedef struct projector {
    cli_call *call;
    const char *trace_name;
    rtr_trace *trace;
    rtr_replay *replay; /* NULL after a failure to open, which `failure` explains */
    rtr_cursor *keyframes;
    rtr_cursor *checks; /* of pictures, where the replay does not check them itself */
    rtr_error failure;
    double opened;

    uint64_t began; /* the first frame of the current run, or NO_FRAME */
    uint64_t next;
    uint64_t errand; /* the frame that it is running to unasked, or NO_FRAME */
    bool going_forwards;
    bool cautious;
    view_reel reel;
} projector;

static void close_replay(projector *self)
{
    rtr_replay_close(self->replay, &(rtr_error){0});
    rtr_cursor_close(self->keyframes);
    rtr_cursor_close(self->checks);
    rtr_trace_close(self->trace);
    self->replay = NULL;
    self->keyframes = self->checks = NULL;
    self->trace = NULL;
    self->began = self->errand = NO_FRAME;
}

static bool open_cursors(projector *self, rtr_error *error)
{
    rtr_column column;
    if (rtr_trace_find_column(self->trace, RTR_NAME_KEYFRAME, &column) &&
        !rtr_cursor_open(self->trace, column, &self->keyframes, error))
        return false;
    return !rtr_trace_find_column(self->trace, RTR_NAME_PICTURE, &column) ||
           !(rtr_trace_header(self->trace)->columns.items[column].flags & RTR_COLUMN_UNRESTORED) ||
           rtr_cursor_open(self->trace, column, &self->checks, error);
}

static void open_replay(projector *self)
{
    cli_call *call = self->call;
    close_replay(self);
    bool ok = view_open_trace(call, self->trace_name, &self->trace, &call->error) && open_cursors(self, &call->error);
    /* --content may be for the other trace of a pair. */
    if (ok && !cli_open_replay(call, self->trace, &self->replay) && call->content) {
        rtr_error refusal = call->error;
        call->content = NULL;
        if (!cli_open_replay(call, self->trace, &self->replay))
            call->error = refusal;
    }
    self->failure = call->error;
    self->opened = cli_now();
}

/* The first frame to run on the way to this one: a core shows no picture on the frame that it is restored to. */
static uint64_t run_up_start(projector *self, uint64_t frame, unsigned attempts)
{
    uint64_t first = rtr_trace_first_frame(self->trace);
    rtr_error damage;
    if (!self->keyframes || frame == first)
        return first;
    rtr_step step = rtr_cursor_seek(self->keyframes, frame - 1, &damage);
    while (step == RTR_STEP_MOVED && attempts--)
        step = rtr_cursor_previous(self->keyframes, &damage);
    if (step == RTR_STEP_FAILED)
        return self->began <= frame && frame - self->began < VIEW_REEL_FRAMES ? self->began : frame;
    return step == RTR_STEP_MOVED ? rtr_cursor_time(self->keyframes) + 1 : first;
}

static bool keep_picture(projector *self, uint64_t frame, rtr_error *error)
{
    const view_still *kept = view_reel_find(&self->reel, frame);
    const rtr_desync *desync = rtr_replay_desync(self->replay);
    if (kept && kept->outcome == VIEW_EXACT)
        return true;
    rtr_machine *machine = rtr_session_machine(rtr_replay_session(self->replay));
    rtr_picture picture = machine->type->picture(machine);
    if (desync || !picture.width) {
        char reason[64] = "the machine shows no picture on this frame";
        if (desync)
            snprintf(reason, sizeof reason, "the replay desyncs at frame %" PRIu64, desync->frame);
        return view_reel_keep_failure(&self->reel, frame, reason, error);
    }
    bool exact = !self->checks || (rtr_cursor_seek(self->checks, frame, error) == RTR_STEP_MOVED &&
                                   rtr_cursor_value(self->checks) == rtr_session_picture_check(&picture));
    return view_reel_keep(&self->reel, frame, exact ? VIEW_EXACT : VIEW_INEXACT, &picture, error);
}

static bool is_settled(projector *self, uint64_t frame)
{
    const view_still *still = view_reel_find(&self->reel, frame);
    return still && (still->outcome == VIEW_EXACT || still->attempts >= MOST_ATTEMPTS);
}

/* Runs one frame. A failure of the replay is the target's outcome, and not the call's. */
static bool run_towards(projector *self, uint64_t target, rtr_error *error)
{
    const view_still *tried = view_reel_find(&self->reel, target);
    uint64_t start = run_up_start(self, target, tried ? tried->attempts : 0);
    bool on_course = self->began <= start && self->next >= start && self->next <= target &&
                     (self->began == start || !rtr_replay_desync(self->replay));
    if (!on_course)
        self->began = self->next = start;
    rtr_error failure;
    if (on_course ? rtr_replay_step(self->replay, &failure) : rtr_replay_seek(self->replay, start, NULL, &failure)) {
        uint64_t frame = self->next++;
        return target - frame >= VIEW_REEL_FRAMES / 2 || keep_picture(self, frame, error);
    }
    self->began = NO_FRAME;
    return view_reel_keep_failure(&self->reel, target, failure.message, error);
}

/* An errand is seen through, since going back to a keyframe throws away the machine's place. */
static uint64_t choose_errand(projector *self)
{
    uint64_t wanted = self->reel.wanted;
    uint64_t first = wanted - RTR_MIN(wanted - rtr_trace_first_frame(self->trace), (uint64_t)VIEW_REEL_BEHIND);
    uint64_t last = RTR_MIN(wanted + VIEW_REEL_AHEAD, rtr_trace_last_frame(self->trace));
    if (!is_settled(self, wanted))
        return wanted;
    if (self->cautious)
        return NO_FRAME;
    if (self->errand >= first && self->errand <= last && !view_reel_find(&self->reel, self->errand))
        return self->errand;
    for (uint64_t frame = wanted; frame <= last; frame++)
        if (!view_reel_find(&self->reel, frame))
            return frame;
    for (uint64_t frame = wanted; !self->going_forwards && frame > first; frame--)
        if (!view_reel_find(&self->reel, frame - 1))
            return frame - 1;
    return NO_FRAME;
}

static bool has_frame(projector *self, uint64_t frame)
{
    return self->replay && rtr_trace_has_frame(self->trace, frame, &self->failure);
}

static bool prepare(projector *self, uint64_t frame, view_answer *answer, rtr_buffer *bytes, rtr_error *error)
{
    /* The recording may have grown, or the content may have turned up. */
    if (!has_frame(self, frame) && (self->replay || cli_now() > self->opened + REOPEN_SECONDS))
        open_replay(self);
    if (!has_frame(self, frame)) {
        answer->outcome = VIEW_FAILED;
        rtr_buffer_put(bytes, self->failure.message, strlen(self->failure.message));
        return true;
    }
    if (frame != self->reel.wanted)
        self->going_forwards = frame > self->reel.wanted && frame - self->reel.wanted <= VIEW_REEL_AHEAD;
    self->reel.wanted = frame;
    for (double deadline = cli_now() + PATIENCE_SECONDS; !is_settled(self, frame);) {
        if (cli_now() > deadline) {
            answer->outcome = VIEW_PENDING;
            return true;
        }
        if (!run_towards(self, frame, error))
            return false;
    }
    const view_still *still = view_reel_find(&self->reel, frame);
    answer->outcome = still->outcome;
    return view_reel_develop(&self->reel, still, bytes, error);
}

static bool answer_question(projector *self, view_question question, rtr_error *error)
{
    view_answer answer = {0};
    rtr_buffer bytes = {0};
    self->cautious = question.cautious;
    bool ok = prepare(self, question.frame, &answer, &bytes, error);
    answer.size = (uint32_t)bytes.size;
    if (ok && send(CLI_CHANNEL, &answer, sizeof answer, MSG_NOSIGNAL) > 0 && bytes.size)
        send(CLI_CHANNEL, bytes.data, bytes.size, MSG_NOSIGNAL);
    rtr_buffer_free(&bytes);
    return ok;
}

bool view_project(cli_call *call, const char *trace_name)
{
    projector *self = calloc(1, sizeof *self);
    if (!self)
        return rtr_fail_memory(&call->error);
    self->call = call;
    self->trace_name = trace_name;
    self->reel.wanted = NO_FRAME;
    open_replay(self);
    bool ok = true;
    while (ok) {
        self->errand = has_frame(self, self->reel.wanted) ? choose_errand(self) : NO_FRAME;
        view_question question;
        if (self->errand != NO_FRAME && poll(&(struct pollfd){CLI_CHANNEL, POLLIN, 0}, 1, 0) == 0)
            ok = run_towards(self, self->errand, &call->error);
        else if (recv(CLI_CHANNEL, &question, sizeof question, MSG_WAITALL) == sizeof question)
            ok = answer_question(self, question, &call->error);
        else
            break;
    }
    close_replay(self);
    view_reel_free(&self->reel);
    free(self);
    return ok;
}
