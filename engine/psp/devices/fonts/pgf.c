#include "engine/psp/devices/fonts/pgf.h"

#include "engine/psp/devices/fonts/pgf_layout.h"
#include "trace/base/buffer.h"

#include <string.h>

/* Byte offsets. */
typedef struct sections {
    uint64_t tables[PGF_TABLE_COUNT], shadows, ranges, map, places, glyphs;
    uint32_t range_count;
} sections;

static uint32_t take_bits(psp_pgf font, uint64_t *position, uint32_t count)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < RTR_MIN(count, 32U); i++, ++*position)
        if (*position / 8 < font.size)
            value |= (uint32_t)(font.bytes[*position / 8] >> *position % 8 & 1) << i;
    return value;
}

static uint32_t number_at(psp_pgf font, uint64_t offset, uint32_t size)
{
    return take_bits(font, &(uint64_t){offset * 8}, size * 8);
}

static uint32_t packed_entry(psp_pgf font, uint64_t start, enum pgf_field bits_field, uint32_t index)
{
    uint32_t bits = number_at(font, bits_field, 1);
    return take_bits(font, &(uint64_t){start * 8 + (uint64_t)index * bits}, bits);
}

static uint64_t packed_size(psp_pgf font, enum pgf_field count_field, enum pgf_field bits_field)
{
    return ((uint64_t)number_at(font, count_field, 4) * number_at(font, bits_field, 1) + 31) / 32 * 4;
}

static sections locate_sections(psp_pgf font)
{
    sections at = {0};
    uint64_t next = number_at(font, PGF_HEADER_SIZE, 2);
    for (unsigned i = 0; i < PGF_TABLE_COUNT; i++) {
        at.tables[i] = next;
        next += (uint64_t)number_at(font, PGF_TABLE_LENGTHS + i, 1) * PGF_TABLE_ENTRY_SIZE;
    }
    at.shadows = next;
    at.map = at.ranges = at.shadows + packed_size(font, PGF_SHADOW_COUNT, PGF_SHADOW_BITS);
    if (number_at(font, PGF_REVISION, 4) == PGF_REVISION_WITH_RANGES) {
        at.range_count = number_at(font, PGF_RANGE_COUNTS, 2);
        at.map += (uint64_t)(at.range_count + number_at(font, PGF_RANGE_COUNTS + 8, 2)) * PGF_RANGE_SIZE;
    }
    at.places = at.map + packed_size(font, PGF_MAP_LENGTH, PGF_MAP_BITS);
    at.glyphs = at.places + packed_size(font, PGF_GLYPH_COUNT, PGF_PLACE_BITS);
    return at;
}

/* The map covers one run of characters, or in revision 3 several, end to end. */
static uint32_t map_index(psp_pgf font, const sections *at, uint32_t character)
{
    for (uint32_t i = 0, before = 0; i < at->range_count; i++) {
        uint32_t first = number_at(font, at->ranges + (uint64_t)i * PGF_RANGE_SIZE, 2);
        uint32_t count = number_at(font, at->ranges + (uint64_t)i * PGF_RANGE_SIZE + 2, 2);
        if (character - first < count)
            return before + character - first;
        before += count;
    }
    return at->range_count ? UINT32_MAX : character - number_at(font, PGF_FIRST_CHARACTER, 2);
}

/* In bits; 0 when the font lacks the character. */
static uint64_t find_record(psp_pgf font, const sections *at, uint32_t character)
{
    uint32_t index = map_index(font, at, character);
    if (index >= number_at(font, PGF_MAP_LENGTH, 4))
        return 0;
    uint32_t glyph = packed_entry(font, at->map, PGF_MAP_BITS, index);
    if (glyph >= number_at(font, PGF_GLYPH_COUNT, 4))
        return 0;
    return (at->glyphs + 4 * (uint64_t)packed_entry(font, at->places, PGF_PLACE_BITS, glyph)) * 8;
}

/* The start that a glyph and its shadow share. Gives the flags. */
static uint32_t read_box(psp_pgf font, uint64_t *position, psp_glyph *glyph)
{
    take_bits(font, position, 14);
    glyph->metrics.width = (int32_t)take_bits(font, position, 7);
    glyph->metrics.height = (int32_t)take_bits(font, position, 7);
    glyph->metrics.left = (int32_t)(take_bits(font, position, 7) ^ 64) - 64;
    glyph->metrics.top = (int32_t)(take_bits(font, position, 7) ^ 64) - 64;
    uint32_t flags = take_bits(font, position, 6);
    glyph->by_columns = (flags & PGF_LAYOUT_MASK) == PGF_BY_COLUMNS;
    return flags;
}

