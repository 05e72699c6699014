/* The route for a frame's picture: from a projector, else the nearest screenshot. */
#include "tools/viewer/pictures.h"

#include "replay/replay.h"
#include "tools/cli/spawn.h"
#include "tools/viewer/projector.h"
#include "tools/viewer/request.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The first answer waits for the hash of the content, which may be a disc. */
enum { SEAT_COUNT = 4, HANG_SECONDS = 60, LARGEST_PNG = 64 << 20, FRAMES_AFTER_CRASH = 1024 };

typedef struct seat {
    /* Under the library's lock. */
    const view_entry *promised_to;
    double promised_at;

    pthread_mutex_t lock;
    const view_entry *entry;
    uint64_t version;
    double used;
    pid_t child; /* 0 when there is none */
    int channel;
    bool cautious; /* it has crashed, perhaps on a frame that nobody asked for */
    uint64_t crash_frame;
    rtr_error crash; /* its code is 0 until one is certain */
} seat;

struct view_projectors {
    rtr_words arguments;
    seat seats[SEAT_COUNT];
};

static bool pass_on(rtr_words *words, const char *option, const char *value, rtr_error *error)
{
    return !value || rtr_words_add(words, rtr_format("--%s=%s", option, value), error);
}

bool view_projectors_open(const cli_call *call, view_projectors **projectors, rtr_error *error)
{
    if (!(*projectors = calloc(1, sizeof **projectors)))
        return rtr_fail_memory(error);
    for (size_t i = 0; i < SEAT_COUNT; i++)
        pthread_mutex_init(&(*projectors)->seats[i].lock, NULL);
    rtr_words *words = &(*projectors)->arguments;
    bool ok = pass_on(words, "store", call->store_path, error) && pass_on(words, "core", call->core, error) &&
              pass_on(words, "system-dir", call->system_dir, error) && pass_on(words, "content", call->content, error);
    for (size_t i = 0; ok && i < call->options.count; i++)
        ok = rtr_words_add(
            words, rtr_format("--option=%s=%s", call->options.items[i].key, call->options.items[i].value), error);
    return ok;
}

/* Gives the child's status. Hung up on, it removes its core's temporary folder, unless it is stuck in a frame. */
static int end_child(seat *place)
{
    int status = 0;
    if (place->child) {
        enum { GRACE_MILLISECONDS = 500 };
        close(place->channel);
        for (int waited = 0; waitpid(place->child, &status, WNOHANG) == 0; waited++) {
            if (waited == GRACE_MILLISECONDS)
                kill(place->child, SIGKILL);
            usleep(1000);
        }
    }
    place->child = 0;
    return status;
}

void view_projectors_tidy(view_projectors *projectors, double since)
{
    for (seat *place = projectors->seats; place < projectors->seats + SEAT_COUNT; place++) {
        if (pthread_mutex_trylock(&place->lock) != 0)
            continue;
        if (place->used < since)
            end_child(place);
        pthread_mutex_unlock(&place->lock);
    }
}

void view_projectors_close(view_projectors *projectors)
{
    if (!projectors)
        return;
    view_projectors_tidy(projectors, INFINITY);
    rtr_words_free(&projectors->arguments);
    free(projectors);
}

static bool start_child(const rtr_words *arguments, seat *place, rtr_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return rtr_fail_errno(error, "cannot start a replay");
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = HANG_SECONDS}, sizeof(struct timeval));
    const char *head[] = {"/proc/self/exe", "--" VIEW_PROJECT_OPTION, place->entry->name};
    const char **words = calloc(RTR_COUNT(head) + arguments->count + 1, sizeof *words);
    if (words) {
        memcpy(words, head, sizeof head);
        memcpy(words + RTR_COUNT(head), arguments->items, arguments->count * sizeof *words);
    }
    bool ok = words ? cli_spawn(words, ends[1], &place->child, error) : rtr_fail_memory(error);
    free(words);
    close(ends[1]);
    place->channel = ends[0];
    if (!ok) {
        place->child = 0;
        close(ends[0]);
    }
    return ok;
}

static bool exchange(const seat *place, uint64_t frame, view_answer *answer, rtr_buffer *bytes)
{
    view_question question = {frame, place->cautious};
    if (send(place->channel, &question, sizeof question, MSG_NOSIGNAL) != sizeof question ||
        recv(place->channel, answer, sizeof *answer, MSG_WAITALL) != sizeof *answer || answer->outcome > VIEW_FAILED ||
        answer->size > LARGEST_PNG || !rtr_buffer_room(bytes, answer->size) ||
        (answer->size && recv(place->channel, bytes->data, answer->size, MSG_WAITALL) != answer->size))
        return false;
    bytes->size = answer->size;
    return true;
}

