#include "trace/formats/duckstation/regtest.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/picture.h"
#include "trace/base/text.h"
#include "trace/formats/duckstation/captures.h"
#include "trace/model/names.h"
#include "trace/model/shot_line.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LOG_NAME "regtest.log"

typedef struct logged_shot {
    char *label;
    uint64_t tick;
    size_t line;
} logged_shot;

typedef struct regtest {
    const rtr_regtest_desc *desc;
    char *log_path;
    char *frames_path;
    RTR_ARRAY(logged_shot) shots;
    rtr_captures captures;
    rtr_writer *writer;
    rtr_column screenshot;
    rtr_column picture;
    rtr_column distance;
} regtest;

static bool mentions_a_marker(const char *path)
{
    rtr_lines lines;
    rtr_error ignored;
    if (!rtr_lines_open(path, &lines, &ignored))
        return false;
    bool found = false;
    while (!found && rtr_lines_next(&lines))
        found = strstr(lines.text, RTR_SHOT_WORD) != NULL;
    rtr_lines_close(&lines, &ignored);
    return found;
}

static bool find_paths(regtest *run, const char *path)
{
    bool is_folder = rtr_file_is_folder(path);
    char *folder = is_folder ? strdup(path) : rtr_path_folder(path);
    run->log_path = is_folder ? rtr_format("%s/" LOG_NAME, path) : strdup(path);
    run->frames_path = folder ? rtr_format("%s/frames", folder) : NULL;
    free(folder);
    return run->log_path && run->frames_path;
}

static void release(regtest *run)
{
    for (size_t i = 0; i < run->shots.count; i++)
        free(run->shots.items[i].label);
    free(run->shots.items);
    rtr_captures_free(&run->captures);
    free(run->log_path);
    free(run->frames_path);
}

bool rtr_regtest_accepts(const char *path)
{
    regtest run = {0};
    bool accepted = find_paths(&run, path) && rtr_file_exists(run.log_path) &&
                    (strcmp(rtr_path_name(run.log_path), LOG_NAME) == 0 ||
                     (rtr_file_is_folder(run.frames_path) && mentions_a_marker(run.log_path)));
    release(&run);
    return accepted;
}

/* Of two shots with one label, the later counts. */
static bool add_shot(regtest *run, const char *label, uint64_t tick, size_t line)
{
    for (logged_shot *shot = run->shots.items; shot != RTR_ARRAY_END(run->shots); shot++) {
        if (strcmp(shot->label, label) == 0) {
            *shot = (logged_shot){shot->label, tick, line};
            return true;
        }
    }
    char *copy = strdup(label);
    if (copy && RTR_ARRAY_PUSH(run->shots, (logged_shot){copy, tick, line}))
        return true;
    free(copy);
    return false;
}

static bool read_marker(regtest *run, rtr_lines *lines, char *line, rtr_error *error)
{
    char *text = strstr(line, RTR_SHOT_WORD);
    if (!text || !strstr(text, "label="))
        return true;
    rtr_shot_line shot;
    if (!rtr_shot_line_parse(text, &shot) || (!shot.tick && strstr(shot.rest, "tick")))
        return rtr_lines_fail(lines, error, "expected '" RTR_SHOT_WORD " label=LABEL frame=NUMBER tick=NUMBER'");
    uint64_t frame = strtoull(shot.frame, NULL, 10);
    uint64_t tick = !shot.tick ? frame : strtoull(shot.tick, NULL, 10);
    if (tick > UINT32_MAX)
        return rtr_lines_fail(lines, error, "the marker's tick is more than a PS1 can count");
    if (tick < frame && !lines->terminated)
        return rtr_lines_fail(lines, error, "the log is cut off in the middle of this marker's tick");
    const char *label = shot.label;
    if (strlen(label) > RTR_MAX_NAME || !rtr_text_is_utf8(label, strlen(label)))
        return rtr_lines_fail(lines, error, "a label must be UTF-8 of at most %d bytes", RTR_MAX_NAME);
    return add_shot(run, label, tick, lines->number) || rtr_fail_memory(error);
}

static int compare_shots(const void *a, const void *b)
{
    const logged_shot *left = a;
    const logged_shot *right = b;
    if (left->tick != right->tick)
        return left->tick < right->tick ? -1 : 1;
    return RTR_COMPARE(left->line, right->line);
}

