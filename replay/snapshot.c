#include "replay/snapshot.h"

#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

static bool read_stored(rtr_trace *trace, const rtr_replay_desc *desc, const char *column, uint64_t frame,
                        rtr_buffer *bytes)
{
    /* What is stored came from the recorded build. */
    if (desc->other_content && desc->machine.content)
        return false;
    uint64_t found;
    rtr_error error;
    if (rtr_trace_read_event(trace, column, frame, &found, bytes, &error))
        return found == frame;
    if (error.code != RTR_ERROR_NOT_FOUND)
        rtr_warn(desc->machine.warnings, "%s", error.message);
    return false;
}

static bool check_in_sync(const rtr_trace *trace, const rtr_replay *replay, rtr_error *error)
{
    const rtr_desync *desync = rtr_replay_desync(replay);
    return !desync || rtr_fail(error, RTR_ERROR_INVALID, "%s: it does not replay here: a desync at frame %" PRIu64,
                               rtr_trace_name(trace), desync->frame);
}

/* Where a savestate does not carry the picture, only a run from the start is sure to show the recorded one. */
static bool reach_picture(rtr_trace *trace, rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_PICTURE, &column) ||
        !(rtr_trace_header(trace)->columns.items[column].flags & RTR_COLUMN_UNRESTORED))
        return rtr_replay_seek(replay, frame, NULL, error);
    for (uint64_t done = rtr_trace_first_frame(trace); done <= frame && !rtr_replay_desync(replay); done++)
        if (!rtr_replay_step(replay, error))
            return false;
    return true;
}

/* The replay itself does not compare a picture that a savestate need not carry. */
static bool check_picture(rtr_trace *trace, uint64_t frame, const rtr_picture *picture, rtr_error *error)
{
    rtr_column column;
    int64_t recorded;
    if (!picture->width || !rtr_trace_find_column(trace, RTR_NAME_PICTURE, &column))
        return true;
    if (!rtr_trace_read_signal(trace, frame, column, &recorded, error))
        return false;
    return recorded == rtr_session_picture_check(picture) ||
           rtr_fail(error, RTR_ERROR_UNRECORDED,
                    "%s: the savestate that it begins with does not bring back the recorded picture",
                    rtr_trace_name(trace));
}

static rtr_picture picture_of(rtr_replay *replay)
{
    rtr_machine *machine = rtr_session_machine(rtr_replay_session(replay));
    return machine->type->picture(machine);
}

static bool replay_picture(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_image *image,
                           rtr_error *error)
{
    rtr_replay *replay;
    if (!rtr_replay_open(trace, desc, &replay, error))
        return false;
    bool ok = reach_picture(trace, replay, frame, error) && check_in_sync(trace, replay, error);
    if (ok) {
        rtr_picture picture = picture_of(replay);
        ok = check_picture(trace, frame, &picture, error) && rtr_image_from_picture(&picture, image, error);
    }
    rtr_replay_close(replay, &(rtr_error){0});
    return ok;
}

bool rtr_snapshot_picture(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_image *image,
                          rtr_error *error)
{
    rtr_buffer png = {0};
    bool ok = read_stored(trace, desc, RTR_NAME_SCREENSHOT, frame, &png)
                  ? rtr_image_from_png(png.data, png.size, image, error)
                  : replay_picture(trace, desc, frame, image, error);
    rtr_buffer_free(&png);
    return ok || rtr_fail_in(error, "no picture of frame %" PRIu64, frame);
}

static bool reach_state(rtr_trace *trace, rtr_replay *replay, uint64_t frame, rtr_buffer *state, rtr_error *error)
{
    return rtr_replay_seek(replay, frame, NULL, error) && check_in_sync(trace, replay, error) &&
           rtr_session_save_state(rtr_replay_session(replay), state, error);
}

bool rtr_snapshot_state(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *state,
                        rtr_error *error)
{
    if (read_stored(trace, desc, RTR_NAME_KEYFRAME, frame, state))
        return true;
    rtr_replay *replay;
    if (!rtr_replay_open(trace, desc, &replay, error))
        return false;
    bool ok = reach_state(trace, replay, frame, state, error);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok;
}

static bool shows_recorded_picture(rtr_trace *trace, rtr_replay *replay, uint64_t frame)
{
    rtr_picture picture = picture_of(replay);
    return picture.width && check_picture(trace, frame, &picture, &(rtr_error){0});
}

static bool keep_lost_picture(rtr_trace *trace, rtr_replay *replay, uint64_t frame, const rtr_buffer *state,
                              rtr_buffer *png, rtr_error *error)
{
    if (!shows_recorded_picture(trace, replay, frame))
        return true;
    rtr_picture picture = picture_of(replay);
    if (!rtr_picture_to_png(&picture, false, png, error) || !rtr_replay_rewind(replay, error))
        return false;
    if (rtr_replay_return(replay, frame, state, &(rtr_error){0}) && shows_recorded_picture(trace, replay, frame))
        png->size = 0;
    return true;
}

bool rtr_snapshot_start(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *state,
                        rtr_buffer *png, rtr_error *error)
{
    rtr_replay *replay;
    if (!rtr_replay_open(trace, desc, &replay, error))
        return false;
    bool ok =
        reach_state(trace, replay, frame, state, error) && keep_lost_picture(trace, replay, frame, state, png, error);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok;
}

static bool records_battery(const rtr_trace *trace)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    for (size_t i = 0; i < map->areas.count; i++)
        if (map->areas.items[i].kind == RTR_AREA_SAVE && rtr_trace_covers(trace, map->areas.items[i].address, 1))
            return true;
    return false;
}

/* Nothing checks the part of a battery that is not in recorded memory, so no keyframe that may lack it will do. */
static bool reach_battery(rtr_trace *trace, rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    if (!rtr_session_machine(rtr_replay_session(replay))->states_may_lack_battery)
        return rtr_replay_seek(replay, frame, NULL, error);
    if (rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME) && !records_battery(trace))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: cannot tell what the battery holds: the trace begins at a savestate, which on this core "
                        "may lack it; use the trace that it came from",
                        rtr_trace_name(trace));
    for (uint64_t done = rtr_trace_first_frame(trace); done <= frame && !rtr_replay_desync(replay); done++)
        if (!rtr_replay_step(replay, error))
            return false;
    return true;
}

bool rtr_snapshot_battery(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *battery,
                          bool *is_folder, rtr_error *error)
{
    rtr_replay *replay;
    if (!rtr_replay_open(trace, desc, &replay, error))
        return false;
    *is_folder = rtr_session_machine(rtr_replay_session(replay))->type->battery_is_folder;
    bool ok = reach_battery(trace, replay, frame, error) && check_in_sync(trace, replay, error) &&
              rtr_session_save_battery(rtr_replay_session(replay), battery, error);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok && (battery->size ||
                  rtr_fail(error, RTR_ERROR_NOT_FOUND,
                           "%s: there is no save at frame %" PRIu64 ": the game has no battery, or has saved nothing",
                           rtr_trace_name(trace), frame));
}
