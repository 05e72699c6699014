/* Keeping open traces in step with their files. */
#include "tools/viewer/library.h"

#include "replay/symbols.h"
#include "tools/viewer/achievements.h"
#include "trace/base/hash.h"
#include "trace/base/os/clock.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/open.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/model/names.h"
#include "trace/model/series.h"
#include "trace/store/store.h"

#include <stdlib.h>
#include <string.h>

enum { OPEN_TRACES = 6, COMPARED_FRAMES = 4096, RESTS_FOR_EACH_OPENING = 3 };

/* What lies behind an entry's own path. */
static const char *const parts[] = {"", RTR_PART_SUFFIX "/data.mdb", "/" RTR_PLAYTEST_RECORDING, "/" RTR_PLAYTEST_META,
                                    "/" RTR_PLAYTEST_SHOTS};

const char *view_stored_name(const char *name)
{
    size_t length = strlen(VIEW_STORE_PREFIX);
    return strncmp(name, VIEW_STORE_PREFIX, length) == 0 ? name + length : NULL;
}

bool view_open_trace(const char *store, const char *name, rtr_warnings warnings, rtr_trace **trace, rtr_error *error)
{
    const char *stored = view_stored_name(name);
    if (!stored && !rtr_file_exists(name))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: it is no longer there", name);
    if (!stored)
        return rtr_named_open(store, name, warnings, trace, error);
    rtr_store *opened = NULL;
    bool ok = rtr_store_open(store, false, &opened, error) && rtr_store_open_trace(opened, stored, trace, error);
    rtr_store_close(opened);
    return ok;
}

uint64_t view_entry_stamp(const view_library *library, const view_entry *entry)
{
    if (view_stored_name(entry->name))
        return view_mix_file(0, library->store, "/data.mdb");
    uint64_t stamp = 0;
    for (size_t i = 0; i < RTR_COUNT(parts); i++)
        stamp = view_mix_file(stamp, entry->name, parts[i]);
    /* A lone recording.txt takes its markers from beside it. */
    char *folder = strcmp(rtr_path_name(entry->name), RTR_PLAYTEST_RECORDING) ? NULL : rtr_path_folder(entry->name);
    if (folder)
        stamp = view_mix_file(stamp, folder, "/" RTR_PLAYTEST_META);
    free(folder);
    return stamp;
}

/* Takes the path. */
static bool check_inside(const view_library *library, char *path, rtr_error *error)
{
    bool ok = path ? !rtr_file_exists(path) || view_library_contains(library, path) ||
                         rtr_fail(error, RTR_ERROR_INVALID, "%s: it is a link that leaves the viewed paths", path)
                   : rtr_fail_memory(error);
    free(path);
    return ok;
}

/* A folder from a stranger may hold links, and reading a scenario follows them. */
static bool check_links(const view_library *library, const char *path, rtr_error *error)
{
    if (!rtr_file_is_folder(path))
        return check_inside(library, strdup(path), error);
    bool ok = true;
    for (size_t i = 0; ok && i < RTR_COUNT(parts); i++)
        ok = check_inside(library, rtr_format("%s%s", path, parts[i]), error);
    char *shots = rtr_format("%s/" RTR_PLAYTEST_SHOTS, path);
    rtr_words pictures = {0};
    ok = ok && (shots ? rtr_folder_list(shots, "*", &pictures, error) : rtr_fail_memory(error));
    for (size_t i = 0; ok && i < pictures.count; i++)
        ok = !rtr_file_is_link(pictures.items[i]) || check_inside(library, strdup(pictures.items[i]), error);
    rtr_words_free(&pictures);
    free(shots);
    return ok;
}

bool view_entry_read(const view_library *library, const view_entry *entry, rtr_warnings warnings, rtr_trace **trace,
                     rtr_error *error)
{
    return (view_stored_name(entry->name) || check_links(library, entry->name, error)) &&
           view_open_trace(library->store, entry->name, warnings, trace, error);
}

static uint64_t hash_contents(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    uint64_t hash = view_mix(header->first_frame, header->frame_count);
    for (const rtr_column_info *info = header->columns.items; info != RTR_ARRAY_END(header->columns); info++)
        hash = view_mix(hash, rtr_hash(info->ranges.items, info->ranges.count * sizeof(rtr_range)));
    for (const rtr_property *each = header->properties.items; each != RTR_ARRAY_END(header->properties); each++)
        hash = view_mix(hash, rtr_hash(each->value, strlen(each->value)));
    size_t count;
    const rtr_chunk *chunks = rtr_trace_all_chunks(trace, &count);
    for (size_t i = 0; i < count; i++)
        hash = view_mix(view_mix(hash, chunks[i].first), chunks[i].hash);
    return hash;
}

/* Of the game, and of the inputs and check values of the frames up to this one. The chunks of a recording's end are
 * packed anew as it grows, so their hashes will not do. */
