/* BizHawk's .bk2: a zip of a header and an input log, whose key names the columns. */
#include "replay/movies/formats.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { MOST_COLUMNS = 256, LONGEST_NAME = 64, STICK_CENTRE = 128, LARGEST_BATTERY = 4 << 20 };

/* Some converters leave the key empty, or leave the second pad out of it. */
#define NES_CONSOLE "Reset|Power|"
#define NES_PAD(P) P " Up|" P " Down|" P " Left|" P " Right|" P " Start|" P " Select|" P " B|" P " A|"
enum { NES_ONE_PAD_COLUMNS = 10 };

static const char *const known_platforms[] = {"NES", "GB", "GBC", "SGB", "GBA", "SNES", "PSX"};

static const struct {
    const char *name;
    uint16_t button;
} button_names[] = {
    {"Up", RTR_BUTTON_UP},
    {"Down", RTR_BUTTON_DOWN},
    {"Left", RTR_BUTTON_LEFT},
    {"Right", RTR_BUTTON_RIGHT},
    {"Start", RTR_BUTTON_START},
    {"Select", RTR_BUTTON_SELECT},
    {"A", RTR_BUTTON_CIRCLE},
    {"B", RTR_BUTTON_CROSS},
    {"X", RTR_BUTTON_TRIANGLE},
    {"Y", RTR_BUTTON_SQUARE},
    {"L", RTR_BUTTON_L1},
    {"R", RTR_BUTTON_R1},
    {"L1", RTR_BUTTON_L1},
    {"R1", RTR_BUTTON_R1},
    {"L2", RTR_BUTTON_L2},
    {"R2", RTR_BUTTON_R2},
    {"L3", RTR_BUTTON_L3},
    {"R3", RTR_BUTTON_R3},
    {"Cross", RTR_BUTTON_CROSS},
    {"Circle", RTR_BUTTON_CIRCLE},
    {"Square", RTR_BUTTON_SQUARE},
    {"○", RTR_BUTTON_CIRCLE},
    {"Triangle", RTR_BUTTON_TRIANGLE},
    {"□", RTR_BUTTON_SQUARE},
    {"△", RTR_BUTTON_TRIANGLE},
    {"Left Stick, Button", RTR_BUTTON_L3},
    {"Right Stick, Button", RTR_BUTTON_R3},
};

/* As BizHawk's Octoshock and Nymashock cores call them. */
static const char *const stick_names[RTR_AXIS_COUNT][2] = {
    {"LStick X", "Left Stick Left / Right"},
    {"LStick Y", "Left Stick Up / Down"},
    {"RStick X", "Right Stick Left / Right"},
    {"RStick Y", "Right Stick Up / Down"},
};

typedef enum role { ROLE_OTHER, ROLE_BUTTON, ROLE_STICK, ROLE_RESET, ROLE_POWER } role;

typedef struct column {
    char name[LONGEST_NAME];
    role role;
    unsigned port;
    unsigned detail; /* an rtr_button or an rtr_axis */
    long rest;       /* where any other axis stands on the first frame */
} column;

typedef struct bk2 {
    rtr_movie *movie;
    rtr_archive *archive;
    char platform[LONGEST_NAME];
    char core[LONGEST_NAME];
    char version[LONGEST_NAME];
    bool starts_from_state;
    bool starts_from_battery;
    column columns[MOST_COLUMNS];
    size_t count;
    bool has_wide_sticks;
} bk2;

static bool is_true(const char *value)
{
    return strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
}

static void keep(char kept[LONGEST_NAME], const char *value)
{
    if (rtr_text_is_utf8(value, strlen(value)) && strlen(value) < LONGEST_NAME)
        snprintf(kept, LONGEST_NAME, "%s", value);
}

static bool read_setting(bk2 *in, char *line, rtr_error *error)
{
    (void)error;
    char *value;
    const char *key = rtr_movie_split_line(line, &value);
    if (strcmp(key, "Platform") == 0)
        keep(in->platform, value);
    if (strcmp(key, "Core") == 0)
        keep(in->core, value);
    if (strcmp(key, "emuVersion") == 0)
        keep(in->version, value);
    if (strcmp(key, "SHA1") == 0 || strcmp(key, "MD5") == 0)
        rtr_movie_set_hex_hash(in->movie, strchr(value, ':') ? strchr(value, ':') + 1 : value);
    if (strcmp(key, "PAL") == 0 && is_true(value))
        in->movie->region = "pal";
    if (strcmp(key, "StartsFromSavestate") == 0 && is_true(value))
        in->starts_from_state = true;
    if (strcmp(key, "StartsFromSaveRam") == 0 && is_true(value))
        in->starts_from_battery = true;
    return true;
}