static psp_glyph read_record(psp_pgf font, const sections *at, uint64_t position)
{
    psp_glyph glyph = {0};
    psp_glyph_metrics *metrics = &glyph.metrics;
    uint32_t flags = read_box(font, &position, &glyph);
    uint32_t shadow_flags = take_bits(font, &position, 2) << 5;
    shadow_flags |= take_bits(font, &position, 2) << 3;
    metrics->shadow_flags = (uint16_t)(shadow_flags | take_bits(font, &position, 3));
    metrics->shadow_id = (uint16_t)take_bits(font, &position, 9);
    int32_t pairs[PGF_TABLE_COUNT][2];
    for (unsigned table = 0; table < PGF_TABLE_COUNT; table++) {
        uint64_t entry, *source = &position;
        if (flags & (uint32_t)PGF_FIRST_TABLE_FLAG << table) {
            entry = (at->tables[table] + (uint64_t)take_bits(font, &position, 8) * PGF_TABLE_ENTRY_SIZE) * 8;
            source = &entry;
        }
        for (int i = 0; i < 2; i++)
            pairs[table][i] = (int32_t)take_bits(font, source, 32);
    }
    metrics->exact_width = pairs[PGF_DIMENSIONS][0];
    metrics->exact_height = pairs[PGF_DIMENSIONS][1];
    metrics->ascender = pairs[PGF_Y_BEARINGS][0];
    metrics->descender = (int32_t)((int64_t)metrics->ascender - metrics->exact_height);
    for (int direction = 0; direction < 2; direction++) {
        metrics->bearings[direction][0] = pairs[PGF_X_BEARINGS][direction];
        metrics->bearings[direction][1] = pairs[PGF_Y_BEARINGS][direction];
        metrics->advances[direction] = pairs[PGF_ADVANCES][direction];
    }
    glyph.bitmap = position;
    return glyph;
}

psp_glyph psp_pgf_glyph(psp_pgf font, uint32_t character, uint32_t fallback, bool shadow)
{
    sections at = locate_sections(font);
    uint64_t record = find_record(font, &at, character);
    if (!record && character >= number_at(font, PGF_FIRST_CHARACTER, 2))
        record = find_record(font, &at, fallback);
    if (!record)
        return (psp_glyph){0};
    psp_glyph glyph = read_record(font, &at, record);
    if (shadow) {
        /* It follows the glyph of the character that owns it, whose record begins with its size. */
        uint64_t owner =
            find_record(font, &at, packed_entry(font, at.shadows, PGF_SHADOW_BITS, glyph.metrics.shadow_id));
        if (!owner)
            return (psp_glyph){0};
        glyph.bitmap = owner + 8 * (uint64_t)take_bits(font, &(uint64_t){owner}, 14);
        read_box(font, &glyph.bitmap, &glyph);
    }
    return glyph;
}

/* A nibble under 8 repeats the next one, and any other begins a run of different ones. */
void psp_pgf_unpack(psp_pgf font, const psp_glyph *glyph, uint8_t pixels[PSP_GLYPH_SIDE][PSP_GLYPH_SIDE])
{
    int32_t width = glyph->metrics.width, height = glyph->metrics.height;
    uint64_t position = glyph->bitmap;
    for (int32_t done = 0; done < width * height;) {
        uint32_t code = take_bits(font, &position, 4), value = 0;
        for (uint32_t i = 0; i < (code < 8 ? code + 1 : 16 - code) && done < width * height; i++, done++) {
            if (code >= 8 || !i)
                value = take_bits(font, &position, 4);
            if (glyph->by_columns)
                pixels[done % height][done / height] = (uint8_t)value;
            else
                pixels[done / width][done % width] = (uint8_t)value;
        }
    }
}

bool psp_pgf_is_font(psp_pgf font)
{
    return font.size > PGF_RANGE_COUNTS && memcmp(font.bytes + PGF_MAGIC, PGF_MAGIC_TEXT, 4) == 0;
}

psp_pgf_summary psp_pgf_summarize(psp_pgf font)
{
    psp_pgf_summary summary = {.widest = (uint16_t)number_at(font, PGF_LARGEST_BITMAP, 2),
                               .tallest = (uint16_t)number_at(font, PGF_LARGEST_BITMAP + 2, 2),
                               .glyph_count = number_at(font, PGF_GLYPH_COUNT, 4),
                               .bits_per_pixel = (uint8_t)number_at(font, PGF_BITS_PER_PIXEL, 1)};
    for (unsigned i = 0; i < PSP_FONT_LIMIT_COUNT; i++)
        summary.limits[i] = (int32_t)number_at(font, i < 2 ? PGF_LARGEST_SIZE + 4 * i : PGF_EXTENTS + 4 * (i - 2), 4);
    for (unsigned i = 0; i < 2; i++) {
        summary.sizes[i] = number_at(font, PGF_SIZES + 4 * i, 4);
        summary.resolutions[i] = number_at(font, PGF_RESOLUTIONS + 4 * i, 4);
    }
    return summary;
}