static uint64_t hash_history(rtr_trace *trace, uint64_t last)
{
    const rtr_header *header = rtr_trace_header(trace);
    const char *game = rtr_trace_property(trace, RTR_KEY_CONTENT_HASH);
    uint64_t hash = game ? rtr_hash(game, strlen(game)) : 0;
    uint64_t first = last - RTR_MIN(last - header->first_frame, (uint64_t)COMPARED_FRAMES);
    rtr_series series = {0};
    for (rtr_column column = 0; column < header->columns.count; column++) {
        const rtr_column_info *info = &header->columns.items[column];
        if (info->kind != RTR_COLUMN_SIGNAL || info->clock ||
            !rtr_series_load_signal(trace, column, first, last, &series, &(rtr_error){0}))
            continue;
        hash = view_mix(hash, rtr_hash(series.times, series.count * sizeof *series.times));
        hash = view_mix(hash, rtr_hash(series.values, series.count * sizeof *series.values));
    }
    rtr_series_free(&series);
    return hash;
}

static void note_changes(view_entry *entry, uint64_t stamp)
{
    rtr_trace *trace = entry->trace;
    uint64_t last_frame = rtr_trace_last_frame(trace);
    bool is_growing = rtr_trace_get_state(trace) == RTR_TRACE_RECORDING;
    bool goes_on = entry->growing && is_growing && rtr_trace_has_frame(trace, entry->last_frame, &(rtr_error){0}) &&
                   hash_history(trace, entry->last_frame) == entry->history;
    entry->contents = hash_contents(trace);
    /* All of a store's traces share its file. */
    bool has_own_file = !is_growing && !view_stored_name(entry->name);
    entry->edition = view_mix(entry->contents, has_own_file ? stamp : is_growing);
    /* A mended file lists the same chunks as before, but what could not be read of it now can. */
    if (entry->damage.count && entry->damage.edition != entry->edition) {
        entry->mendings++;
        entry->damage.count = 0;
    }
    if (!goes_on)
        entry->version = view_mix(entry->contents, entry->mendings);
    entry->growing = is_growing;
    entry->history = is_growing ? hash_history(trace, last_frame) : 0;
    entry->last_frame = last_frame;
}

void view_entry_let_go(view_entry *entry)
{
    view_cheevos_release_trace(entry->cheevos);
    rtr_trace_close(entry->trace);
    entry->trace = NULL;
}

void view_entry_close(view_entry *entry)
{
    view_entry_let_go(entry);
    view_cheevos_free(entry->cheevos);
    entry->cheevos = NULL;
    entry->growing = false;
}

static void close_oldest(view_library *library)
{
    view_entry *oldest = NULL;
    size_t open = 0;
    for (size_t i = 0; i < library->entries.count; i++) {
        view_entry *entry = library->entries.items[i];
        open += entry->trace != NULL;
        if (entry->trace && (!oldest || entry->used < oldest->used))
            oldest = entry;
    }
    if (open >= OPEN_TRACES)
        view_entry_close(oldest);
}

/* Opening a recording packs its end, which would take all the time there is if every request did it. And a recorder
 * that dies changes no file, so it is also opened again as time passes. */
static bool is_fresh(const view_entry *entry, uint64_t stamp)
{
    if (!entry->growing)
        return stamp == entry->stamp;
    double age = entry->used - entry->opened;
    return age < entry->opening_seconds * RESTS_FOR_EACH_OPENING || (stamp == entry->stamp && age < 1);
}

bool view_entry_open(view_library *library, view_entry *entry, rtr_error *error)
{
    uint64_t stamp = view_entry_stamp(library, entry);
    entry->used = rtr_now();
    if (entry->trace && is_fresh(entry, stamp))
        return true;
    view_entry_let_go(entry);
    close_oldest(library);
    if (!view_entry_read(library, entry, library->warnings, &entry->trace, error)) {
        entry->trace = NULL;
        return false;
    }
    if (!rtr_trace_use_symbols(entry->trace, library->symbols, library->content, library->warnings, error)) {
        view_entry_let_go(entry);
        return false;
    }
    if (library->assumes_zero)
        rtr_trace_assume_zero(entry->trace);
    note_changes(entry, stamp);
    entry->stamp = stamp;
    entry->opened = rtr_now();
    entry->opening_seconds = entry->opened - entry->used;
    return true;
}

void view_library_tidy(view_library *library, double since)
{
    for (size_t i = 0; i < library->entries.count; i++)
        if (library->entries.items[i]->used < since)
            view_entry_close(library->entries.items[i]);
}

void view_library_close(view_library *library)
{
    for (size_t i = 0; i < library->entries.count; i++) {
        view_entry *entry = library->entries.items[i];
        view_entry_close(entry);
        json_decref(entry->label);
        json_decref(entry->summary);
        free(entry);
    }
    for (size_t i = 0; i < library->roots.count; i++) {
        free(library->roots.items[i].path);
        free(library->roots.items[i].real);
    }
    free(library->entries.items);
    free(library->roots.items);
    rtr_words_free(&library->set_files);
    rtr_words_free(&library->named);
    rtr_words_free(&library->chosen_sets);
    json_decref(library->places);
    rtr_buffer_free(&library->module_text);
}
