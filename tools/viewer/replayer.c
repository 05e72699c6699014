#include "tools/viewer/replayer.h"

#include "replay/replay.h"
#include "tools/viewer/library.h"
#include "tools/viewer/picture_cache.h"
#include "trace/base/os/clock.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NO_FRAME UINT64_MAX

/* The worker's arguments, of which any may be empty. A key and a value for each option of the core follow. */
enum { STORE, TRACE, CONTENT, CORE, SYSTEM_DIR, FIRST_OPTION };
/* The first answer waits for the hash of the content, which may be a disc. */
enum { HANG_SECONDS = 60, LARGEST_PNG = 64 << 20 };
/* A picture that a savestate spoils may come right with a longer run-up. */
enum { MOST_ATTEMPTS = 3 };
/* An answer of "pending" lets the page ask for the frame that it has moved on to. */
static const double PATIENCE_SECONDS = 0.05;
static const double REOPEN_SECONDS = 2;

typedef struct replayer {
    rtr_replay_desc desc;
    const char *store;
    const char *trace_name;
    rtr_trace *trace;
    rtr_replay *replay; /* NULL after a failure to open, which `failure` explains */
    rtr_cursor *keyframes;
    rtr_cursor *checks; /* of pictures, where the replay does not check them itself */
    rtr_error failure;
    double opened;

    uint64_t began; /* the first frame of the current run, or NO_FRAME */
    uint64_t next;
    uint64_t read_ahead; /* the frame that it is running to unasked, or NO_FRAME */
    bool going_forwards;
    bool cautious;
    bool follows; /* the end of a recording, so the machine must stay there */
    view_picture_cache cache;
} replayer;

static void close_cursors(replayer *self)
{
    rtr_cursor_close(self->keyframes);
    rtr_cursor_close(self->checks);
    self->keyframes = self->checks = NULL;
}

static void close_replay(replayer *self)
{
    rtr_replay_close(self->replay, &(rtr_error){0});
    close_cursors(self);
    rtr_trace_close(self->trace);
    self->replay = NULL;
    self->trace = NULL;
    self->began = self->read_ahead = NO_FRAME;
}

static bool open_cursors(replayer *self, rtr_error *error)
{
    rtr_column column;
    if (rtr_trace_find_column(self->trace, RTR_NAME_KEYFRAME, &column) &&
        !rtr_cursor_open(self->trace, column, &self->keyframes, error))
        return false;
    return !rtr_trace_find_column(self->trace, RTR_NAME_PICTURE, &column) ||
           !(rtr_trace_header(self->trace)->columns.items[column].flags & RTR_COLUMN_UNRESTORED) ||
           rtr_cursor_open(self->trace, column, &self->checks, error);
}

static void open_replay(replayer *self)
{
    close_replay(self);
    self->opened = rtr_now();
    if (!view_open_trace(self->store, self->trace_name, (rtr_warnings){0}, &self->trace, &self->failure) ||
        !open_cursors(self, &self->failure))
        return;
    if (rtr_replay_open(self->trace, &self->desc, &self->replay, &self->failure) || !self->desc.machine.content)
        return;
    /* The content that was given may be for the other trace of a pair. */
    rtr_replay_desc own = self->desc;
    own.machine.content = NULL;
    rtr_replay_open(self->trace, &own, &self->replay, &(rtr_error){0});
}

/* The machine keeps its place, so that following a recording costs only the new frames. */
static void extend_replay(replayer *self)
{
    rtr_trace *longer;
    if (!view_open_trace(self->store, self->trace_name, (rtr_warnings){0}, &longer, &self->failure))
        return;
    bool ok = rtr_replay_extend(self->replay, longer, &self->failure);
    close_cursors(self);
    rtr_trace_close(self->trace);
    self->trace = longer;
    if (!ok || !open_cursors(self, &self->failure))
        open_replay(self);
}

static uint64_t run_up_start_by_waypoints(const replayer *self, uint64_t frame, unsigned attempts)
{
    uint64_t waypoint = rtr_replay_waypoint_before(self->replay, frame);
    while (waypoint != NO_FRAME && attempts--)
        waypoint = rtr_replay_waypoint_before(self->replay, waypoint);
    return waypoint == NO_FRAME ? rtr_trace_first_frame(self->trace) : waypoint + 1;
}

/* The first frame to run on the way to this one: a core shows no picture on the frame that it is restored to. */
static uint64_t run_up_start(replayer *self, uint64_t frame, unsigned attempts)
{
    if (rtr_trace_leaves_memory_out(self->trace))
        return run_up_start_by_waypoints(self, frame, attempts);
    uint64_t first = rtr_trace_first_frame(self->trace);
    rtr_error damage;
    if (!self->keyframes || frame == first)
        return first;
    rtr_step step = rtr_cursor_seek(self->keyframes, frame - 1, &damage);
    while (step == RTR_STEP_MOVED && attempts--)
        step = rtr_cursor_previous(self->keyframes, &damage);
    if (step == RTR_STEP_FAILED)
        return self->began <= frame && frame - self->began < VIEW_CACHE_FRAMES ? self->began : frame;
    return step == RTR_STEP_MOVED ? rtr_cursor_time(self->keyframes) + 1 : first;
}