static void find_role(const bk2 *in, column *made)
{
    const char *name = made->name;
    if (name[0] == 'P' && name[1] >= '1' && name[1] <= '9' && name[2] == ' ') {
        made->port = (unsigned)(name[1] - '1');
        name += strlen("P1 ");
    }
    if (strncmp(name, "D-Pad ", strlen("D-Pad ")) == 0)
        name += strlen("D-Pad ");
    if (strcmp(name, "X") == 0 && strcmp(in->platform, "PSX") == 0)
        name = "Cross";
    if (strcmp(name, "Reset") == 0)
        made->role = ROLE_RESET;
    if (strcmp(name, "Power") == 0)
        made->role = ROLE_POWER;
    if (made->port >= RTR_PAD_COUNT)
        return;
    for (unsigned i = 0; i < RTR_COUNT(button_names); i++) {
        if (strcmp(name, button_names[i].name) == 0) {
            made->role = ROLE_BUTTON;
            made->detail = button_names[i].button;
            in->movie->has_multitap |= made->port >= RTR_PORT_COUNT && strcmp(in->platform, "NES") == 0;
        }
    }
    for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++) {
        if (strcmp(name, stick_names[axis][0]) == 0 || strcmp(name, stick_names[axis][1]) == 0) {
            made->role = ROLE_STICK;
            made->detail = axis;
        }
    }
}

static bool add_columns(bk2 *in, const char *key, rtr_error *error)
{
    for (size_t length; *(key += strspn(key, "#|")); key += length) {
        length = strcspn(key, "#|");
        if (in->count == MOST_COLUMNS)
            return rtr_fail(error, RTR_ERROR_LIMIT, "the key has more than %d columns", MOST_COLUMNS);
        column *made = &in->columns[in->count++];
        *made = (column){0};
        snprintf(made->name, sizeof made->name, "%.*s", (int)length, key);
        find_role(in, made);
        if (strcmp(made->name, "Reset Cycle") == 0 || strcmp(made->name, "Input Length") == 0)
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "a sub-frame core made it, so its lines are not frames");
    }
    return true;
}

static bool complete_key(bk2 *in, rtr_error *error)
{
    if (strcmp(in->platform, "NES") != 0)
        return in->count || rtr_fail(error, RTR_ERROR_INVALID, "no LogKey line names the columns");
    return (in->count || add_columns(in, NES_CONSOLE NES_PAD("P1"), error)) &&
           (in->count != NES_ONE_PAD_COLUMNS || add_columns(in, NES_PAD("P2"), error));
}

/* An axis is a number and a comma. A button is one character, which may take several bytes. */
static long take_cell(const char **next, bool *is_axis)
{
    const char *cell = *next;
    char *end;
    long position = strtol(cell, &end, 10);
    *is_axis = end > cell && *end == ',';
    *next = *is_axis ? end : cell;
    do
        ++*next;
    while (((unsigned char)**next & 0xc0) == 0x80);
    return *is_axis ? position : *cell != '.';
}

/* Nymashock's sticks had 16 bits at first, which shows in their resting at 32768 on the first frame. */
static bool has_wide_sticks(const bk2 *in, const char *next)
{
    for (size_t i = 0; i < in->count && *(next += strspn(next, "|")); i++) {
        bool is_axis;
        if (take_cell(&next, &is_axis) > UINT8_MAX && in->columns[i].role == ROLE_STICK)
            return true;
    }
    return false;
}

static bool set_stick(const bk2 *in, const column *stick, long value, rtr_input *input, rtr_error *error)
{
    long most = in->has_wide_sticks ? UINT16_MAX : UINT8_MAX;
    if (value < 0 || value > most)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s is %ld, which is not from 0 to %ld", stick->name, value, most);
    input->ports[stick->port].axes[stick->detail] = (int8_t)((in->has_wide_sticks ? value >> 8 : value) - STICK_CENTRE);
    return true;
}

static bool read_row(bk2 *in, const char *next, rtr_error *error)
{
    rtr_input input = {0};
    bool power_cycle = false;
    if (next[strlen(next) - 1] != '|')
        return rtr_fail(error, RTR_ERROR_INVALID, "the frame is cut short");
    if (!in->movie->frames)
        in->has_wide_sticks = has_wide_sticks(in, next);
    column *at = in->columns;
    for (; *(next += strspn(next, "|")); at++) {
        bool is_axis;
        long value = take_cell(&next, &is_axis);
        if (at == in->columns + in->count)
            return rtr_fail(error, RTR_ERROR_INVALID, "the frame has more than the key's %zu columns", in->count);
        if (is_axis && !in->movie->frames)
            at->rest = value;
        if (at->role == ROLE_STICK && is_axis) {
            if (!set_stick(in, at, value, &input, error))
                return false;
            continue;
        }
        if (value == at->rest)
            continue;
        if (at->role == ROLE_BUTTON)
            input.ports[at->port].buttons |= (uint16_t)at->detail;
        else if (at->role == ROLE_RESET)
            input.switches = RTR_SWITCH_RESET;
        else if (at->role == ROLE_POWER)
            power_cycle = true;
        else
            return rtr_movie_refuse_input(in->movie, at->name, error);
    }
    /* Real movies leave out a whole pad that is idle, but never a part of one. */
    if (at < in->columns + in->count && (at == in->columns || at->port == at[-1].port))
        return rtr_fail(error, RTR_ERROR_INVALID, "the frame ends before its column '%s'", at->name);
    return rtr_movie_add_frame(in->movie, input, power_cycle, error);
}

