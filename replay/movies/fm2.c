/* FCEUX's .fm2: "key value" lines, and then a line of text or a binary record for each frame. */
#include "replay/movies/formats.h"
#include "trace/base/os/base64.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <string.h>

enum { ZAPPER_RECORD = 12, ZAPPER_TRIGGER = 2 };
enum { DEVICE_NONE, DEVICE_PAD, DEVICE_ZAPPER };

const uint16_t rtr_fm2_buttons[RTR_FM2_PAD_SIZE] = {RTR_BUTTON_CIRCLE, RTR_BUTTON_CROSS, RTR_BUTTON_SELECT,
                                                    RTR_BUTTON_START,  RTR_BUTTON_UP,    RTR_BUTTON_DOWN,
                                                    RTR_BUTTON_LEFT,   RTR_BUTTON_RIGHT};

typedef struct fm2 {
    rtr_movie *movie;
    uint64_t version;
    uint64_t binary;
    uint64_t four_score;
    uint64_t length;
    uint64_t devices[RTR_PORT_COUNT];
    uint64_t ram_option;
    uint64_t rows;
} fm2;

typedef struct row {
    uint64_t commands;
    uint8_t pads[RTR_PAD_COUNT];
    bool fires;
} row;

static void read_checksum(rtr_movie *movie, const char *blob)
{
    static const char base64[] = "base64:";
    if (strncasecmp(blob, "0x", 2) == 0)
        rtr_movie_set_hex_hash(movie, blob + 2);
    else if (strncmp(blob, base64, strlen(base64)) == 0 &&
             rtr_base64_decode(blob + strlen(base64), movie->hash, sizeof movie->hash) == RTR_MD5_SIZE)
        movie->hash_size = RTR_MD5_SIZE;
}

static bool read_setting(fm2 *in, char *line, rtr_error *error)
{
    rtr_movie *movie = in->movie;
    char *value;
    const char *key = rtr_movie_split_line(line, &value);
    const struct {
        const char *key;
        uint64_t *number;
    } numbers[] = {{"version", &in->version},         {"binary", &in->binary},    {"fourscore", &in->four_score},
                   {"length", &in->length},           {"port0", &in->devices[0]}, {"port1", &in->devices[1]},
                   {"RAMInitOption", &in->ram_option}};
    uint64_t number;
    for (size_t i = 0; i < RTR_COUNT(numbers); i++)
        if (strcmp(key, numbers[i].key) == 0 && !rtr_text_to_u64(value, numbers[i].number))
            return rtr_fail(error, RTR_ERROR_INVALID, "'%s' takes a number, not '%s'", key, value);
    if (*key && !in->version)
        return rtr_fail(error, RTR_ERROR_FOREIGN,
                        "not a movie: expected FCEUX's .fm2, which begins 'version 3', BizHawk's .bk2 or RetroArch's "
                        ".replay");
    if (strcmp(key, "emuVersion") == 0 && rtr_text_to_u64(value, &number))
        snprintf(movie->emulator, sizeof movie->emulator, "FCEUX build %" PRIu64, number);
    if (strcmp(key, "romChecksum") == 0)
        read_checksum(movie, value);
    if (strcmp(key, "palFlag") == 0)
        movie->region = strcmp(value, "0") == 0 ? "ntsc" : "pal";
    bool is_state = strcmp(key, "savestate") == 0;
    if ((is_state || strcmp(key, "saveram") == 0) && *value)
        return rtr_movie_refuse_start(movie, is_state ? "a savestate" : "a battery save", error);
    return true;
}

static void note_ram_fill(const fm2 *in)
{
    static const char *const fills[] = {RTR_USUAL_NES_FILL, "ff", "00"};
    if (in->ram_option < RTR_COUNT(fills))
        rtr_buffer_printf(&in->movie->ram_fill, "%s", fills[in->ram_option]);
    else
        in->movie->has_random_ram = true;
}

static bool add_row(fm2 *in, row next, rtr_error *error)
{
    rtr_input input = {.switches = next.commands & RTR_FM2_RESET ? RTR_SWITCH_RESET : 0};
    if (in->rows++ >= in->length)
        return true;
    if (next.commands & ~(uint64_t)(RTR_FM2_RESET | RTR_FM2_POWER))
        return rtr_movie_refuse_input(in->movie, "a disk, coin or service command", error);
    if (next.fires)
        return rtr_movie_refuse_input(in->movie, "the Zapper", error);
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        for (unsigned bit = 0; bit < RTR_FM2_PAD_SIZE; bit++)
            input.ports[port].buttons |= next.pads[port] >> bit & 1 ? rtr_fm2_buttons[bit] : 0;
    return rtr_movie_add_frame(in->movie, input, next.commands & RTR_FM2_POWER, error);
}

