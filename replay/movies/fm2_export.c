/* The format is that of FCEUX's documentation/fm2.txt. */
#include "replay/movies/fm2_export.h"

#include "engine/frontend.h"
#include "engine/pad/columns.h"
#include "replay/movies/formats.h"
#include "replay/setup.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/os/base64.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"
#include "trace/read/settings.h"

#include <inttypes.h>
#include <string.h>

/* Older builds of FCEUX know no RAMInitOption. */
enum { FCEUX_BUILD = 22020, SLOWEST_NTSC = 55 * RTR_FRAME_RATE_SECONDS, FILL_PERIOD = 8, NES_RAM = 0x800 };

static bool refuse(const rtr_trace *trace, const char *cause, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: %s, which an .fm2 movie cannot hold", rtr_trace_name(trace),
                    cause);
}

static bool refuse_at(const rtr_trace *trace, uint64_t frame, const char *cause, rtr_error *error)
{
    char text[128];
    snprintf(text, sizeof text, "frame %" PRIu64 " %s", frame, cause);
    return refuse(trace, text, error);
}

static bool check_events(rtr_trace *trace, uint64_t last, rtr_error *error)
{
    static const struct {
        const char *column;
        const char *cause;
    } events[] = {{RTR_NAME_SAVE, "begins with a battery save"},
                  {RTR_NAME_LOAD, "loads a savestate"},
                  {RTR_NAME_POKE, "pokes memory"}};
    if (rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        return refuse(trace, "it begins with a savestate, as a cut or a branch does", error);
    uint64_t changed;
    if (!rtr_trace_find_settings(trace, &changed, error))
        return false;
    if (changed <= last)
        return refuse_at(trace, changed, "changes an option or a cheat", error);
    for (size_t i = 0; i < RTR_COUNT(events); i++) {
        rtr_column column;
        if (!rtr_trace_find_column(trace, events[i].column, &column))
            continue;
        rtr_lookahead ahead;
        bool opened = rtr_lookahead_open(&ahead, trace, column, 0, error);
        uint64_t frame = rtr_lookahead_time(&ahead);
        rtr_cursor_close(ahead.cursor);
        if (!opened)
            return false;
        if (frame <= last)
            return refuse_at(trace, frame, events[i].cause, error);
    }
    return true;
}

static bool check_no_cheat(const rtr_trace *trace, const rtr_lookahead *ahead, rtr_error *error)
{
    const void *text;
    size_t size;
    if (!rtr_cursor_event(ahead->cursor, &text, &size, error))
        return false;
    json_t *settings = json_loadb(text, size, 0, NULL);
    size_t cheat_count = json_object_size(json_object_get(settings, RTR_SETTINGS_CHEATS));
    json_decref(settings);
    return !cheat_count || refuse_at(trace, rtr_lookahead_time(ahead), "turns a cheat on", error);
}

static bool check_cheats(rtr_trace *trace, uint64_t last, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_SETTINGS, &column))
        return true;
    rtr_lookahead ahead;
    bool ok = rtr_lookahead_open(&ahead, trace, column, 0, error);
    while (ok && rtr_lookahead_time(&ahead) <= last)
        ok = check_no_cheat(trace, &ahead, error) && rtr_lookahead_pass(&ahead, error);
    rtr_cursor_close(ahead.cursor);
    return ok;
}

/* A run from RetroArch has four pads whatever was plugged in, so there only their use tells. */
static bool count_pads(rtr_trace *trace, const rtr_machine *machine, unsigned *count, rtr_error *error)
{
    *count = machine->has_settings ? RTR_PORT_COUNT : machine->pad_count;
    rtr_pad_reader *pads;
    if (!rtr_pad_reader_open(trace, &pads, error))
        return false;
    bool ok = true;
    for (uint64_t frame = 0; ok && frame <= rtr_trace_last_frame(trace); frame = rtr_pad_reader_next_change(pads)) {
        rtr_input input = {0};
        ok = rtr_pad_reader_at(pads, frame, &input, error);
        if (rtr_input_needs_multitap(&input))
            *count = RTR_PAD_COUNT;
    }
    rtr_pad_reader_close(pads);
    return ok;
}

