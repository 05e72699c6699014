/* PGF, the PSP's format for bitmap fonts. The file is the guest's, so what is missing from it reads as zero. */
#ifndef RTR_ENGINE_PSP_DEVICES_FONTS_PGF_H
#define RTR_ENGINE_PSP_DEVICES_FONTS_PGF_H

#include "trace/base/reader.h"

enum { PSP_GLYPH_SIDE = 128, PSP_FONT_LIMIT_COUNT = 10 };

typedef struct psp_pgf {
    const uint8_t *bytes;
    size_t size;
} psp_pgf;

/* SceFontCharInfo. What is not in pixels is in 64ths of one. */
typedef struct psp_glyph_metrics {
    int32_t width, height, left, top;
    int32_t exact_width, exact_height, ascender, descender;
    int32_t bearings[2][2], advances[2]; /* for horizontal and then vertical text */
    uint16_t shadow_flags, shadow_id;
} psp_glyph_metrics;

typedef struct psp_glyph {
    psp_glyph_metrics metrics;
    bool by_columns;
    uint64_t bitmap; /* in bits from the file's start */
} psp_glyph;

/* The extremes over all glyphs, in the order of SceFontInfo. */
typedef struct psp_pgf_summary {
    int32_t limits[PSP_FONT_LIMIT_COUNT];
    uint16_t widest, tallest;
    uint32_t glyph_count, sizes[2], resolutions[2];
    uint8_t bits_per_pixel;
} psp_pgf_summary;

bool psp_pgf_is_font(psp_pgf font);
psp_pgf_summary psp_pgf_summarize(psp_pgf font);
/* A character that the font lacks is shown as the fallback; control characters are empty. */
psp_glyph psp_pgf_glyph(psp_pgf font, uint32_t character, uint32_t fallback, bool shadow);
/* From 0 to 15. */
void psp_pgf_unpack(psp_pgf font, const psp_glyph *glyph, uint8_t pixels[PSP_GLYPH_SIDE][PSP_GLYPH_SIDE]);

#endif