static bool read_log_line(bk2 *in, char *line, rtr_error *error)
{
    static const char prefix[] = "LogKey:";
    line = rtr_text_trim(line);
    if (*line == '|')
        return (in->movie->frames || complete_key(in, error)) && read_row(in, line, error);
    if (in->movie->frames && strchr(line, '|'))
        return rtr_fail(error, RTR_ERROR_INVALID, "a frame must begin with '|'");
    if (in->count)
        return true;
    if (strncmp(line, prefix, strlen(prefix)) == 0)
        return add_columns(in, line + strlen(prefix), error);
    /* Gym Retro's key has no prefix, and leaves out the console's columns. */
    return !strchr(line, '|') || (add_columns(in, NES_CONSOLE, error) && add_columns(in, line, error));
}

static bool read_member(bk2 *in, const char *stem, bool (*read_line)(bk2 *, char *, rtr_error *), rtr_error *error)
{
    if (!rtr_archive_find(in->archive, stem))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "it has no member '%s.txt', as a BizHawk movie does", stem);
    rtr_buffer text = {0};
    rtr_lines lines;
    bool opened = (rtr_archive_read(in->archive, RTR_MAX_MOVIE, &text, error) || rtr_fail_in(error, "%s", stem)) &&
                  rtr_lines_open_bytes(stem, text.data, text.size, &lines, error);
    bool ok = opened;
    while (ok && rtr_lines_next(&lines))
        ok = read_line(in, lines.text, error) || rtr_fail_in(error, "%s:%zu", stem, lines.number);
    ok &= opened && rtr_lines_close(&lines, error);
    rtr_buffer_free(&text);
    return ok;
}

/* Newer BizHawks pack the member with Zstandard, whatever its name, and do not state its size. */
static bool unpack_battery(rtr_buffer *battery, rtr_error *error)
{
    if (battery->size < sizeof(uint32_t) || rtr_load_le(battery->data, sizeof(uint32_t)) != ZSTD_MAGICNUMBER)
        return true;
    rtr_buffer packed = *battery;
    *battery = (rtr_buffer){0};
    uint8_t *room = rtr_buffer_room(battery, LARGEST_BATTERY);
    size_t size = room ? ZSTD_decompress(room, LARGEST_BATTERY, packed.data, packed.size) : 0;
    rtr_buffer_free(&packed);
    if (ZSTD_isError(size))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "damaged, or larger than %d MiB", LARGEST_BATTERY >> 20);
    battery->size = size;
    return rtr_buffer_check(battery, error);
}

static bool read_battery(bk2 *in, rtr_error *error)
{
    static const char member[] = "MovieSaveRam";
    rtr_buffer *battery = &in->movie->battery;
    if (!in->starts_from_battery)
        return true;
    if (!rtr_archive_find(in->archive, member))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "it starts from a battery save, but has no member '%s.bin'", member);
    if (!rtr_archive_read(in->archive, LARGEST_BATTERY, battery, error) || !unpack_battery(battery, error))
        return rtr_fail_in(error, "%s", member);
    return true;
}

static bool check_header(bk2 *in, rtr_error *error)
{
    rtr_movie *movie = in->movie;
    const char *number = in->version + strcspn(in->version, "0123456789");
    snprintf(movie->emulator, sizeof movie->emulator, "BizHawk%s%s%s%s%s", *number ? " " : "", number,
             *in->core ? " (" : "", in->core, *in->core ? ")" : "");
    if (in->starts_from_state || rtr_archive_find(in->archive, "Core") || rtr_archive_find(in->archive, "CoreText"))
        return rtr_movie_refuse_start(movie, "a savestate", error);
    /* That of a disc is taken over its sectors in a way of BizHawk's own. */
    if (strcmp(in->platform, "PSX") == 0)
        movie->hash_size = 0;
    for (size_t i = 0; i < RTR_COUNT(known_platforms); i++)
        if (strcmp(in->platform, known_platforms[i]) == 0)
            return true;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "its platform is '%s', and retrace knows the pads of NES, GB, GBC, GBA, SNES and PSX",
                    in->platform);
}

bool rtr_bk2_read(rtr_archive *archive, rtr_movie *movie, rtr_error *error)
{
    bk2 in = {.movie = movie, .archive = archive};
    return read_member(&in, "Header", read_setting, error) && check_header(&in, error) && read_battery(&in, error) &&
           rtr_bk2_read_settings(archive, in.platform, in.core, movie, error) &&
           read_member(&in, "Input Log", read_log_line, error);
}