static bool check_console(const rtr_trace *trace, const rtr_machine *machine, rtr_error *error)
{
    if (!machine->console || strcmp(machine->console->name, "nes") != 0)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: only a run of a NES cartridge can become an .fm2 movie",
                        rtr_trace_name(trace));
    const rtr_header *header = rtr_trace_header(trace);
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        if (strncmp(property.key, RTR_KEY_OPTION_PREFIX, strlen(RTR_KEY_OPTION_PREFIX)) == 0 &&
            strcasecmp(property.value, "dendy") == 0)
            return refuse(trace, "its region is Dendy", error);
    }
    return true;
}

/* The machine has just been powered on, so its RAM tells, whichever option or default filled it. */
static bool find_ram_option(const rtr_trace *trace, const rtr_machine *machine, size_t *option, rtr_error *error)
{
    static const uint8_t fills[][FILL_PERIOD] = {
        {0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff}, {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff}, {0}};
    const rtr_region *ram = machine->regions;
    if (!machine->region_count || ram->address || ram->size < NES_RAM)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: its core does not show what RAM holds at power-on",
                        rtr_trace_name(trace));
    for (*option = 0; *option < RTR_COUNT(fills); ++*option) {
        size_t same = 0;
        while (same < NES_RAM && ram->bytes[same] == fills[*option][same % FILL_PERIOD])
            same++;
        if (same == NES_RAM)
            return true;
    }
    return refuse(trace, "its RAM begins as neither 00, ff nor " RTR_USUAL_NES_FILL, error);
}

/* A value ends at the end of its line. */
static void put_value(rtr_buffer *text, const char *value, size_t length)
{
    for (size_t i = 0; i < length; i++)
        rtr_buffer_put_byte(text, (uint8_t)value[i] < ' ' ? ' ' : (uint8_t)value[i]);
    rtr_buffer_printf(text, "\n");
}

static bool put_found_rom(const char *content, rtr_buffer *text, rtr_error *error)
{
    uint8_t digest[RTR_MD5_SIZE];
    if (!rtr_fm2_rom_checksum(content, digest, error))
        return false;
    const char *name = rtr_path_name(content);
    const char *dot = strrchr(name, '.');
    rtr_buffer_printf(text, "romFilename ");
    put_value(text, name, dot ? (size_t)(dot - name) : strlen(name));
    char encoded[2 * sizeof digest];
    rtr_base64_encode(digest, sizeof digest, encoded, sizeof encoded);
    rtr_buffer_printf(text, "romChecksum base64:%s\n", encoded);
    return true;
}

static bool put_rom(rtr_trace *trace, const rtr_replay_desc *desc, rtr_buffer *text, rtr_error *error)
{
    rtr_setup setup = {0};
    bool ok = rtr_setup_make(trace, desc, &setup, error) && put_found_rom(setup.machine.content, text, error);
    rtr_setup_free(&setup);
    return ok;
}

static bool put_header(rtr_trace *trace, const rtr_replay_desc *desc, const rtr_machine *machine, unsigned pad_count,
                       rtr_buffer *text, rtr_error *error)
{
    size_t ram_option = 0;
    if (!find_ram_option(trace, machine, &ram_option, error))
        return false;
    rtr_buffer_printf(text, "version 3\nemuVersion %d\nrerecordCount 0\npalFlag %d\n", FCEUX_BUILD,
                      machine->frame_rate < SLOWEST_NTSC);
    if (!put_rom(trace, desc, text, error))
        return false;
    rtr_buffer_printf(text,
                      "fourscore %d\nmicrophone 0\nport0 1\nport1 1\nport2 0\nFDS 0\nNewPPU 0\nRAMInitOption %zu\n",
                      pad_count == RTR_PAD_COUNT, ram_option);
    const char *core = rtr_trace_property(trace, RTR_KEY_CORE_NAME);
    rtr_buffer_printf(text, "comment recorded by retrace on the core ");
    put_value(text, core, strlen(core));
    return true;
}

