/* After the header come four tables of metrics, the shadows' characters, a map from characters to glyphs, the glyphs'
 * places, and the glyphs. All but the header and the tables is packed by the bit, lowest first.
 * The fields are those that the intraFont library reads, and that pspautotests' font/ shows. */
#ifndef RTR_ENGINE_PSP_DEVICES_FONTS_PGF_LAYOUT_H
#define RTR_ENGINE_PSP_DEVICES_FONTS_PGF_LAYOUT_H

#define PGF_MAGIC_TEXT "PGF0"

enum pgf_field {
    PGF_HEADER_SIZE = 0x02,
    PGF_MAGIC = 0x04,
    PGF_REVISION = 0x08,
    PGF_VERSION = 0x0c,
    PGF_MAP_LENGTH = 0x10,
    PGF_GLYPH_COUNT = 0x14,
    PGF_MAP_BITS = 0x18,
    PGF_PLACE_BITS = 0x1c,
    PGF_BITS_PER_PIXEL = 0x22,
    PGF_SIZES = 0x24,
    PGF_RESOLUTIONS = 0x2c,
    PGF_NAME = 0x35,
    PGF_FIRST_CHARACTER = 0xb6,
    PGF_LAST_CHARACTER = 0xb8,
    PGF_EXTENTS = 0xd4, /* eight, of which the last two are advances */
    PGF_LARGEST_ADVANCES = 0xec,
    PGF_LARGEST_SIZE = 0xf4,
    PGF_LARGEST_BITMAP = 0xfc,
    PGF_TABLE_LENGTHS = 0x102,
    PGF_SHADOW_COUNT = 0x16c,
    PGF_SHADOW_BITS = 0x170,
    PGF_SHADOW_SCALES = 0x178,
    PGF_RANGE_COUNTS = 0x18c, /* in revision 3, two numbers 8 bytes apart */
};

enum {
    PGF_DIMENSIONS,
    PGF_X_BEARINGS,
    PGF_Y_BEARINGS,
    PGF_ADVANCES,
    PGF_TABLE_COUNT,
    PGF_TABLE_ENTRY_SIZE = 8,
    PGF_RANGE_SIZE = 4
};
enum {
    PGF_LAYOUT_MASK = 3,
    PGF_BY_ROWS = 1,
    PGF_BY_COLUMNS = 2,
    PGF_FIRST_TABLE_FLAG = 4,
    PGF_REVISION_WITH_RANGES = 3
};

#endif
