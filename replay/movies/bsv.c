/* RetroArch's .replay, versions 1 and 2: a start state, and for each frame the answers that the core was given.
 * Later checkpoints are passed over, since loading one would hide a desync. */
#include "engine/cores.h"
#include "replay/movies/formats.h"
#include "trace/base/pack.h"

#include <inttypes.h>
#include <libretro.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { NEWEST_VERSION = 2, KEY_EVENT_SIZE = 12, AXIS_SCALE = 256 };
enum { STORED, BY_ZLIB, BY_ZSTD };
enum { RAW, STATESTREAM };
enum { TOKEN_FRAME, TOKEN_BLOCK, TOKEN_SUPERBLOCK, TOKEN_STATE };

typedef struct checkpoint {
    uint8_t compression;
    uint8_t encoding;
    size_t state_size;
    size_t encoded_size;
    rtr_reader stored;
} checkpoint;

/* Entry N of a table is where the MessagePack value for index N + 1 lies. Index 0 is all zeros. */
typedef RTR_ARRAY(rtr_reader) table;

typedef struct statestream {
    size_t block_size;
    size_t blocks_in_superblock;
    table tables[2]; /* blocks, then superblocks */
    rtr_buffer *state;
    size_t state_size;
} statestream;

static checkpoint take_checkpoint(rtr_reader *file)
{
    checkpoint taken = {.compression = rtr_read_byte(file)};
    taken.encoding = rtr_read_byte(file);
    taken.state_size = (size_t)rtr_read_le(file, 4);
    taken.encoded_size = (size_t)rtr_read_le(file, 4);
    taken.stored = rtr_read_section(file, rtr_read_le(file, 4));
    return taken;
}

static bool take_number(rtr_reader *stream, uint64_t *number)
{
    rtr_reader value = rtr_unpack_take(stream);
    msgpack_unpacked message;
    if (!rtr_unpack(value.next, value.left, &message, &(rtr_error){0}))
        return false;
    bool ok = rtr_unpack_uint(&message.data, number);
    msgpack_unpacked_destroy(&message);
    return ok;
}

/* NULL gives zeros. */
static bool put_trimmed(statestream *in, const void *bytes, uint64_t size)
{
    size_t kept = (size_t)RTR_MIN(size, in->state_size - in->state->size);
    uint8_t *room = rtr_buffer_room(in->state, kept);
    if (room && bytes)
        memcpy(room, bytes, kept);
    else if (room)
        memset(room, 0, kept);
    in->state->size += room ? kept : 0;
    return room;
}

/* A value at level 0 is a block's bytes, and one at a higher level lists entries of the level below. Every entry
 * adds at least a byte, so the work is bounded by the state's size. */
static bool expand(statestream *in, rtr_reader value, unsigned level)
{
    msgpack_unpacked message;
    if (!rtr_unpack(value.next, value.left, &message, &(rtr_error){0}))
        return false;
    const msgpack_object_bin *block = level ? NULL : rtr_unpack_bin(&message.data);
    const msgpack_object_array *list = level ? rtr_unpack_array(&message.data) : NULL;
    bool ok =
        (list && list->size) || (block && block->size == in->block_size && put_trimmed(in, block->ptr, block->size));
    for (uint32_t i = 0; ok && list && i < list->size && in->state->size < in->state_size; i++) {
        const table *below = &in->tables[level - 1];
        uint64_t index;
        ok = rtr_unpack_uint(&list->ptr[i], &index) && index <= below->count &&
             (index ? expand(in, below->items[index - 1], level - 1)
                    : put_trimmed(in, NULL, (uint64_t)in->block_size * (level > 1 ? in->blocks_in_superblock : 1)));
    }
    msgpack_unpacked_destroy(&message);
    return ok;
}

static bool decode_statestream(statestream *in, rtr_reader stream)
{
    for (uint64_t token, index; in->block_size && in->blocks_in_superblock && take_number(&stream, &token);) {
        if (token == TOKEN_STATE)
            return expand(in, rtr_unpack_take(&stream), RTR_COUNT(in->tables)) && in->state->size == in->state_size;
        if (token > TOKEN_STATE || !take_number(&stream, &index))
            return false;
        table *filled = token == TOKEN_FRAME ? NULL : &in->tables[token - TOKEN_BLOCK];
        if (filled && (index != filled->count + 1 || !RTR_ARRAY_PUSH(*filled, rtr_unpack_take(&stream))))
            return false;
    }
    return false;
}

static bool decompress(const checkpoint *from, rtr_buffer *encoded)
{
    uint8_t *room = rtr_buffer_room(encoded, from->encoded_size);
    encoded->size = room ? from->encoded_size : 0;
    uLongf size = (uLongf)encoded->size;
    if (from->compression == BY_ZSTD)
        return room && ZSTD_decompress(room, size, from->stored.next, from->stored.left) == size;
    return room && from->compression == BY_ZLIB &&
           uncompress(room, &size, from->stored.next, (uLong)from->stored.left) == Z_OK && size == encoded->size;
}

