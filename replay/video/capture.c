#include "replay/video/capture.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/os/temporary.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"
#include "trace/write/running_hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

enum { USUAL_FRAME_RATE = 60 * RTR_FRAME_RATE_SECONDS, LARGEST_SIDE = 8192 };
/* A core may hand over its sound this many frames early or late. */
enum { SOUND_JITTER = 2 };

/* In front of each frame in the pictures' file. All 0 repeats the one before. */
typedef struct picture_head {
    uint32_t width;
    uint32_t height;
    uint64_t packed_size;
} picture_head;

/* A replay from a savestate leaves out the check values that savestates do not carry, so those are compared here. */
typedef struct check_value {
    rtr_lookahead ahead;
    bool differs;
} check_value;

typedef struct capturing {
    rtr_trace *trace;
    const rtr_video_desc *desc;
    rtr_capture *capture;
    rtr_replay *replay;
    FILE *pictures; /* each is NULL unless it is wanted */
    FILE *sound;
    check_value picture_check;
    check_value sound_check;
    uint64_t last_hash;
    rtr_buffer scratch;
} capturing;

static bool compare(const capturing *job, check_value *check, uint64_t hash, rtr_error *error)
{
    if (!check->ahead.cursor || !rtr_replay_is_restored(job->replay))
        return true;
    if (!rtr_lookahead_reach(&check->ahead, job->capture->first + job->capture->count, error))
        return false;
    check->differs |= check->ahead.value != (int64_t)(hash & RTR_CHECK_MASK);
    return true;
}

static bool pack_picture(capturing *job, const rtr_picture *picture, picture_head *head, rtr_error *error)
{
    if (picture->width > LARGEST_SIDE || picture->height > LARGEST_SIDE)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a picture of %ux%u is too large for a video", picture->width,
                        picture->height);
    rtr_image image;
    if (!rtr_image_from_picture(picture, &image, error))
        return false;
    size_t size = (size_t)image.width * image.height * 3;
    size_t bound = ZSTD_compressBound(size);
    uint8_t *room = rtr_buffer_room(&job->scratch, bound);
    size_t packed_size = room ? ZSTD_compress(room, bound, image.rgb, size, 1) : 0;
    free(image.rgb);
    if (!room || ZSTD_isError(packed_size))
        return rtr_fail_memory(error);
    *head = (picture_head){picture->width, picture->height, packed_size};
    job->capture->width = RTR_MAX(job->capture->width, picture->width);
    job->capture->height = RTR_MAX(job->capture->height, picture->height);
    return true;
}

static bool keep_picture(capturing *job, rtr_machine *machine, rtr_error *error)
{
    picture_head head = {0};
    rtr_picture picture = machine->type->picture(machine);
    if (picture.width && picture.height) {
        uint64_t hash = rtr_picture_hash(&picture);
        if (!compare(job, &job->picture_check, hash, error))
            return false;
        if (hash != job->last_hash && !pack_picture(job, &picture, &head, error))
            return false;
        job->last_hash = hash;
    }
    fwrite(&head, sizeof head, 1, job->pictures);
    if (head.packed_size)
        fwrite(job->scratch.data, 1, head.packed_size, job->pictures);
    return !ferror(job->pictures) || rtr_fail_errno(error, "%s", job->capture->pictures_path);
}

static uint64_t pairs_in(const rtr_capture *capture, uint64_t frames)
{
    return frames * capture->stated_rate * RTR_FRAME_RATE_SECONDS / capture->frame_rate;
}

static bool keep_sound(capturing *job, const rtr_audio *audio, rtr_error *error)
{
    rtr_capture *capture = job->capture;
    size_t size = audio->pair_count * RTR_SOUND_PAIR_SIZE;
    if (!compare(job, &job->sound_check, size ? rtr_hash(audio->samples, size) : 0, error))
        return false;
    if (audio->rate)
        capture->stated_rate = audio->rate;
    rtr_buffer *bytes = &job->scratch;
    for (size_t i = 0; i < 2 * audio->pair_count; i++)
        rtr_buffer_put_le(bytes, (uint16_t)audio->samples[i], sizeof(int16_t));
    /* A core that has gone quiet may send nothing at all. */
    uint64_t due = pairs_in(capture, capture->count + 1);
    if (!size && due >= capture->pair_count + pairs_in(capture, SOUND_JITTER))
        for (uint64_t pair = capture->pair_count; pair < due; pair++)
            rtr_buffer_put_le(bytes, 0, RTR_SOUND_PAIR_SIZE);
    if (bytes->size)
        fwrite(bytes->data, 1, bytes->size, job->sound);
    capture->pair_count += bytes->size / RTR_SOUND_PAIR_SIZE;
    bytes->size = 0;
    if (ferror(job->sound))
        return rtr_fail_errno(error, "%s", capture->sound_path);
    return rtr_buffer_check(bytes, error);
}

