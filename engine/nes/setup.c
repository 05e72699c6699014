/* The machine's options. */
#include "engine/nes/nes.h"
#include "trace/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY "entry"
#define VIDEO_MEMORY "video_memory"
#define ROM "rom"
#define WARM_UP "warm_up"
#define SHORTCUTS "shortcuts"
#define LEFT_TO_US "core"

/* From the NESdev wiki's "Cycle reference chart". */
const nes_timing nes_timings[NES_TV_COUNT] = {
    [NES_NTSC] = {"ntsc", 1789773, 60099, 15, 262, 241},
    [NES_PAL] = {"pal", 1662607, 50007, 16, 312, 241},
    [NES_DENDY] = {"dendy", 1773448, 50007, 15, 312, 291},
};

static bool refuse(const char *key, const char *value, const char *expected, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_INVALID, "option %s=%.40s: expected %s", key, value, expected);
}

/* The value stays as it is when the option is not given. */
static bool read_choice(const rtr_machine_desc *desc, const char *key, const char *yes, const char *no, bool *value,
                        rtr_error *error)
{
    const char *text = rtr_machine_option(desc, key);
    if (!text)
        return true;
    *value = strcmp(text, yes) == 0;
    if (*value || strcmp(text, no) == 0)
        return true;
    return rtr_fail(error, RTR_ERROR_INVALID, "option %s=%.40s: expected %s or %s", key, text, yes, no);
}

static bool read_region(const char *text, nes_setup *setup, rtr_error *error)
{
    if (!text || strcmp(text, LEFT_TO_US) == 0)
        return true;
    for (setup->tv = 0; setup->tv < NES_TV_COUNT; setup->tv++)
        if (strcmp(text, nes_timings[setup->tv].name) == 0)
            return true;
    return refuse(RTR_OPTION_REGION, text, "ntsc, pal, dendy or " LEFT_TO_US, error);
}

static bool read_ram_fill(const char *text, nes_setup *setup, rtr_error *error)
{
    if (!text || strcmp(text, LEFT_TO_US) == 0)
        return true;
    size_t digit_count = strspn(text, "0123456789abcdefABCDEF");
    if (!digit_count || digit_count % 2 || text[digit_count] || digit_count / 2 > NES_RAM_SIZE)
        return refuse(RTR_OPTION_RAM_FILL, text, "1 to 2048 bytes in hexadecimal, such as 00 or 00000000ffffffff",
                      error);
    setup->ram_fill_size = digit_count / 2;
    for (size_t i = 0; i < setup->ram_fill_size; i++)
        setup->ram_fill[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    return true;
}

static bool read_entry(const char *text, nes_setup *setup, rtr_error *error)
{
    uint64_t address;
    if (!text)
        return true;
    if (!rtr_text_to_u64(text, &address) || address > UINT16_MAX)
        return refuse(ENTRY, text, "an address up to 0xffff", error);
    setup->entry = (uint32_t)address;
    return true;
}

bool nes_read_setup(const rtr_machine_desc *desc, const nes_header *header, nes_setup *setup, rtr_error *error)
{
    static const char *const known[] = {RTR_OPTION_REGION,
                                        RTR_OPTION_RAM_FILL,
                                        RTR_OPTION_OPPOSITES,
                                        RTR_OPTION_PADS,
                                        ENTRY,
                                        WARM_UP,
                                        VIDEO_MEMORY,
                                        ROM,
                                        SHORTCUTS,
                                        NULL};
    *setup = (nes_setup){.tv = header->tv,
                         .ram_fill_size = 1,
                         .entry = RTR_M6502_NO_ADDRESS,
                         .has_four_score = header->has_four_score,
                         .takes_shortcuts = true};
    bool passes_opposites; /* it does either way */
    /* A trace that was made on a libretro core has that core's options too. */
    rtr_machine_desc given = *desc;
    if (desc->recorded_option_count) {
        given.options += desc->recorded_option_count;
        given.option_count -= desc->recorded_option_count;
    }
    return rtr_machine_check_options(&given, known, error) &&
           read_region(rtr_machine_option(desc, RTR_OPTION_REGION), setup, error) &&
           read_ram_fill(rtr_machine_option(desc, RTR_OPTION_RAM_FILL), setup, error) &&
           read_entry(rtr_machine_option(desc, ENTRY), setup, error) &&
           read_choice(desc, RTR_OPTION_OPPOSITES, "game", LEFT_TO_US, &passes_opposites, error) &&
           read_choice(desc, RTR_OPTION_PADS, "4", "2", &setup->has_four_score, error) &&
           read_choice(desc, WARM_UP, "on", "off", &setup->warms_up, error) &&
           read_choice(desc, VIDEO_MEMORY, "on", "off", &setup->records_video, error) &&
           read_choice(desc, ROM, "on", "off", &setup->records_rom, error) &&
           read_choice(desc, SHORTCUTS, "on", "off", &setup->takes_shortcuts, error);
}

/* Those that only this machine has are left out unless they were used, so that a run can be tried on another. */
void nes_record_setup(const nes_setup *setup, const nes_header *header, rtr_writer *writer)
{
    char text[2 * NES_RAM_SIZE + 1];
    rtr_machine_record_option(writer, RTR_OPTION_REGION, nes_timings[setup->tv].name);
    for (size_t i = 0; i < setup->ram_fill_size; i++)
        snprintf(text + 2 * i, sizeof text - 2 * i, "%02x", setup->ram_fill[i]);
    rtr_machine_record_option(writer, RTR_OPTION_RAM_FILL, text);
    if (setup->has_four_score || header->has_four_score)
        rtr_machine_record_option(writer, RTR_OPTION_PADS, setup->has_four_score ? "4" : "2");
    if (setup->entry != RTR_M6502_NO_ADDRESS) {
        snprintf(text, sizeof text, "0x%04x", setup->entry);
        rtr_machine_record_option(writer, ENTRY, text);
    }
    if (setup->warms_up)
        rtr_machine_record_option(writer, WARM_UP, "on");
    if (setup->records_video)
        rtr_machine_record_option(writer, VIDEO_MEMORY, "on");
    if (setup->records_rom)
        rtr_machine_record_option(writer, ROM, "on");
}