static bool keep_picture(replayer *self, uint64_t frame, rtr_error *error)
{
    const view_cached_picture *kept = view_cache_find(&self->cache, frame);
    const rtr_desync *desync = rtr_replay_desync(self->replay);
    if (kept && kept->outcome == VIEW_EXACT)
        return true;
    rtr_machine *machine = rtr_session_machine(rtr_replay_session(self->replay));
    rtr_picture picture = machine->type->picture(machine);
    if (desync) {
        char reason[64];
        snprintf(reason, sizeof reason, "the replay desyncs at frame %" PRIu64, desync->frame);
        return view_cache_keep_failure(&self->cache, frame, VIEW_FAILED, reason, error);
    }
    if (!picture.width)
        return view_cache_keep_failure(&self->cache, frame, VIEW_BLANK, "the machine shows no picture on this frame",
                                       error);
    bool exact = !self->checks || (rtr_cursor_seek(self->checks, frame, error) == RTR_STEP_MOVED &&
                                   rtr_cursor_value(self->checks) == rtr_session_picture_check(&picture));
    return view_cache_keep(&self->cache, frame, exact ? VIEW_EXACT : VIEW_INEXACT, &picture, error);
}

static bool is_settled(replayer *self, uint64_t frame)
{
    const view_cached_picture *kept = view_cache_find(&self->cache, frame);
    return kept && (kept->outcome == VIEW_EXACT || kept->attempts >= MOST_ATTEMPTS);
}

/* Runs one frame. A failure of the replay is the target's outcome, and not the call's. */
static bool run_towards(replayer *self, uint64_t target, rtr_error *error)
{
    const view_cached_picture *tried = view_cache_find(&self->cache, target);
    uint64_t start = run_up_start(self, target, tried ? tried->attempts : 0);
    bool on_course = self->began <= start && self->next >= start && self->next <= target &&
                     (self->began == start || !rtr_replay_desync(self->replay));
    if (!on_course)
        self->began = self->next = start;
    rtr_error failure;
    if (on_course ? rtr_replay_step(self->replay, &failure) : rtr_replay_seek(self->replay, start, NULL, &failure)) {
        uint64_t frame = self->next++;
        return target - frame >= VIEW_CACHE_FRAMES / 2 || keep_picture(self, frame, error);
    }
    self->began = NO_FRAME;
    return view_cache_keep_failure(&self->cache, target, VIEW_FAILED, failure.message, error);
}

/* A run ahead is seen through, since going back to a keyframe throws away the machine's place. */
static uint64_t choose_read_ahead(replayer *self)
{
    uint64_t wanted = self->cache.wanted;
    uint64_t first = wanted - RTR_MIN(wanted - rtr_trace_first_frame(self->trace), (uint64_t)VIEW_CACHE_BEHIND);
    uint64_t last = RTR_MIN(wanted + VIEW_CACHE_AHEAD, rtr_trace_last_frame(self->trace));
    if (!is_settled(self, wanted))
        return wanted;
    if (self->cautious || self->follows)
        return NO_FRAME;
    if (self->read_ahead >= first && self->read_ahead <= last && !view_cache_find(&self->cache, self->read_ahead))
        return self->read_ahead;
    for (uint64_t frame = wanted; frame <= last; frame++)
        if (!view_cache_find(&self->cache, frame))
            return frame;
    for (uint64_t frame = wanted; !self->going_forwards && frame > first; frame--)
        if (!view_cache_find(&self->cache, frame - 1))
            return frame - 1;
    return NO_FRAME;
}

static bool has_frame(replayer *self, uint64_t frame)
{
    return self->replay && rtr_trace_has_frame(self->trace, frame, &self->failure);
}

static bool put_progress(replayer *self, view_answer *answer, rtr_buffer *bytes, rtr_error *error)
{
    if (self->began == NO_FRAME)
        return true;
    if (!view_cache_find(&self->cache, self->next - 1) && !keep_picture(self, self->next - 1, error))
        return false;
    const view_cached_picture *kept = view_cache_find(&self->cache, self->next - 1);
    if (!kept || kept->outcome != VIEW_EXACT)
        return true;
    answer->frame = kept->frame;
    return view_cache_write_png(&self->cache, kept, bytes, error);
}

