#include "replay/starts/save_file.h"

#include "engine/battery.h"
#include "replay/starts/retroarch.h"
#include "trace/base/pack.h"

#include <stdlib.h>
#include <string.h>

enum { NANOSECONDS = 1000000000, CHIP_GRAIN = 256, MAX_CLOCK_SIZE = 4096, MAX_FILES = 4096 };

static int64_t date_of(const char *path)
{
    return rtr_file_status_of(path).modified / NANOSECONDS;
}

static bool read_unwrapped(const char *path, size_t limit, rtr_buffer *bytes, rtr_error *error)
{
    if (!rtr_file_read(path, limit, bytes, error))
        return false;
    return rtr_rzip_unwrap(bytes, limit, error) || rtr_fail_in(error, "%s", path);
}

static bool append_clock(const char *path, rtr_buffer *bytes, rtr_error *error)
{
    rtr_buffer clock = {0};
    bool ok = read_unwrapped(path, MAX_CLOCK_SIZE, &clock, error);
    /* Only Gambatte's is so short. It says when the clock read 0, and the file's date says how long it then ran. */
    if (ok && clock.size == sizeof(uint64_t))
        rtr_gb_clock_put_since(bytes, (int64_t)rtr_load_le(clock.data, clock.size), date_of(path));
    else if (ok)
        rtr_buffer_put(bytes, clock.data, clock.size);
    rtr_buffer_free(&clock);
    return ok && rtr_buffer_check(bytes, error);
}

static char *clock_path_of(const char *srm_path)
{
    return rtr_format("%.*srtc", (int)(strlen(srm_path) - strlen("srm")), srm_path);
}

static bool read_file(const char *path, rtr_buffer *bytes, rtr_error *error)
{
    if (rtr_path_has_extension(path, "rtc"))
        return append_clock(path, bytes, error);
    if (!read_unwrapped(path, RTR_MAX_SAVE_SIZE, bytes, error))
        return false;
    if (bytes->size % CHIP_GRAIN || !rtr_path_has_extension(path, "srm"))
        return true;
    char *clock_path = clock_path_of(path);
    if (!clock_path)
        return rtr_fail_memory(error);
    bool ok = !rtr_file_exists(clock_path) || append_clock(clock_path, bytes, error);
    free(clock_path);
    return ok;
}

static bool pack_file(const char *path, const char *name, rtr_buffer *bytes, rtr_error *error)
{
    rtr_buffer contents = {0};
    bool ok = rtr_file_read(path, RTR_MAX_SAVE_SIZE, &contents, error);
    msgpack_packer packer = rtr_packer(bytes);
    rtr_pack_text(&packer, name);
    msgpack_pack_bin_with_body(&packer, contents.data, contents.size);
    rtr_buffer_free(&contents);
    if (ok && bytes->size > RTR_MAX_SAVE_SIZE)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: with this file the save is over %d MiB", path,
                        RTR_MAX_SAVE_SIZE >> 20);
    return ok && rtr_buffer_check(bytes, error);
}

/* Each file's name in the map is its path from the byte `root` on. */
static bool pack_folder(const char *folder, size_t root, rtr_buffer *bytes, rtr_error *error)
{
    rtr_words paths = {0};
    bool ok = rtr_folder_walk(folder, "*", &paths, error);
    if (ok && (!paths.count || paths.count > MAX_FILES))
        ok = rtr_fail(error, RTR_ERROR_INVALID, "%s: a folder of saves holds 1 to %d files, and this has %zu", folder,
                      MAX_FILES, paths.count);
    msgpack_packer packer = rtr_packer(bytes);
    msgpack_pack_map(&packer, paths.count);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = pack_file(paths.items[i], paths.items[i] + root, bytes, error);
    rtr_words_free(&paths);
    return ok;
}

static bool holds(const char *folder, const char *name)
{
    char *path = rtr_format("%s/%s", folder, name);
    bool exists = path && rtr_file_exists(path);
    free(path);
    return exists;
}

