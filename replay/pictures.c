#include "replay/pictures.h"

#include "trace/compare/palette.h"
#include "trace/formats/open.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The worker's arguments, of which an empty one stands for NULL. Its request is the first and last frames. Each
 * question is then for the next frame, and the answer is a size and pixels, or empty if nothing has changed. */
enum { TRACE, STORE, CONTENT, CORE, SYSTEM_DIR, ARGUMENT_COUNT };

typedef struct picture_size {
    uint32_t width;
    uint32_t height;
} picture_size;

typedef struct shower {
    rtr_trace *trace;
    rtr_replay *replay;
    uint64_t next_frame;
    bool has_shown;
    uint64_t shown_hash;
    rtr_buffer answer;
} shower;

static bool step(shower *work, rtr_error *error)
{
    rtr_worker_report_progress();
    if (!rtr_replay_step(work->replay, error))
        return false;
    work->next_frame++;
    const rtr_desync *desync = rtr_replay_desync(work->replay);
    return !desync ||
           rtr_fail(error, RTR_ERROR_INVALID, "it does not replay here: a desync at frame %" PRIu64, desync->frame);
}

/* The replay itself does not compare a picture that a savestate need not carry. */
static bool check_picture(const shower *work, const rtr_picture *picture, rtr_error *error)
{
    rtr_column column;
    int64_t recorded;
    if (!picture->width || !rtr_trace_find_column(work->trace, RTR_NAME_PICTURE, &column))
        return true;
    if (!rtr_trace_read_signal(work->trace, work->next_frame - 1, column, &recorded, error))
        return false;
    return recorded == rtr_session_picture_check(picture) ||
           rtr_fail(error, RTR_ERROR_UNRECORDED, "a replay does not bring back the picture of frame %" PRIu64,
                    work->next_frame - 1);
}

static bool prepare_answer(shower *work, rtr_error *error)
{
    if (!step(work, error))
        return false;
    rtr_machine *machine = rtr_session_machine(rtr_replay_session(work->replay));
    rtr_picture picture = machine->type->picture(machine);
    if (!check_picture(work, &picture, error))
        return false;
    uint64_t hash = rtr_picture_hash(&picture);
    work->answer.size = 0;
    if (work->has_shown && hash == work->shown_hash)
        return true;
    work->has_shown = true;
    work->shown_hash = hash;
    rtr_image image = {0};
    if (picture.width && !rtr_image_from_picture(&picture, &image, error))
        return false;
    rtr_buffer_put(&work->answer, &(picture_size){image.width, image.height}, sizeof(picture_size));
    rtr_buffer_put(&work->answer, image.rgb, (size_t)image.width * image.height * 3);
    free(image.rgb);
    return rtr_buffer_check(&work->answer, error);
}

/* Each answer is ready before it is asked for, so that the two replays run side by side. */
static bool show_frames(shower *work, const uint64_t span[2], rtr_error *error)
{
    bool ok = true;
    while (ok && work->next_frame < span[0])
        ok = step(work, error);
    rtr_buffer question = {0};
    while (ok && work->next_frame <= span[1]) {
        ok = prepare_answer(work, error);
        if (!ok || !rtr_worker_receive(&question))
            break;
        rtr_worker_answer(work->answer.data, work->answer.size);
    }
    rtr_buffer_free(&question);
    return ok;
}

static bool run(rtr_work *work, rtr_error *error)
{
    uint64_t span[2];
    if (work->argument_count != ARGUMENT_COUNT || work->request.size != sizeof span)
        return rtr_fail(error, RTR_ERROR_INVALID, "the picture worker was not given a request");
    memcpy(span, work->request.data, sizeof span);
    const char *named[ARGUMENT_COUNT];
    for (size_t i = 0; i < ARGUMENT_COUNT; i++)
        named[i] = *work->arguments[i] ? work->arguments[i] : NULL;
    shower frames = {0};
    if (!rtr_named_open(named[STORE], work->arguments[TRACE], work->warnings, &frames.trace, error))
        return false;
    frames.next_frame = rtr_trace_first_frame(frames.trace);
    rtr_replay_desc desc = {.machine = {.content = named[CONTENT],
                                        .core = named[CORE],
                                        .system_dir = named[SYSTEM_DIR],
                                        .warnings = work->warnings}};
    bool ok = rtr_replay_open(frames.trace, &desc, &frames.replay, error);
    if (ok) {
        ok = show_frames(&frames, span, error);
        rtr_replay_close(frames.replay, &(rtr_error){0});
    }
    rtr_buffer_free(&frames.answer);
    rtr_trace_close(frames.trace);
    return ok;
}

const rtr_worker rtr_pictures_worker = {"pictures", run};

typedef struct source {
    const char *name;
    rtr_child *child;
    rtr_buffer answer;
    rtr_buffer shown; /* the last answer that was not empty */
} source;

typedef struct blank_frames {
    uint64_t first;
    uint64_t last;
    rtr_palette_verdict verdict;
} blank_frames;