static bool keep_frame(capturing *job, rtr_error *error)
{
    rtr_machine *machine = rtr_session_machine(rtr_replay_session(job->replay));
    job->capture->frame_rate = machine->frame_rate ? machine->frame_rate : USUAL_FRAME_RATE;
    job->capture->aspect = machine->aspect;
    if (job->pictures && !keep_picture(job, machine, error))
        return false;
    if (job->sound && !keep_sound(job, &machine->audio, error))
        return false;
    job->capture->count++;
    return true;
}

static bool check_in_sync(const capturing *job, rtr_error *error)
{
    const rtr_desync *desync = rtr_replay_desync(job->replay);
    return !desync || job->desc->replay.other_content ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s: it does not replay here: a desync at frame %" PRIu64,
                    rtr_trace_name(job->trace), desync->frame);
}

static bool open_part(capturing *job, const char *path, const char *column_name, FILE **file, check_value *check,
                      rtr_error *error)
{
    *file = rtr_file_open(path, "w");
    if (!*file)
        return rtr_fail_errno(error, "%s", path);
    rtr_column column;
    return !rtr_trace_find_column(job->trace, column_name, &column) ||
           rtr_lookahead_open(&check->ahead, job->trace, column, job->capture->first, error);
}

static bool close_part(const char *path, FILE **file, check_value *check, rtr_error *error)
{
    rtr_cursor_close(check->ahead.cursor);
    check->ahead = (rtr_lookahead){0};
    bool closed = !*file || fclose(*file) == 0;
    *file = NULL;
    return closed || rtr_fail_errno(error, "%s", path);
}

static bool reach_first_frame(capturing *job, bool from_start, rtr_error *error)
{
    if (!from_start)
        return rtr_replay_seek(job->replay, job->capture->first, NULL, error);
    if (!rtr_replay_rewind(job->replay, error))
        return false;
    for (uint64_t frame = rtr_trace_first_frame(job->trace); frame <= job->capture->first; frame++)
        if (!rtr_replay_step(job->replay, error) || !check_in_sync(job, error))
            return false;
    return true;
}

static bool differs(const capturing *job)
{
    return job->picture_check.differs || job->sound_check.differs;
}

/* From a keyframe, it gives up as soon as the picture or the sound is not the recorded one. */
static bool run_span(capturing *job, bool from_start, rtr_error *error)
{
    rtr_capture *capture = job->capture;
    rtr_video_kind kind = job->desc->kind;
    if (kind != RTR_VIDEO_WAV &&
        !open_part(job, capture->pictures_path, RTR_NAME_PICTURE, &job->pictures, &job->picture_check, error))
        return false;
    if (kind != RTR_VIDEO_GIF &&
        !open_part(job, capture->sound_path, RTR_NAME_AUDIO, &job->sound, &job->sound_check, error))
        return false;
    if (!reach_first_frame(job, from_start, error))
        return false;
    while (check_in_sync(job, error) && keep_frame(job, error)) {
        if (capture->first + capture->count > job->desc->to || (differs(job) && !from_start))
            return true;
        if (!rtr_replay_step(job->replay, error))
            return false;
    }
    return false;
}

static bool take(capturing *job, bool from_start, rtr_error *error)
{
    rtr_capture *capture = job->capture;
    capture->count = capture->pair_count = capture->width = capture->height = 0;
    job->last_hash = 0;
    job->picture_check.differs = job->sound_check.differs = false;
    rtr_error later;
    bool ok = run_span(job, from_start, error);
    ok &= close_part(capture->pictures_path, &job->pictures, &job->picture_check, ok ? error : &later);
    ok &= close_part(capture->sound_path, &job->sound, &job->sound_check, ok ? error : &later);
    return ok;
}