/* One save's own folder, the SAVEDATA folder round it, or the PSP folder or Memory Stick round that. */
static bool read_folder(const char *path, rtr_buffer *bytes, rtr_error *error)
{
    char *real = rtr_path_real(path);
    if (!real)
        return rtr_fail_errno(error, "%s", path);
    const char *inside = "";
    if (holds(real, "PSP/SAVEDATA"))
        inside = "/PSP/SAVEDATA";
    else if (holds(real, "SAVEDATA"))
        inside = "/SAVEDATA";
    char *folder = rtr_format("%s%s", real, inside);
    free(real);
    if (!folder)
        return rtr_fail_memory(error);
    size_t root = holds(folder, "PARAM.SFO") ? (size_t)(rtr_path_name(folder) - folder) : strlen(folder) + 1;
    bool ok = pack_folder(folder, root, bytes, error);
    free(folder);
    return ok;
}

bool rtr_save_read(const char *path, rtr_buffer *bytes, rtr_battery *battery, rtr_error *error)
{
    if (!(rtr_file_is_folder(path) ? read_folder(path, bytes, error) : read_file(path, bytes, error)))
        return false;
    *battery = (rtr_battery){.name = path, .bytes = bytes->data, .size = bytes->size, .written = date_of(path)};
    return bytes->size || rtr_fail(error, RTR_ERROR_INVALID, "%s: the save is empty", path);
}

bool rtr_save_write_srm(const rtr_buffer *battery, const char *console, const char *core, const char *path,
                        rtr_replace replace, rtr_error *error)
{
    rtr_reader save = rtr_reader_of(battery->data, battery->size);
    rtr_reader clock = rtr_battery_take_clock(&save, console ? rtr_console_map_find(console) : NULL);
    if (clock.left != RTR_GB_CLOCK_SIZE)
        return rtr_file_write(path, replace, save.next, save.left, error);
    int64_t origin = rtr_battery_clock_date(clock) - rtr_gb_clock_seconds(clock);
    if (strstr(core, "gambatte"))
        clock = rtr_reader_of(&origin, sizeof origin);
    char *clock_path = clock_path_of(path);
    if (!clock_path)
        return rtr_fail_memory(error);
    bool ok = rtr_output_check(clock_path, replace, error) &&
              rtr_file_write(path, replace, save.next, save.left, error) &&
              rtr_file_write(clock_path, replace, clock.next, clock.left, error);
    free(clock_path);
    return ok;
}

/* The names may come from a stranger's savestate. */
static bool stays_inside(const char *name)
{
    return name && *name && !rtr_path_is_absolute(name) && !strpbrk(name, "\\:") && strncmp(name, "../", 3) != 0 &&
           !strstr(name, "/../");
}

static bool write_file(const char *path, const msgpack_object_bin *contents, rtr_replace replace, rtr_error *error)
{
    char *folder = rtr_path_folder(path);
    if (!folder)
        return rtr_fail_memory(error);
    bool ok = rtr_folder_make(folder, error) && rtr_file_write(path, replace, contents->ptr, contents->size, error);
    free(folder);
    return ok;
}

static bool list_paths(const msgpack_object_map *files, const char *folder, rtr_words *paths, rtr_error *error)
{
    for (size_t i = 0; i < files->size; i++) {
        char *name = rtr_unpack_text(&files->ptr[i].key);
        bool is_plain = stays_inside(name) && rtr_unpack_bin(&files->ptr[i].val);
        char *path = is_plain ? rtr_format("%s/%s", folder, name) : NULL;
        free(name);
        if (!is_plain)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "file %zu of the save has a name that cannot be used", i + 1);
        if (!path || !RTR_ARRAY_PUSH(*paths, path)) {
            free(path);
            return rtr_fail_memory(error);
        }
    }
    return true;
}

bool rtr_save_write_folder(const rtr_buffer *battery, const char *folder, rtr_replace replace, rtr_error *error)
{
    msgpack_unpacked message;
    if (!rtr_unpack(battery->data, battery->size, &message, error))
        return false;
    const msgpack_object_map *files = &message.data.via.map;
    rtr_words paths = {0};
    bool ok = list_paths(files, folder, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = rtr_output_check(paths.items[i], replace, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = write_file(paths.items[i], rtr_unpack_bin(&files->ptr[i].val), replace, error);
    rtr_words_free(&paths);
    msgpack_unpacked_destroy(&message);
    return ok;
}