static void note_crash(seat *place, uint64_t frame, int status)
{
    place->crash_frame = frame;
    rtr_fail(&place->crash, RTR_ERROR_SYSTEM, "the core %s on the way to frame %" PRIu64 " (%s)",
             WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? "hung" : "crashed", frame,
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

/* The PNG is left empty unless there is a picture. */
static view_outcome project(const rtr_words *arguments, seat *place, uint64_t frame, rtr_buffer *png, rtr_error *reason)
{
    view_answer answer;
    if (place->crash.code && frame - place->crash_frame < FRAMES_AFTER_CRASH) {
        *reason = place->crash;
        return VIEW_FAILED;
    }
    if (!place->child && !start_child(arguments, place, reason))
        return VIEW_FAILED;
    if (!exchange(place, frame, &answer, png)) {
        int status = end_child(place);
        if (place->cautious)
            note_crash(place, frame, status);
        place->cautious = true;
        return VIEW_PENDING;
    }
    if (answer.outcome == VIEW_FAILED) {
        rtr_fail(reason, RTR_ERROR_INVALID, "%.*s", (int)png->size, (const char *)png->data);
        png->size = 0;
    }
    return (view_outcome)answer.outcome;
}

static seat *find_seat(view_projectors *projectors, const view_entry *entry)
{
    seat *found = projectors->seats;
    for (seat *place = projectors->seats; place < projectors->seats + SEAT_COUNT; place++)
        if (found->promised_to != entry && (place->promised_to == entry || place->promised_at < found->promised_at))
            found = place;
    found->promised_to = entry;
    found->promised_at = cli_now();
    return found;
}

/* Lets go of the library meanwhile, so that values keep coming while a machine runs. */
static view_outcome replay_picture(view_request *request, const view_entry *entry, uint64_t frame, rtr_error *reason)
{
    if (!rtr_replay_check_trace(entry->trace, reason)) {
        rtr_fail(reason, RTR_ERROR_UNSUPPORTED, "an imported trace cannot be replayed");
        return VIEW_FAILED;
    }
    seat *place = find_seat(request->projectors, entry);
    uint64_t version = entry->version;
    pthread_mutex_unlock(&request->library->lock);
    pthread_mutex_lock(&place->lock);
    if (place->entry != entry || place->version != version) {
        end_child(place);
        place->entry = entry;
        place->version = version;
        place->cautious = false;
        place->crash = (rtr_error){0};
    }
    view_outcome outcome = project(&request->projectors->arguments, place, frame, &request->png, reason);
    place->used = cli_now();
    pthread_mutex_unlock(&place->lock);
    pthread_mutex_lock(&request->library->lock);
    return outcome;
}

/* Leaves the PNG empty when the trace has none. Of two equally near, it takes the earlier. */
static bool nearest_screenshot(rtr_trace *trace, uint64_t frame, uint64_t *taken, rtr_buffer *png, rtr_error *error)
{
    rtr_column column;
    rtr_cursor *cursor;
    if (!rtr_trace_find_column(trace, RTR_NAME_SCREENSHOT, &column))
        return true;
    if (!rtr_cursor_open(trace, column, &cursor, error))
        return false;
    rtr_step before = rtr_cursor_seek(cursor, frame, error);
    *taken = before == RTR_STEP_MOVED ? rtr_cursor_time(cursor) : 0;
    rtr_step after = before == RTR_STEP_FAILED ? before : rtr_cursor_next(cursor, error);
    if (after == RTR_STEP_MOVED && (before == RTR_STEP_END || rtr_cursor_time(cursor) - frame < frame - *taken))
        *taken = rtr_cursor_time(cursor);
    rtr_cursor_close(cursor);
    return after != RTR_STEP_FAILED && ((before == RTR_STEP_END && after == RTR_STEP_END) ||
                                        rtr_trace_read_event(trace, RTR_NAME_SCREENSHOT, *taken, taken, png, error));
}

bool view_get_picture(view_request *request)
{
    static const char *const sources[] = {"replay", "inexact", "pending"};
    view_entry *entry;
    uint64_t frame;
    rtr_error reason;
    if (!view_need_trace(request, "trace", &entry) || !view_need_frame(request, "frame", entry, &frame))
        return false;
    view_outcome outcome = replay_picture(request, entry, frame, &reason);
    if (outcome != VIEW_FAILED) {
        request->json = json_pack("{s:s, s:o}", "source", sources[outcome], "frame", view_integer(frame));
        return true;
    }
    if (!view_entry_open(request->library, entry, &request->error) ||
        !nearest_screenshot(entry->trace, frame, &frame, &request->png, &request->error))
        return false;
    request->json = json_pack("{s:s, s:o, s:o}", "source", request->png.size ? "screenshot" : "none", "frame",
                              view_integer(frame), "reason", view_text(reason.message));
    return true;
}