static unsigned port_count(const fm2 *in)
{
    return in->four_score ? RTR_PAD_COUNT : RTR_PORT_COUNT;
}

static bool has_zapper(const fm2 *in, unsigned port)
{
    return !in->four_score && in->devices[port] == DEVICE_ZAPPER;
}

static bool read_text_row(fm2 *in, char *line, rtr_error *error)
{
    row next = {0};
    char *rest = line + 1;
    const char *commands = rtr_text_trim(strsep(&rest, "|"));
    if (!rest || !rtr_text_to_u64(commands, &next.commands))
        return rtr_fail(error, RTR_ERROR_INVALID, "expected a frame such as |0|R......A|||");
    for (unsigned port = 0; port < port_count(in); port++) {
        char *field = strsep(&rest, "|");
        if (!rest && port == 0)
            return rtr_fail(error, RTR_ERROR_INVALID, "the frame is cut short");
        if (!field || !*field)
            continue;
        if (has_zapper(in, port)) {
            char *word = strtok_r(field, " ", &field);
            for (int i = 0; word && i < ZAPPER_TRIGGER; i++)
                word = strtok_r(NULL, " ", &field);
            next.fires |= word && strcmp(word, "0") != 0;
            continue;
        }
        if (strlen(field) != RTR_FM2_PAD_SIZE)
            return rtr_fail(error, RTR_ERROR_INVALID, "a pad has 8 characters, unlike '%s'", field);
        for (unsigned i = 0; i < RTR_FM2_PAD_SIZE; i++)
            next.pads[port] = (uint8_t)(next.pads[port] << 1 | !strchr(". ", field[i]));
    }
    return add_row(in, next, error);
}

/* A frame that was passed over would put all the later ones out of step. */
static bool read_text_line(fm2 *in, char *line, rtr_error *error)
{
    line += strspn(line, " \t");
    if (*line == '|')
        return read_text_row(in, line, error);
    char *value;
    if (strchr(rtr_movie_split_line(line, &value), '|'))
        return rtr_fail(error, RTR_ERROR_INVALID, "a frame must begin with '|'");
    return true;
}

static bool read_binary_rows(fm2 *in, rtr_reader file, rtr_error *error)
{
    while (file.left && in->rows < in->length) {
        row next = {.commands = rtr_read_byte(&file)};
        for (unsigned port = 0; port < port_count(in); port++) {
            const uint8_t *zapper = has_zapper(in, port) ? rtr_read_bytes(&file, ZAPPER_RECORD) : NULL;
            next.fires |= zapper && zapper[ZAPPER_TRIGGER];
            if (in->four_score || in->devices[port] == DEVICE_PAD)
                next.pads[port] = rtr_read_byte(&file);
        }
        if (file.failed)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "frame %" PRIu64 " is cut short", in->rows);
        if (!add_row(in, next, error))
            return false;
    }
    return true;
}

/* The header is read by itself first, because only it says whether what follows is text. */
static bool read_lines(fm2 *in, rtr_reader text, bool is_header, rtr_error *error)
{
    rtr_lines lines;
    if (!rtr_lines_open_bytes(in->movie->name, text.next, text.left, &lines, error))
        return false;
    bool ok = true;
    while (ok && rtr_lines_next(&lines)) {
        ok = is_header ? read_setting(in, lines.text, error) : read_text_line(in, lines.text, error);
        if (!ok)
            rtr_fail_in(error, "%s:%zu", lines.name, lines.number);
    }
    return rtr_lines_close(&lines, error) && ok;
}

bool rtr_fm2_read(rtr_reader file, rtr_movie *movie, rtr_error *error)
{
    fm2 in = {.movie = movie, .length = UINT64_MAX, .devices = {DEVICE_PAD, DEVICE_PAD}};
    snprintf(movie->emulator, sizeof movie->emulator, "FCEUX");
    movie->region = "ntsc";
    const uint8_t *first_row = memmem(file.next, file.left, "\n|", 2);
    rtr_reader rows = file;
    if (!read_lines(&in, rtr_read_section(&rows, first_row ? (size_t)(first_row + 1 - file.next) : file.left), true,
                    error))
        return false;
    note_ram_fill(&in);
    movie->has_multitap = in.four_score;
    if (!in.binary)
        return read_lines(&in, file, false, error);
    rtr_read_byte(&rows);
    return read_binary_rows(&in, rows, error) || rtr_fail_in(error, "%s", movie->name);
}