static void put_subtitles(const rtr_trace *trace, uint64_t last, rtr_buffer *text)
{
    uint64_t frame;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(trace, i, &frame)) && frame <= last; i++) {
        rtr_buffer_printf(text, "subtitle %" PRIu64 " ", frame);
        put_value(text, name, strlen(name));
    }
}

static const char *why_unfit(const rtr_trace *trace, const rtr_machine *machine, const rtr_input *input)
{
    bool may_drop =
        machine->drops_opposites || rtr_trace_property_is(trace, RTR_KEY_OPTION_PREFIX RTR_OPTION_OPPOSITES, "core");
    rtr_input real = *input;
    rtr_machine_limit_input(machine, &real);
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        if (input->ports[port].buttons & ~rtr_buttons_mask(machine->console->buttons))
            return "presses a button that a NES pad lacks";
        if (may_drop && real.ports[port].buttons != input->ports[port].buttons)
            return "has opposite directions that the core kept from the game";
    }
    return NULL;
}

static void put_row(const rtr_input *input, unsigned pad_count, rtr_buffer *text)
{
    static const char letters[] = "ABSTUDLR";
    rtr_buffer_printf(text, "|%d|", input->switches & RTR_SWITCH_RESET ? RTR_FM2_RESET : 0);
    for (unsigned port = 0; port < pad_count; port++) {
        for (unsigned bit = RTR_FM2_PAD_SIZE; bit--;)
            rtr_buffer_put_byte(text, input->ports[port].buttons & rtr_fm2_buttons[bit] ? (uint8_t)letters[bit] : '.');
        rtr_buffer_put_byte(text, '|');
    }
    rtr_buffer_printf(text, "|\n");
}

static bool put_rows(rtr_trace *trace, const rtr_machine *machine, unsigned pad_count, uint64_t last, rtr_buffer *rows,
                     rtr_error *error)
{
    rtr_pad_reader *pads;
    if (!rtr_pad_reader_open(trace, &pads, error))
        return false;
    bool ok = true;
    for (uint64_t frame = rtr_trace_first_frame(trace); ok && frame <= last; frame++) {
        rtr_input input = {0};
        ok = rtr_pad_reader_at(pads, frame, &input, error) && rtr_buffer_check(rows, error);
        const char *cause = why_unfit(trace, machine, &input);
        if (ok && cause)
            ok = refuse_at(trace, frame, cause, error);
        put_row(&input, pad_count, rows);
    }
    rtr_pad_reader_close(pads);
    return ok;
}

/* FCEUX tells by this which savestates belong to a movie. The same run always gets the same one. */
static void put_guid(const rtr_buffer *rows, rtr_buffer *text)
{
    uint64_t high = rtr_hash_more(rtr_hash(text->data, text->size), rows->data, rows->size);
    uint64_t low = rtr_hash(&high, sizeof high);
    rtr_buffer_printf(text, "guid %08X-%04X-%04X-%04X-%012" PRIX64 "\n", (uint32_t)(high >> 32), (uint16_t)(high >> 16),
                      (uint16_t)high, (uint16_t)low, low >> 16);
}

bool rtr_fm2_export(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t last, rtr_buffer *text, rtr_error *error)
{
    rtr_replay *replay;
    if (!check_events(trace, last, error) || !check_cheats(trace, last, error) ||
        !rtr_replay_open(trace, desc, &replay, error))
        return false;
    const rtr_machine *machine = rtr_session_machine(rtr_replay_session(replay));
    rtr_buffer rows = {0};
    unsigned pad_count = 0;
    bool ok = check_console(trace, machine, error) && count_pads(trace, machine, &pad_count, error) &&
              put_header(trace, desc, machine, pad_count, text, error) &&
              put_rows(trace, machine, pad_count, last, &rows, error) && rtr_buffer_check(&rows, error);
    if (ok) {
        put_guid(&rows, text);
        put_subtitles(trace, last, text);
        rtr_buffer_put(text, rows.data, rows.size);
    }
    rtr_buffer_free(&rows);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok && rtr_buffer_check(text, error);
}
