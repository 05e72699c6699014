#include "tools/player/kept.h"

#include "replay/archives/unpack.h"
#include "replay/starts/retroarch.h"
#include "replay/starts/save_file.h"
#include "replay/starts/state_file.h"
#include "trace/base/os/environment.h"

#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16, MAX_NAME = 128 };

/* The hash finds the folder, so that a game keeps its saves when it is renamed. The name is for people. */
static char *find_folder(const char *saves, const char *content, const char *hash)
{
    char pattern[HASH_DIGITS + sizeof "*-"];
    snprintf(pattern, sizeof pattern, "*-%.*s", HASH_DIGITS, hash);
    rtr_words found = {0};
    rtr_folder_list(saves, pattern, &found, &(rtr_error){0});
    const char *name = rtr_path_name(content);
    if (strlen(name) > MAX_NAME || *name == '.')
        name = "game";
    char *folder = found.count ? strdup(found.items[0]) : rtr_format("%s/%s%s", saves, name, pattern + 1);
    rtr_words_free(&found);
    return folder;
}

bool kept_open(kept_game *kept, rtr_record_desc *desc, bool fresh, rtr_error *error)
{
    if (!rtr_content_build_hash(desc->machine.content, desc->machine.core, kept->content_hash, error))
        return false;
    char *data = rtr_data_folder();
    char *saves = data ? rtr_format("%s/retrace/saves", data) : NULL;
    kept->folder = saves ? find_folder(saves, desc->machine.content, kept->content_hash) : NULL;
    kept->battery_path = kept->folder ? rtr_format("%s/battery.sav", kept->folder) : NULL;
    free(saves);
    free(data);
    if (fresh || desc->save || desc->origin || desc->movie || !kept->battery_path ||
        !rtr_file_exists(kept->battery_path))
        return true;
    fprintf(stderr, "retrace: starting with the save in %s; --fresh starts without it\n", kept->battery_path);
    desc->save = kept->battery_path;
    /* A savestate brings a battery of its own, which may well be an older one. */
    return desc->state || rtr_file_read(kept->battery_path, RTR_MAX_SAVE_SIZE, &kept->on_disk, error);
}

void kept_close(kept_game *kept)
{
    if (kept->has_written)
        fprintf(stderr, "retrace: the game's save is kept in %s\n", kept->battery_path);
    free(kept->folder);
    free(kept->battery_path);
    rtr_buffer_free(&kept->on_disk);
    rtr_buffer_free(&kept->last_seen);
}

static bool make_folder(const kept_game *kept, rtr_error *error)
{
    if (!kept->battery_path)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "there is no home folder");
    return rtr_folder_make(kept->folder, error);
}

static bool are_equal(const rtr_buffer *one, const rtr_buffer *other)
{
    return one->size == other->size && (!one->size || memcmp(one->data, other->data, one->size) == 0);
}

void kept_watch_battery(kept_game *kept, const rtr_recording *recording)
{
    if (!recording->desc.save || recording->desc.save == kept->battery_path)
        rtr_session_save_battery(recording->session, &kept->last_seen, &(rtr_error){0});
}

static bool set_aside(const kept_game *kept, rtr_error *error)
{
    char *path = NULL;
    for (unsigned number = 1; !path || rtr_file_exists(path); number++) {
        free(path);
        path = rtr_format("%s/battery-%u.sav", kept->folder, number);
        if (!path)
            return rtr_fail_memory(error);
    }
    bool ok = rtr_file_rename(kept->battery_path, path) || rtr_fail_errno(error, "%s", path);
    if (ok)
        fprintf(stderr, "retrace: the earlier save, which this run did not go on from, is now %s\n", path);
    free(path);
    return ok;
}

/* Progress that this run knows nothing of is never written over. */
static bool make_way(const kept_game *kept, const rtr_buffer *battery, rtr_error *error)
{
    if (!rtr_file_exists(kept->battery_path))
        return true;
    rtr_buffer present = {0};
    bool ok = rtr_file_read(kept->battery_path, RTR_MAX_SAVE_SIZE, &present, error);
    bool is_known = are_equal(&present, &kept->on_disk) || are_equal(&present, battery);
    rtr_buffer_free(&present);
    return ok && (is_known || set_aside(kept, error));
}

static bool write_battery(kept_game *kept, const rtr_buffer *battery, rtr_error *error)
{
    if (!make_folder(kept, error) || !make_way(kept, battery, error) ||
        !rtr_file_write(kept->battery_path, RTR_REPLACE_EDITED, battery->data, battery->size, error))
        return false;
    kept->has_written = true;
    kept->on_disk.size = kept->last_seen.size = 0;
    rtr_buffer_put(&kept->on_disk, battery->data, battery->size);
    rtr_buffer_put(&kept->last_seen, battery->data, battery->size);
    return true;
}

void kept_update_battery(kept_game *kept, rtr_session *session, rtr_warnings warnings)
{
    rtr_buffer battery = {0};
    rtr_error error;
    bool ok = rtr_session_save_battery(session, &battery, &error);
    if (ok && battery.size && !are_equal(&battery, &kept->last_seen))
        ok = write_battery(kept, &battery, &error);
    if (!ok && !kept->has_failed)
        rtr_warn(warnings, "the game's save cannot be kept: %s; `export --format save` takes it from the trace",
                 error.message);
    kept->has_failed = !ok;
    rtr_buffer_free(&battery);
}

static char *slot_path(const kept_game *kept, const char *core, unsigned slot)
{
    return rtr_format("%s/%s.state%u", kept->folder, core, slot);
}

bool kept_write_slot(const kept_game *kept, const char *core, unsigned slot, const rtr_buffer *state, rtr_error *error)
{
    if (!make_folder(kept, error))
        return false;
    char *path = slot_path(kept, core, slot);
    if (!path)
        return rtr_fail_memory(error);
    rtr_buffer file = {0};
    rtr_rastate_wrap(state, kept->content_hash, &file);
    bool ok = rtr_buffer_check(&file, error) && rtr_file_write(path, RTR_REPLACE_EDITED, file.data, file.size, error);
    if (ok)
        fprintf(stderr, "retrace: slot %u is kept in %s\n", slot, path);
    rtr_buffer_free(&file);
    free(path);
    return ok;
}

bool kept_read_slot(const kept_game *kept, const char *core, unsigned slot, rtr_buffer *state, rtr_error *error)
{
    char *path = kept->folder ? slot_path(kept, core, slot) : NULL;
    rtr_state_file file = {0};
    bool ok = !path || !rtr_file_exists(path) || rtr_state_file_read(path, &file, error);
    if (ok)
        *state = file.state;
    else
        rtr_buffer_free(&file.state);
    free(path);
    return ok;
}
