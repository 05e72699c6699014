#include "replay/movies/formats.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool begins_with(const void *bytes, size_t size, const char *start)
{
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static bool read_unzipped(rtr_reader file, rtr_movie *movie, rtr_error *error)
{
    if (!file.left)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: the file is empty", movie->name);
    if (begins_with(file.next, file.left, "BSV1") || begins_with(file.next, file.left, "1VSB"))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: a RetroArch movie this old holds answers without their questions, which only the same "
                        "core build can follow",
                        movie->name);
    if (begins_with(file.next, file.left, "2VSB"))
        return rtr_bsv_read(file, movie, error);
    return rtr_fm2_read(file, movie, error);
}

/* macOS adds a hidden namesake for each file that it zips. */
static bool is_movie_member(const char *path)
{
    static const char *const extensions[] = {"fm2", "bk2", "replay", "bsv"};
    for (size_t i = 0; *rtr_path_name(path) != '.' && i < RTR_COUNT(extensions); i++)
        if (rtr_path_has_extension(path, extensions[i]))
            return true;
    return false;
}

static bool unpack_only_movie(rtr_archive *archive, rtr_buffer *inner, rtr_error *error)
{
    bool found = false;
    while (rtr_archive_next(archive)) {
        if (!is_movie_member(archive->path))
            continue;
        if (found)
            return rtr_fail(error, RTR_ERROR_INVALID, "the zip holds more than one movie; unpack the one to play");
        if (!rtr_archive_read(archive, RTR_MAX_MOVIE, inner, error))
            return false;
        found = true;
    }
    return found ||
           rtr_fail(error, RTR_ERROR_FOREIGN, "the zip is no BizHawk movie, and holds no .fm2, .bk2 or .replay");
}

/* A .bk2 is a zip. Any other zip is a wrapping, as TASVideos gives its movies, whose movie goes into `inner`. */
static bool read_zip(rtr_reader file, rtr_buffer *inner, rtr_movie *movie, rtr_error *error)
{
    rtr_archive archive;
    bool ok = rtr_archive_open(file, &archive, error);
    if (ok && inner && !rtr_archive_find(&archive, "Header") && !rtr_archive_find(&archive, "Input Log"))
        ok = unpack_only_movie(&archive, inner, error);
    else if (ok)
        ok = rtr_bk2_read(&archive, movie, error);
    rtr_archive_close(&archive);
    return ok || rtr_fail_in(error, "%s", movie->name);
}

static bool read_any(rtr_reader file, rtr_buffer *inner, rtr_movie *movie, rtr_error *error)
{
    if (begins_with(file.next, file.left, "PK"))
        return read_zip(file, inner, movie, error);
    return read_unzipped(file, movie, error);
}

bool rtr_movie_parse(const char *name, const void *bytes, size_t size, rtr_warnings warnings, rtr_movie *movie,
                     rtr_error *error)
{
    *movie = (rtr_movie){.name = name, .warnings = warnings};
    rtr_buffer inner = {0};
    bool ok = read_any(rtr_reader_of(bytes, size), &inner, movie, error);
    if (ok && inner.data)
        ok = read_any(rtr_reader_of(inner.data, inner.size), NULL, movie, error);
    rtr_buffer_free(&inner);
    return ok && (movie->frames || rtr_fail(error, RTR_ERROR_INVALID, "%s: the movie has no frames", name));
}

bool rtr_movie_read(const char *path, rtr_warnings warnings, rtr_movie *movie, rtr_error *error)
{
    rtr_buffer file = {0};
    *movie = (rtr_movie){0};
    bool ok = rtr_file_read(path, RTR_MAX_MOVIE, &file, error) &&
              rtr_movie_parse(path, file.data, file.size, warnings, movie, error);
    rtr_buffer_free(&file);
    return ok;
}

void rtr_movie_free(rtr_movie *movie)
{
    rtr_buffer_free(&movie->start_state);
    rtr_buffer_free(&movie->battery);
    rtr_buffer_free(&movie->ram_fill);
    free(movie->options.items);
    free(movie->stretches.items);
    *movie = (rtr_movie){0};
}

/* A core cannot be power-cycled, but before the first input that is the same as starting later. */
static bool start_over(rtr_movie *movie, rtr_error *error)
{
    for (size_t i = 0; i < movie->stretches.count; i++)
        if (memcmp(movie->stretches.items[i].input.ports, (rtr_input){0}.ports, sizeof((rtr_input){0}.ports)) != 0)
            return rtr_movie_refuse_input(movie, "the power switch", error);
    if (movie->frames)
        rtr_warn(movie->warnings, "%s: it cycles the power at its frame %" PRIu64 ", which becomes frame 0",
                 movie->name, movie->frames);
    movie->frames = movie->stretches.count = 0;
    return true;
}

bool rtr_movie_add_frame(rtr_movie *movie, rtr_input input, bool power_cycle, rtr_error *error)
{
    if (power_cycle && !start_over(movie, error))
        return false;
    size_t count = movie->stretches.count;
    movie->frames++;
    movie->has_multitap |= rtr_input_needs_multitap(&input);
    if (count && memcmp(&movie->stretches.items[count - 1].input, &input, sizeof input) == 0) {
        movie->stretches.items[count - 1].frames++;
        return true;
    }
    if (count == RTR_MAX_MOVIE_STRETCHES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "its input changes more than %d times", RTR_MAX_MOVIE_STRETCHES);
    return RTR_ARRAY_PUSH(movie->stretches, (rtr_movie_stretch){input, 1}) || rtr_fail_memory(error);
}

bool rtr_movie_refuse_input(const rtr_movie *movie, const char *what, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "frame %" PRIu64
                    " uses %s, which retrace cannot play: it has the buttons and sticks of four pads, and reset",
                    movie->frames, what);
}

bool rtr_movie_refuse_start(const rtr_movie *movie, const char *what, rtr_error *error)
{
    return rtr_fail(
        error, RTR_ERROR_UNSUPPORTED,
        "it starts from %s of %s, which no other emulator can load; only a movie from power-on can be played", what,
        movie->emulator);
}

void rtr_movie_set_hex_hash(rtr_movie *movie, const char *digits)
{
    size_t length = strlen(digits);
    if ((length != 8 && length != 32 && length != 40) || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return;
    for (movie->hash_size = 0; *digits; digits += 2)
        movie->hash[movie->hash_size++] = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
}

char *rtr_movie_split_line(char *line, char **value)
{
    *value = rtr_text_trim(line);
    char *key = strsep(value, " \t");
    *value = *value ? rtr_text_trim(*value) : key + strlen(key);
    return key;
}

bool rtr_movie_to_script(const rtr_movie *movie, int64_t offset, rtr_script **script, rtr_error *error)
{
    uint64_t dropped = offset < 0 ? (uint64_t)-offset : 0;
    if (dropped >= movie->frames)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the offset drops all its %" PRIu64 " frames", movie->name,
                        movie->frames);
    rtr_buffer text = {0};
    if (offset > 0)
        rtr_script_put_hold(&text, &(rtr_input){0}, (uint64_t)offset);
    for (size_t i = 0; i < movie->stretches.count; i++) {
        const rtr_movie_stretch *stretch = &movie->stretches.items[i];
        if (stretch->frames > dropped)
            rtr_script_put_hold(&text, &stretch->input, stretch->frames - dropped);
        dropped -= RTR_MIN(dropped, stretch->frames);
    }
    bool ok = rtr_buffer_check(&text, error) &&
              rtr_script_parse(movie->name, (const char *)text.data, text.size, (rtr_warnings){0}, script, error);
    rtr_buffer_free(&text);
    return ok;
}