typedef struct comparison {
    source sources[2];
    rtr_image images[2]; /* within the sources */
    rtr_palette_match *match;
    RTR_ARRAY(blank_frames) blanks;
    rtr_picture_finding *finding;
    rtr_progress progress;
} comparison;

static bool start(source *from, const rtr_pictures_desc *desc, int side, const rtr_diff *diff, rtr_error *error)
{
    const rtr_machine_desc *machine = &desc->machines[side];
    const char *arguments[ARGUMENT_COUNT + 1] = {desc->traces[side].name, desc->traces[side].store, machine->content,
                                                 machine->core, machine->system_dir};
    for (size_t i = 0; i < ARGUMENT_COUNT; i++)
        arguments[i] = arguments[i] ? arguments[i] : "";
    uint64_t shift = side ? (uint64_t)diff->shift : 0;
    const uint64_t span[2] = {diff->from + shift, diff->to + shift};
    rtr_child_desc child = {.worker = &rtr_pictures_worker,
                            .arguments = arguments,
                            .request = span,
                            .request_size = sizeof span,
                            .seconds = RTR_STUCK_SECONDS,
                            .warnings = machine->warnings};
    from->name = desc->traces[side].name;
    return rtr_child_start(&child, &from->child, error);
}

static bool fetch(source *from, rtr_image *image, bool *has_changed, rtr_error *error)
{
    if (!rtr_child_ask(from->child, NULL, 0, &from->answer)) {
        rtr_child_result result;
        rtr_child_end(from->child, &result);
        from->child = NULL;
        *error = result.error;
        rtr_child_result_free(&result);
        return rtr_fail_in(error, "no pictures of %s", from->name);
    }
    if (!from->answer.size)
        return true;
    rtr_buffer fresh = from->answer;
    from->answer = from->shown;
    from->shown = fresh;
    picture_size size;
    memcpy(&size, fresh.data, sizeof size);
    *image = (rtr_image){fresh.data + sizeof size, size.width, size.height};
    *has_changed = true;
    return true;
}

static void note_difference(rtr_picture_finding *finding, uint64_t first, uint64_t last,
                            const rtr_palette_verdict *verdict)
{
    if (!finding->frame_count || first < finding->first_frame) {
        finding->first_frame = first;
        finding->first_is_recoloured = !verdict->shapes_differ;
        finding->x = verdict->x;
        finding->y = verdict->y;
        memcpy(finding->colours, verdict->colours, sizeof finding->colours);
    }
    finding->last_frame = RTR_MAX(finding->last_frame, last);
    finding->frame_count += last - first + 1;
    if (!verdict->shapes_differ)
        finding->recoloured_count += last - first + 1;
}

static bool compare_frames(comparison *work, const rtr_diff *diff, rtr_error *error)
{
    rtr_palette_verdict verdict = {0};
    for (uint64_t frame = diff->from; frame <= diff->to; frame++) {
        rtr_progress progress = work->progress;
        if (progress.report && !progress.report(progress.user, frame - diff->from, diff->to - diff->from + 1))
            return rtr_fail(error, RTR_ERROR_INVALID, "the comparison of pictures was stopped");
        bool has_changed = false;
        for (int side = 0; side < 2; side++)
            if (!fetch(&work->sources[side], &work->images[side], &has_changed, error))
                return false;
        if (has_changed && !rtr_palette_judge(work->match, work->images, &verdict, error))
            return false;
        if (has_changed && verdict.is_blank && !RTR_ARRAY_PUSH(work->blanks, (blank_frames){frame, frame, verdict}))
            return rtr_fail_memory(error);
        work->finding->is_cropped |= verdict.is_cropped;
        if (verdict.differs)
            note_difference(work->finding, frame, frame, &verdict);
        else if (verdict.is_blank && work->blanks.count)
            work->blanks.items[work->blanks.count - 1].last = frame;
    }
    for (const blank_frames *blank = work->blanks.items; blank != RTR_ARRAY_END(work->blanks); blank++)
        if (!rtr_palette_allows(work->match, blank->verdict.colours))
            note_difference(work->finding, blank->first, blank->last, &blank->verdict);
    return true;
}

bool rtr_compare_pictures(void *user, const rtr_diff *diff, rtr_picture_finding *finding, rtr_error *error)
{
    comparison work = {.finding = finding, .progress = ((const rtr_pictures_desc *)user)->progress};
    bool ok = rtr_palette_match_open(&work.match, error) && start(&work.sources[0], user, 0, diff, error) &&
              start(&work.sources[1], user, 1, diff, error) && compare_frames(&work, diff, error);
    for (int side = 0; side < 2; side++) {
        rtr_child_end(work.sources[side].child, NULL);
        rtr_buffer_free(&work.sources[side].answer);
        rtr_buffer_free(&work.sources[side].shown);
    }
    rtr_palette_match_close(work.match);
    free(work.blanks.items);
    return ok;
}