static bool judge(const capturing *job, rtr_error *error)
{
    const char *name = rtr_trace_name(job->trace);
    rtr_warnings warnings = job->desc->replay.machine.warnings;
    const rtr_desync *desync = rtr_replay_desync(job->replay);
    if (desync)
        rtr_warn(warnings, "this content parts from %s at frame %" PRIu64 ", so what follows is not what was recorded",
                 name, desync->frame);
    else if (job->picture_check.differs)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: the savestate that it begins with does not bring back the recorded picture", name);
    else if (job->sound_check.differs)
        rtr_warn(warnings, "%s: the savestate that it begins with does not bring back the recorded sound exactly",
                 name);
    if (job->desc->kind == RTR_VIDEO_WAV)
        return job->capture->pair_count || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: its machine makes no sound", name);
    return job->capture->width ||
           rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: its machine shows no picture in those frames", name);
}

static bool make_folder(rtr_capture *capture, rtr_error *error)
{
    capture->folder = rtr_temporary_folder("video", error);
    if (!capture->folder)
        return false;
    capture->pictures_path = rtr_format("%s/pictures", capture->folder);
    capture->sound_path = rtr_format("%s/sound", capture->folder);
    return (capture->pictures_path && capture->sound_path) || rtr_fail_memory(error);
}

bool rtr_capture_run(rtr_trace *trace, const rtr_video_desc *desc, rtr_capture *capture, rtr_error *error)
{
    *capture = (rtr_capture){.first = desc->from};
    if (!rtr_trace_has_frame(trace, desc->from, error) || !rtr_trace_has_frame(trace, desc->to, error))
        return false;
    /* A first frame that is a savestate never runs, so it has neither picture nor sound. */
    if (desc->from == rtr_trace_first_frame(trace) && desc->from < desc->to &&
        rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        capture->first++;
    capturing job = {.trace = trace, .desc = desc, .capture = capture};
    if (!make_folder(capture, error) || !rtr_replay_open(trace, &desc->replay, &job.replay, error))
        return false;
    bool ok = take(&job, false, error);
    if (ok && differs(&job))
        ok = take(&job, true, error);
    ok = ok && judge(&job, error);
    rtr_replay_close(job.replay, &(rtr_error){0});
    rtr_buffer_free(&job.scratch);
    return ok;
}

void rtr_capture_free(rtr_capture *capture)
{
    rtr_temporary_remove(capture->folder);
    free(capture->pictures_path);
    free(capture->sound_path);
}

uint32_t rtr_capture_true_rate(const rtr_capture *capture)
{
    uint64_t due = pairs_in(capture, capture->count);
    uint64_t gap = RTR_MAX(due, capture->pair_count) - RTR_MIN(due, capture->pair_count);
    if (capture->stated_rate && gap <= pairs_in(capture, SOUND_JITTER))
        return capture->stated_rate;
    uint64_t divisor = capture->count * RTR_FRAME_RATE_SECONDS;
    return (uint32_t)RTR_MAX((capture->pair_count * capture->frame_rate + divisor / 2) / divisor, 1);
}

bool rtr_capture_read_picture(FILE *pictures, rtr_image *image, bool *is_new, rtr_error *error)
{
    picture_head head;
    if (fread(&head, sizeof head, 1, pictures) != 1)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "the temporary file of pictures is cut short");
    *is_new = head.packed_size != 0;
    if (!*is_new)
        return true;
    size_t size = (size_t)head.width * head.height * 3;
    free(image->rgb);
    *image = (rtr_image){malloc(size), head.width, head.height};
    void *packed = malloc(head.packed_size);
    bool ok = (packed && image->rgb) || rtr_fail_memory(error);
    if (ok && (fread(packed, head.packed_size, 1, pictures) != 1 ||
               ZSTD_decompress(image->rgb, size, packed, head.packed_size) != size))
        ok = rtr_fail(error, RTR_ERROR_SYSTEM, "the temporary file of pictures is damaged");
    free(packed);
    return ok;
}