static bool prepare(replayer *self, view_question question, view_answer *answer, rtr_buffer *bytes, rtr_error *error)
{
    uint64_t frame = question.frame;
    /* The recording may have grown, or the content may have turned up. */
    if (self->replay && !has_frame(self, frame))
        extend_replay(self);
    else if (!self->replay && rtr_now() > self->opened + REOPEN_SECONDS)
        open_replay(self);
    if (!has_frame(self, frame)) {
        *answer = (view_answer){frame, VIEW_FAILED, self->failure.code};
        rtr_buffer_put(bytes, self->failure.message, strlen(self->failure.message));
        return true;
    }
    if (frame != self->cache.wanted)
        self->going_forwards = frame > self->cache.wanted && frame - self->cache.wanted <= VIEW_CACHE_AHEAD;
    self->cache.wanted = frame;
    *answer = (view_answer){.frame = frame, .outcome = VIEW_PENDING};
    for (double deadline = rtr_now() + PATIENCE_SECONDS; !is_settled(self, frame);) {
        if (rtr_now() > deadline)
            return !question.wants_progress || put_progress(self, answer, bytes, error);
        if (!run_towards(self, frame, error))
            return false;
    }
    const view_cached_picture *kept = view_cache_find(&self->cache, frame);
    answer->outcome = kept->outcome;
    return view_cache_write_png(&self->cache, kept, bytes, error);
}

static bool answer_question(replayer *self, const rtr_buffer *asked, rtr_error *error)
{
    view_question question;
    view_answer answer;
    rtr_buffer bytes = {0};
    memcpy(&question, asked->data, sizeof question);
    self->cautious = question.cautious;
    self->follows = question.wants_progress;
    bool ok = prepare(self, question, &answer, &bytes, error);
    if (ok) {
        rtr_buffer_put(&bytes, &answer, sizeof answer);
        ok = rtr_buffer_check(&bytes, error);
    }
    if (ok)
        rtr_worker_answer(bytes.data, bytes.size);
    rtr_buffer_free(&bytes);
    return ok;
}

static bool answer_questions(replayer *self, rtr_error *error)
{
    rtr_buffer question = {0};
    bool ok = true;
    while (ok) {
        self->read_ahead = has_frame(self, self->cache.wanted) ? choose_read_ahead(self) : NO_FRAME;
        if (self->read_ahead != NO_FRAME && !rtr_worker_has_question())
            ok = run_towards(self, self->read_ahead, error);
        else if (rtr_worker_receive(&question))
            ok = answer_question(self, &question, error);
        else
            break;
    }
    rtr_buffer_free(&question);
    return ok;
}

/* Confirming a desync runs many frames in one step, which is no hang. */
static bool report_progress(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    rtr_worker_report_progress();
    return true;
}

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

/* It ends by being ended, so it frees nothing. */
static bool run_replayer(rtr_work *work, rtr_error *error)
{
    static replayer self;
    static RTR_ARRAY(rtr_option) options;
    char **words = work->arguments;
    for (int i = FIRST_OPTION; i + 1 < work->argument_count; i += 2)
        if (!RTR_ARRAY_PUSH(options, (rtr_option){words[i], words[i + 1]}))
            return rtr_fail_memory(error);
    self.cache.wanted = NO_FRAME;
    self.store = words[STORE];
    self.trace_name = words[TRACE];
    self.desc.machine = (rtr_machine_desc){.content = unless_empty(words[CONTENT]),
                                           .core = unless_empty(words[CORE]),
                                           .system_dir = unless_empty(words[SYSTEM_DIR]),
                                           .options = options.items,
                                           .option_count = options.count,
                                           .warnings = work->warnings};
    self.desc.progress = (rtr_progress){report_progress, NULL};
    self.desc.keeps_waypoints = true;
    open_replay(&self);
    return answer_questions(&self, error);
}

const rtr_worker view_replay_worker = {"replayer", run_replayer};

bool view_replayer_start(const char *store, const char *trace_name, const rtr_machine_desc *machine, rtr_child **child,
                         rtr_error *error)
{
    const char **words = calloc(FIRST_OPTION + 2 * machine->option_count + 1, sizeof *words);
    if (!words)
        return rtr_fail_memory(error);
    words[STORE] = store;
    words[TRACE] = trace_name;
    words[CONTENT] = machine->content ? machine->content : "";
    words[CORE] = machine->core ? machine->core : "";
    words[SYSTEM_DIR] = machine->system_dir ? machine->system_dir : "";
    for (size_t i = 0; i < machine->option_count; i++) {
        words[FIRST_OPTION + 2 * i] = machine->options[i].key;
        words[FIRST_OPTION + 2 * i + 1] = machine->options[i].value;
    }
    rtr_child_desc desc = {.worker = &view_replay_worker,
                           .arguments = words,
                           .seconds = HANG_SECONDS,
                           .reply_limit = LARGEST_PNG,
                           .output = RTR_CHILD_OUTPUT_SHOWN,
                           .warnings = machine->warnings};
    bool ok = rtr_child_start(&desc, child, error);
    free(words);
    return ok;
}
