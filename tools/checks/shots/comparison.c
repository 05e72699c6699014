#include "tools/checks/shots/comparison.h"

#include "tools/checks/shots/markers.h"
#include "trace/base/file.h"
#include "trace/base/patterns.h"
#include "trace/formats/duckstation/regtest.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <ctype.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Leaves room in a 255-byte file name for a number, the extension and a temporary suffix. */
enum { MAX_STEM = 200 };

const char *shot_verdict_name(shot_verdict verdict)
{
    static const char *const names[] = {
        [SHOT_UNCOMPARED] = "", [SHOT_SAME] = "same",       [SHOT_CHANGED] = "changed",
        [SHOT_ADDED] = "added", [SHOT_REMOVED] = "removed",
    };
    return names[verdict];
}

bool shot_load(const shot_comparison *comparison, const shot_pair *pair, unsigned side, rtr_buffer *png,
               rtr_image *image, rtr_error *error)
{
    rtr_trace *trace = comparison->traces[side];
    uint64_t frame = pair->sides[side].frame;
    return rtr_trace_read_event(trace, RTR_NAME_SCREENSHOT, frame, &frame, png, error) &&
           (rtr_image_from_png(png->data, png->size, image, error) ||
            rtr_fail_in(error, "%s: the screenshot at frame %" PRIu64, rtr_trace_name(trace), frame));
}

/* `places` maps each label to its pair's position. */
static shot_pair *pair_for(shot_comparison *comparison, json_t *places, const char *label)
{
    const json_t *place = json_object_get(places, label);
    if (place)
        return &comparison->pairs.items[json_integer_value(place)];
    size_t index = comparison->pairs.count;
    bool added = json_object_set_new_nocheck(places, label, json_integer((json_int_t)index)) == 0 &&
                 RTR_ARRAY_PUSH(comparison->pairs, (shot_pair){.label = label});
    return added ? &comparison->pairs.items[index] : NULL;
}

static bool add_side(shot_comparison *comparison, unsigned side, json_t *places, rtr_error *error)
{
    rtr_trace *trace = comparison->traces[side];
    if (rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED))
        return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s is stripped, so it has no screenshots until it is replayed",
                        rtr_trace_name(trace));
    rtr_column distances;
    bool imported = rtr_trace_find_column(trace, RTR_NAME_CAPTURE_DISTANCE, &distances);
    shot_markers markers = {0};
    bool ok = shot_list_markers(trace, &markers, error);
    for (size_t i = 0; ok && i < markers.count; i++) {
        const shot_marker *marker = &markers.items[i];
        if (!marker->is_shot) {
            ok = side == SHOT_THEIRS || RTR_ARRAY_PUSH(comparison->unshot, marker->label) || rtr_fail_memory(error);
            continue;
        }
        shot_pair *pair = pair_for(comparison, places, marker->label);
        int64_t distance = 0;
        ok = (pair || rtr_fail_memory(error)) &&
             (!imported || rtr_trace_read_signal(trace, marker->frame, distances, &distance, error));
        if (ok)
            pair->sides[side] = (shot_side){.present = true, .frame = marker->frame, .distance = (uint64_t)distance};
    }
    free(markers.items);
    return ok;
}

static bool judge(const shot_comparison *comparison, shot_pair *pair, rtr_error *error)
{
    rtr_buffer png = {0};
    rtr_image images[SHOT_SIDES] = {0};
    bool ok = true;
    for (unsigned side = 0; ok && side < SHOT_SIDES; side++) {
        ok = !pair->sides[side].present || shot_load(comparison, pair, side, &png, &images[side], error);
        pair->sides[side].width = images[side].width;
        pair->sides[side].height = images[side].height;
    }
    if (!pair->sides[SHOT_OURS].present) {
        pair->verdict = SHOT_REMOVED;
    } else if (!pair->sides[SHOT_THEIRS].present) {
        pair->verdict = comparison->traces[SHOT_THEIRS] ? SHOT_ADDED : SHOT_UNCOMPARED;
    } else if (ok) {
        pair->different_pixels = rtr_image_count_differences(&images[SHOT_OURS], &images[SHOT_THEIRS]);
        pair->verdict = pair->different_pixels ? SHOT_CHANGED : SHOT_SAME;
    }
    free(images[SHOT_OURS].rgb);
    free(images[SHOT_THEIRS].rgb);
    rtr_buffer_free(&png);
    return ok;
}

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Nothing in the stem can leave the folder, hide the file, or pass for an option or for a shell's syntax. */
static void make_stem(const char *label, char stem[MAX_STEM + 1])
{
    size_t size = strnlen(label, MAX_STEM);
    while (size && continues_a_character(label[size]))
        size--;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)label[i];
        bool safe = !isascii(byte) || isalnum(byte) || (i > 0 && (byte == '-' || byte == '.'));
        stem[i] = safe ? label[i] : '_';
    }
    stem[size] = 0;
    /* Windows takes these for devices, whatever follows the dot. */
    if (rtr_matches("@(con|prn|aux|nul|com[0-9]|lpt[0-9])?(.*)", stem, RTR_MATCH_ANY_CASE | RTR_MATCH_GROUPS)) {
        char *dot = strchr(stem, '.');
        memcpy(dot ? dot : stem + size, "_", dot ? 1 : sizeof "_");
    }
}

/* `taken` counts the uses of each stem, in lower case, since a report may be copied to a disk that ignores case. */
static bool name_file(shot_pair *pair, char *stem, json_t *taken)
{
    char key[MAX_STEM + 1];
    for (size_t i = 0; i <= strlen(stem); i++)
        key[i] = (char)tolower((unsigned char)stem[i]);
    json_int_t uses = json_integer_value(json_object_get(taken, key)) + 1;
    pair->file = rtr_format(uses == 1 ? "%s.png" : "%s~%lld.png", stem, (long long)uses);
    return pair->file && json_object_set_new_nocheck(taken, key, json_integer(uses)) == 0;
}

/* Labels that are safe as they stand choose first. */
static bool name_files(shot_comparison *comparison, rtr_error *error)
{
    json_t *taken = json_object();
    bool ok = true;
    for (int altered = 0; altered <= 1; altered++) {
        for (size_t i = 0; ok && i < comparison->pairs.count; i++) {
            shot_pair *pair = &comparison->pairs.items[i];
            char stem[MAX_STEM + 1];
            make_stem(pair->label, stem);
            if ((strcmp(stem, pair->label) != 0) == altered)
                ok = name_file(pair, stem, taken) || rtr_fail_memory(error);
        }
    }
    json_decref(taken);
    return ok;
}

bool shot_comparison_make(shot_comparison *comparison, rtr_error *error)
{
    json_t *places = json_object();
    bool ok = add_side(comparison, SHOT_OURS, places, error) &&
              (!comparison->traces[SHOT_THEIRS] || add_side(comparison, SHOT_THEIRS, places, error));
    json_decref(places);
    if (ok && !comparison->pairs.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no shots; a script takes one with `shot LABEL`",
                        comparison->names[SHOT_OURS]);
    for (size_t i = 0; ok && i < comparison->pairs.count; i++) {
        ok = judge(comparison, &comparison->pairs.items[i], error);
        comparison->difference_count += shot_differs(&comparison->pairs.items[i]);
    }
    return ok && name_files(comparison, error);
}

void shot_comparison_free(shot_comparison *comparison)
{
    for (size_t i = 0; i < comparison->pairs.count; i++)
        free(comparison->pairs.items[i].file);
    free(comparison->pairs.items);
    free(comparison->unshot.items);
}
