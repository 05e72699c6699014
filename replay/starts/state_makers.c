/* The table is from states that each core wrote, and from its source. */
#include "replay/starts/state_makers.h"

#include "trace/base/reader.h"

#include <stdio.h>
#include <string.h>

typedef struct field {
    size_t offset;
    size_t size; /* 0 when the state has no such field */
} field;

typedef struct state_format {
    const char *maker;
    const char *magic;
    field magic_at;
    field game;
    bool varies;
    bool ignores_tail;
    field length;      /* little-endian */
    size_t added_size; /* the state has this much more than its length says */
    const char *nes_core;
} state_format;

static const state_format formats[] = {
    {"Nestopia",
     "NST\x1a",
     {0, 4},
     .game = {16, 4},
     .varies = true,
     .length = {4, 4},
     .added_size = 8,
     .nes_core = "nestopia"},
    {"FCEUmm", "FCS\xff", {0, 4}, .varies = true, .length = {4, 4}, .added_size = 16, .nes_core = "fceumm"},
    {"Mesen", "MST", {0, 3}, .game = {14, 40}, .varies = true, .nes_core = "mesen"},
    {"mGBA, as a Game Boy", "\x00\x40\x00", {1, 3}, .game = {4, 4}, .varies = true, .added_size = 0x11800},
    {"mGBA, as a Game Boy Advance", "\x00\x00\x01", {1, 3}, .game = {8, 4}, .varies = true, .added_size = 0x61000},
    {"Gambatte", "\x00\x01\x00\x00\x00\x61\x00", {0, 7}, .varies = false},
    {"bsnes", "BST1", {0, 4}, .game = {8, 64}},
    {"Snes9x", "#!s9xsnp", {0, 8}, .varies = true},
    {"Genesis Plus GX", "GENPLUS-GX", {0, 10}, .varies = false},
    {"Mednafen or Beetle", "MDFNSVST", {0, 8}, .ignores_tail = true, .varies = true, .length = {20, 3}},
    {"PCSX ReARMed", "STv4 PCSX", {0, 9}, .ignores_tail = true, .varies = true, .added_size = 4 << 20},
    {"the standalone mGBA", "\x89PNG", {0, 4}, .varies = false},
    {"FCEUX", "FCSX", {0, 4}, .varies = false},
    {"DuckStation", "DUCC", {0, 4}, .varies = false},
};

static rtr_reader read_field(const rtr_buffer *state, field wanted)
{
    rtr_reader reader = rtr_reader_of(state->data, state->size);
    rtr_read_bytes(&reader, wanted.offset);
    return rtr_read_section(&reader, wanted.size);
}

static const state_format *format_of(const rtr_buffer *state)
{
    for (size_t i = 0; i < RTR_COUNT(formats); i++) {
        rtr_reader magic = read_field(state, formats[i].magic_at);
        if (magic.left && memcmp(magic.next, formats[i].magic, magic.left) == 0)
            return &formats[i];
    }
    return NULL;
}

/* Ours are MessagePack maps, whose first key names the machine. */
static rtr_reader read_own_name(const rtr_buffer *state)
{
    enum { SMALL_MAP = 0x80, SMALL_MAP_MASK = 0xf0, MAP_16 = 0xde, SHORT_TEXT = 0xa0, SHORT_TEXT_MASK = 0xe0 };
    rtr_reader reader = rtr_reader_of(state->data, state->size);
    uint8_t map = rtr_read_byte(&reader);
    if (map == MAP_16)
        rtr_read_bytes(&reader, sizeof(uint16_t));
    uint8_t key = rtr_read_byte(&reader);
    if ((map != MAP_16 && (map & SMALL_MAP_MASK) != SMALL_MAP) || (key & SHORT_TEXT_MASK) != SHORT_TEXT)
        return (rtr_reader){0};
    rtr_reader name = rtr_read_section(&reader, key - SHORT_TEXT);
    if (name.left > strlen("retrace.") && memcmp(name.next, "retrace.", strlen("retrace.")) == 0)
        rtr_read_bytes(&name, strlen("retrace."));
    return name;
}

static bool is_own_machine(rtr_reader name)
{
    static const char *const machines[] = {"6502", "nes", "psp"};
    for (size_t i = 0; i < RTR_COUNT(machines); i++)
        if (name.left == strlen(machines[i]) && memcmp(name.next, machines[i], name.left) == 0)
            return true;
    return false;
}

rtr_state_maker rtr_state_maker_of(const rtr_buffer *state)
{
    const state_format *format = format_of(state);
    rtr_state_maker maker = {0};
    if (format) {
        rtr_reader length = read_field(state, format->length);
        maker.nes_core = format->nes_core;
        maker.varies = format->varies;
        maker.names_game = format->game.size;
        maker.ignores_tail = format->ignores_tail;
        maker.least_size = format->added_size + rtr_read_le(&length, length.left);
        snprintf(maker.name, sizeof maker.name, "%s", format->maker);
        return maker;
    }
    rtr_reader name = read_own_name(state);
    maker.is_ours = maker.varies = is_own_machine(name);
    if (maker.is_ours)
        snprintf(maker.name, sizeof maker.name, "retrace's %.*s", (int)name.left, (const char *)name.next);
    return maker;
}

rtr_state_game rtr_state_compare_games(const rtr_buffer *state, const rtr_buffer *other)
{
    const state_format *format = format_of(state);
    if (!format || format != format_of(other))
        return RTR_GAME_UNKNOWN;
    rtr_reader game = read_field(state, format->game);
    rtr_reader other_game = read_field(other, format->game);
    if (!game.left || !other_game.left)
        return RTR_GAME_UNKNOWN;
    return memcmp(game.next, other_game.next, game.left) == 0 ? RTR_GAME_SAME : RTR_GAME_OTHER;
}