static bool read_log(regtest *run, rtr_error *error)
{
    rtr_lines lines;
    bool ok = rtr_lines_open(run->log_path, &lines, error);
    if (ok) {
        /* A guest may end its own lines with CR alone. */
        while (ok && rtr_lines_next(&lines))
            for (char *rest = lines.text; ok && rest;)
                ok = read_marker(run, &lines, strsep(&rest, "\r"), error);
        ok = rtr_lines_close(&lines, error) && ok;
    }
    if (ok && !run->shots.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND,
                        "%s: no " RTR_SHOT_WORD " lines; was the guest's script enabled, and its TTY logged?",
                        run->log_path);
    if (ok)
        qsort(run->shots.items, run->shots.count, sizeof *run->shots.items, compare_shots);
    return ok;
}

static bool store_capture(regtest *run, const rtr_capture *capture, uint64_t distance, rtr_error *error)
{
    rtr_buffer png = {0};
    rtr_image image = {0};
    bool ok = rtr_file_read(capture->path, RTR_MAX_EVENT, &png, error) &&
              (rtr_image_from_png(png.data, png.size, &image, error) || rtr_fail_in(error, "%s", capture->path));
    if (ok) {
        /* A check value of the pixels lets `diff` compare two runs, however their files were compressed. */
        uint64_t check = rtr_hash_more(image.width, image.rgb, (size_t)image.width * image.height * 3);
        rtr_writer_set(run->writer, run->picture, (uint32_t)check);
        rtr_writer_set(run->writer, run->distance, (int64_t)distance);
        rtr_writer_emit(run->writer, run->screenshot, png.data, png.size);
    }
    free(image.rgb);
    rtr_buffer_free(&png);
    return ok;
}

/* `next` is the first capture at or after the shot's tick. */
static bool take_picture(regtest *run, const logged_shot *shot, size_t next, rtr_error *error)
{
    const rtr_capture *captures = run->captures.items;
    if (next == run->captures.count) {
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "the captures end before it, at frame %" PRIu64, captures[next - 1].frame);
    } else if (captures[next].frame - shot->tick > run->desc->max_distance) {
        rtr_fail(error, RTR_ERROR_NOT_FOUND,
                 "the next capture is frame %" PRIu64 ", at distance %" PRIu64 ", and max-distance is %" PRIu64,
                 captures[next].frame, captures[next].frame - shot->tick, run->desc->max_distance);
    } else if (next + 1 < run->captures.count && captures[next + 1].frame == captures[next].frame) {
        return rtr_fail(error, RTR_ERROR_INVALID, "%s and %s are both frame %" PRIu64 "; keep one run's captures",
                        captures[next].path, captures[next + 1].path, captures[next].frame);
    } else {
        return store_capture(run, &captures[next], captures[next].frame - shot->tick, error);
    }
    rtr_fail_in(error, "%s:%zu: no screenshot for '%s' at tick %" PRIu64, run->log_path, shot->line, shot->label,
                shot->tick);
    if (run->desc->allow_missing)
        rtr_warn(run->desc->warnings, "%s", error->message);
    return run->desc->allow_missing;
}

static bool write_shots(regtest *run, rtr_error *error)
{
    if (!run->captures.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no captures named frame_NUMBER.png", run->frames_path);
    rtr_writer *writer = run->writer;
    run->picture = rtr_writer_add_signal(writer, RTR_NAME_PICTURE);
    run->distance = rtr_writer_add_signal(writer, RTR_NAME_CAPTURE_DISTANCE);
    run->screenshot = rtr_writer_add_events(writer, RTR_NAME_SCREENSHOT);
    rtr_writer_flag(writer, run->screenshot, RTR_COLUMN_ASIDE);
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, "duckstation");

    const logged_shot *shot = run->shots.items;
    const logged_shot *end = shot + run->shots.count;
    /* Every run begins at frame 0, so that two of them can be compared. */
    bool ok = shot->tick == 0 || rtr_writer_end_frame(writer, error);
    for (size_t next = 0; ok && shot < end;) {
        const logged_shot *first = shot;
        while (next < run->captures.count && run->captures.items[next].frame < first->tick)
            next++;
        rtr_writer_skip_to(writer, first->tick);
        for (; shot < end && shot->tick == first->tick; shot++)
            rtr_writer_mark(writer, shot->label);
        ok = take_picture(run, first, next, error) && rtr_writer_end_frame(writer, error);
    }
    return ok;
}

bool rtr_regtest_read(const rtr_regtest_desc *desc, rtr_writer *writer, rtr_error *error)
{
    regtest run = {.desc = desc, .writer = writer};
    bool ok = (find_paths(&run, desc->path) || rtr_fail_memory(error)) && read_log(&run, error) &&
              rtr_captures_find(run.frames_path, &run.captures, error) && write_shots(&run, error);
    release(&run);
    return ok;
}
