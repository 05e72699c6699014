/* Assertions about what was on the screen. */
#include "replay/archives/unpack.h"
#include "replay/content.h"
#include "replay/snapshot.h"
#include "tools/checks/assertions/check.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The picture is a help, so a folder that cannot be written to does not turn a failure into an error. */
static void show_difference(checker *check, const rtr_image *wanted, const rtr_image *found)
{
    const char *golden = check->claim->text;
    size_t stem = strlen(golden) - (rtr_path_has_extension(golden, "png") ? strlen(".png") : 0);
    char *path = rtr_format("%.*s.diff.png", (int)stem, golden);
    rtr_image panels = {0};
    if (path && rtr_image_side_by_side(wanted, found, &panels, &check->error) &&
        rtr_image_save(&panels, path, RTR_REPLACE_PICTURE, &check->error))
        rtr_buffer_printf(&check->failure, "%s shows the two side by side\n", path);
    free(panels.rgb);
    free(path);
}

static bool compare_picture(checker *check, const rtr_image *found)
{
    rtr_buffer png = {0};
    rtr_image wanted = {0};
    const char *path = check->claim->text;
    bool ok =
        rtr_file_read(path, LARGEST_FILE, &png, &check->error) &&
        (rtr_image_from_png(png.data, png.size, &wanted, &check->error) || rtr_fail_in(&check->error, "%s", path));
    size_t differences = ok ? rtr_image_count_differences(&wanted, found) : 0;
    if (ok && differences > check->claim->number) {
        rtr_buffer_printf(&check->failure, "expected this picture (%ux%u) at ", wanted.width, wanted.height);
        put_frames(check, check->frames, &check->failure);
        rtr_buffer_printf(&check->failure, ", but the run's (%ux%u) differs in %zu pixel%s\n", found->width,
                          found->height, differences, differences == 1 ? "" : "s");
        check->witness.found = rtr_hash(found->rgb, (size_t)found->width * found->height * 3);
        if (!check->suite->open_trace && (!check->suite->update || check->is_broken))
            show_difference(check, &wanted, found);
    }
    free(wanted.rgb);
    rtr_buffer_free(&png);
    return ok;
}

/* A stored screenshot says nothing of the content, core and options that the test names, until they replay to it. */
static bool confirm_stored(checker *check, const rtr_replay_desc *desc, uint64_t frame)
{
    const rtr_machine_desc *named = &desc->machine;
    if (!named->content && !named->core && !named->system_dir && !named->option_count)
        return true;
    uint64_t stored;
    if (!rtr_trace_find_event(check->trace, RTR_NAME_SCREENSHOT, frame, &stored, &check->error))
        return false;
    if (stored != frame)
        return true;
    rtr_replay *replay;
    if (!rtr_replay_open(check->trace, desc, &replay, &check->error))
        return false;
    bool ok = rtr_replay_seek(replay, frame, NULL, &check->error);
    const rtr_desync *desync = rtr_replay_desync(replay);
    if (ok && desync)
        ok = rtr_fail(&check->error, RTR_ERROR_INVALID,
                      "%s does not replay with this test's settings: a desync at frame %" PRIu64,
                      rtr_trace_name(check->trace), desync->frame);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok;
}

static bool is_content_of(const rtr_trace *trace, const char *content)
{
    char *file = rtr_content_file(content);
    char *found = file ? rtr_content_find_in(trace, file) : NULL;
    bool is_found = found != NULL;
    free(found);
    free(file);
    return is_found;
}

static bool records_option(const rtr_trace *trace, const char *key)
{
    char property[RTR_MAX_NAME + 1];
    snprintf(property, sizeof property, RTR_KEY_OPTION_PREFIX "%s", key);
    return rtr_trace_property(trace, property);
}

/* The test's settings belong to the run that was set aside, so they only fill in what the other trace does not say. */
static void follow_other_trace(const checker *check, rtr_machine_desc *machine, rtr_option kept[MOST_OPTIONS])
{
    const test_suite *suite = check->suite;
    if (suite->trace_content || (machine->content && !is_content_of(check->trace, machine->content)))
        machine->content = suite->trace_content;
    if (suite->trace_core)
        machine->core = suite->trace_core;
    if (suite->trace_system_dir)
        machine->system_dir = suite->trace_system_dir;
    size_t count = 0;
    for (size_t i = 0; i < machine->option_count; i++)
        if (!records_option(check->trace, machine->options[i].key))
            kept[count++] = machine->options[i];
    machine->options = kept;
    machine->option_count = count;
}

static bool take_picture(checker *check, rtr_image *image)
{
    rtr_replay_desc desc = {.machine = check_machine_desc(check), .progress = check_progress(check)};
    rtr_option options[MOST_OPTIONS];
    uint64_t frame = check->frames.to;
    if (check->suite->trace)
        follow_other_trace(check, &desc.machine, options);
    else if (check->test->setup.trace && !confirm_stored(check, &desc, frame))
        return false;
    return rtr_snapshot_picture(check->trace, &desc, frame, image, &check->error);
}

static bool judge_picture(checker *check, const rtr_image *found)
{
    uint64_t pixels = (uint64_t)found->width * found->height;
    if (check->claim->number >= pixels)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "the picture has only %" PRIu64 " pixels, so any would match",
                        pixels);
    bool compared = compare_picture(check, found);
    if (!check_takes_update(check, compared))
        return compared;
    return rtr_image_save(found, check->claim->text, RTR_REPLACE_EDITED, &check->error);
}

bool check_screenshot(checker *check)
{
    rtr_image found = {0};
    bool ok = take_picture(check, &found) && judge_picture(check, &found);
    free(found.rgb);
    return ok;
}
