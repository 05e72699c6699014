/* sceLibFont. A library and its fonts live in memory that the program's own callbacks allocate. */
#ifndef RTR_ENGINE_PSP_DEVICES_FONTS_FONTS_H
#define RTR_ENGINE_PSP_DEVICES_FONTS_FONTS_H

#include "engine/psp/call_log.h"
#include "engine/psp/devices/device.h"

#define PSP_FONT_ERROR_NO_LIBRARY 0x80460002U
#define PSP_FONT_ERROR_ARGUMENT 0x80460003U

enum { PSP_SYSTEM_FONT_COUNT = 18, PSP_FONT_RESOLUTION = 128 };

/* In the firmware's layout. It begins with the program's parameters. */
typedef struct psp_font_library {
    uint32_t user, capacity, cache, allocate, release, file_callbacks[6];
    uint32_t fonts, work, reserved;
    float resolutions[2];
    uint32_t system_font_count, system_fonts;
    uint16_t fallback, padding;
} psp_font_library;

/* What a font's handle points at. Handles of one font share its memory. */
typedef struct psp_font {
    uint32_t library, is_open, source; /* an address, or a hash of a file's name */
    uint32_t data, size;
    uint32_t blocks[2]; /* to release; either may be 0 */
    uint32_t reserved[12];
} psp_font;

/* SceFontStyleInfo. */
typedef struct psp_font_style {
    float sizes[2], resolutions[2], weight;
    uint16_t family, style, substyle, language, region, country;
    char name[64], file[64];
    uint32_t attributes, expiry;
} psp_font_style;

/* The index is below PSP_SYSTEM_FONT_COUNT. */
psp_font_style psp_system_font(uint32_t index);

static inline psp_font_library psp_font_library_at(psp_machine *psp, uint32_t address)
{
    psp_font_library library = {0};
    psp_read(psp, address, &library, sizeof library);
    return library;
}

static inline psp_font psp_font_at(psp_machine *psp, uint32_t address)
{
    psp_font font = {0};
    psp_read(psp, address, &font, sizeof font);
    return font;
}

/* For calls that give a handle or a number, and their error through a pointer. Gives 0. */
static inline uint32_t psp_font_report(psp_machine *psp, uint32_t error_address, uint32_t error)
{
    psp_write_optional(psp, error_address, error);
    psp_log_error(psp, error);
    return 0;
}

#endif