static bool read_start_state(statestream *in, rtr_reader section, rtr_error *error)
{
    checkpoint start = take_checkpoint(&section);
    if (RTR_MAX(start.state_size, start.encoded_size) > RTR_MAX_MOVIE)
        return rtr_fail(error, RTR_ERROR_LIMIT, "its start state is larger than the limit of %d MiB",
                        RTR_MAX_MOVIE >> 20);
    rtr_buffer expanded = {0};
    in->state_size = start.state_size;
    bool ok = !section.failed && (start.compression == STORED || decompress(&start, &expanded));
    rtr_reader encoded = start.compression == STORED ? start.stored : rtr_reader_of(expanded.data, expanded.size);
    ok = ok && (start.encoding == STATESTREAM ? decode_statestream(in, encoded)
                                              : start.encoding == RAW && encoded.left == start.state_size &&
                                                    put_trimmed(in, encoded.next, encoded.left));
    free(in->tables[0].items);
    free(in->tables[1].items);
    rtr_buffer_free(&expanded);
    return ok || rtr_fail(error, RTR_ERROR_DAMAGED, "its start state is damaged");
}

/* False for an input that no pad of ours has. */
static bool take_answer(rtr_reader *file, rtr_input *input)
{
    unsigned port = rtr_read_byte(file);
    unsigned device = rtr_read_byte(file) & RETRO_DEVICE_MASK;
    unsigned index = rtr_read_byte(file);
    rtr_read_byte(file);
    unsigned id = (unsigned)rtr_read_le(file, 2);
    int16_t value = (int16_t)rtr_read_le(file, 2);
    if (!value || port >= RTR_PAD_COUNT)
        return !value;
    rtr_pad *pad = &input->ports[port];
    for (unsigned bit = 0; device == RETRO_DEVICE_JOYPAD && bit < 16; bit++)
        if (id == RETRO_DEVICE_ID_JOYPAD_MASK ? (uint16_t)value >> bit & 1 : id == bit)
            pad->buttons |= rtr_libretro_button(bit);
    if (device == RETRO_DEVICE_ANALOG && index <= RETRO_DEVICE_INDEX_ANALOG_RIGHT && id <= RETRO_DEVICE_ID_ANALOG_Y)
        pad->axes[2 * index + id] = (int8_t)(value / AXIS_SCALE);
    return device == RETRO_DEVICE_JOYPAD || device == RETRO_DEVICE_ANALOG;
}

static bool read_frame(rtr_reader *file, uint64_t version, rtr_movie *movie, rtr_error *error)
{
    rtr_input input = {0};
    bool playable = true;
    rtr_read_bytes(file, version > 1 ? 4 : 0);
    rtr_read_bytes(file, rtr_read_byte(file) * (uint64_t)KEY_EVENT_SIZE);
    for (uint64_t count = rtr_read_le(file, 2); count && !file->failed; count--)
        playable &= take_answer(file, &input);
    uint8_t ending = rtr_read_byte(file);
    if (ending == 'c')
        rtr_read_bytes(file, rtr_read_le(file, 8));
    if (ending == 'C')
        take_checkpoint(file);
    if (file->failed) {
        rtr_warn(movie->warnings, "%s: it is cut short in frame %" PRIu64 ", and ends before it", movie->name,
                 movie->frames);
        return true;
    }
    if (ending != 'f' && ending != 'c' && ending != 'C')
        return rtr_fail(error, RTR_ERROR_DAMAGED, "frame %" PRIu64 " is damaged", movie->frames);
    return playable ? rtr_movie_add_frame(movie, input, false, error)
                    : rtr_movie_refuse_input(movie, "a mouse, gun, keyboard or third pad", error);
}

static bool read_movie(rtr_reader file, rtr_movie *movie, rtr_error *error)
{
    rtr_read_bytes(&file, 4);
    uint64_t version = rtr_read_le(&file, 4);
    uint64_t crc = rtr_read_le(&file, 4);
    uint64_t state_size = rtr_read_le(&file, 4);
    rtr_read_bytes(&file, 8);
    if (!file.failed && (!version || version > NEWEST_VERSION))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "it is a RetroArch replay of version %" PRIu64 ", and retrace reads versions 1 and 2", version);
    rtr_reader settings = rtr_read_section(&file, version > 1 ? 16 : 0);
    rtr_reader start = rtr_read_section(&file, state_size);
    if (file.failed)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "it is cut short before its first frame");
    char digits[sizeof "ffffffff"];
    snprintf(digits, sizeof digits, "%08x", (uint32_t)crc);
    rtr_movie_set_hex_hash(movie, crc ? digits : "");
    rtr_read_bytes(&settings, 4);
    statestream stream = {.block_size = (size_t)rtr_read_le(&settings, 4), .state = &movie->start_state};
    stream.blocks_in_superblock = (size_t)rtr_read_le(&settings, 4);
    if (version == 1)
        rtr_buffer_put(&movie->start_state, start.next, start.left);
    bool ok = rtr_buffer_check(&movie->start_state, error) &&
              (version == 1 || !start.left || read_start_state(&stream, start, error));
    while (ok && file.left)
        ok = read_frame(&file, version, movie, error);
    return ok;
}

bool rtr_bsv_read(rtr_reader file, rtr_movie *movie, rtr_error *error)
{
    snprintf(movie->emulator, sizeof movie->emulator, "RetroArch");
    movie->was_made_on_a_core = true;
    return read_movie(file, movie, error) || rtr_fail_in(error, "%s", movie->name);
}
