/* The clocks are laid out as mGBA, BGB and VisualBoyAdvance write them. The Game Boy's is five registers of 32 bits,
 * the five as last latched, and a date of 32 or 64 bits. The Game Boy Advance's is the chip's seven bytes of decimal
 * digits (year, month, day, weekday, hour, minute, second), its control byte, and a date of 64 bits. */
#include "engine/battery.h"

#include <string.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, GB_DAYS = 512 };
enum { SMALLEST_CHIP = 256, GB_DATE_AT = 40, GB_SHORT_CLOCK_SIZE = 44, GBA_24_HOURS = 0x40 };
enum { MBC2_CELLS = 512, GBA_FLASH_SIZE = 0x20000, GBA_EEPROM_SIZE = 0x2000, CARD_SIZE = 0x20000 };

static bool console_is(const rtr_console_map *console, const char *name)
{
    return console && strcmp(console->name, name) == 0;
}

static bool is_game_boy(const rtr_console_map *console)
{
    return console_is(console, "gb") || console_is(console, "gbc");
}

static bool is_blank(const uint8_t *bytes, size_t size)
{
    return (bytes[0] == 0 || bytes[0] == UINT8_MAX) && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* The DexDrive, the Virtual Game Station and the PSP each put a header of their own in front of the card. */
static bool fit_card(rtr_reader save, uint8_t *memory, rtr_error *error)
{
    static const struct {
        char magic[4];
        size_t size;
    } headers[] = {{{'1', '2', '3', '-'}, 3904}, {{'V', 'g', 's', 'M'}, 64}, {{0, 'P', 'M', 'V'}, 128}};
    size_t whole = save.left;
    for (size_t i = 0; i < RTR_COUNT(headers); i++)
        if (whole == CARD_SIZE + headers[i].size && memcmp(save.next, headers[i].magic, sizeof headers[i].magic) == 0)
            rtr_read_bytes(&save, headers[i].size);
    if (save.left != CARD_SIZE)
        return rtr_fail(error, RTR_ERROR_FOREIGN,
                        "it has %zu bytes, and a PS1 memory card has %d; a single game's save must be put on a card",
                        whole, CARD_SIZE);
    memcpy(memory, save.next, CARD_SIZE);
    return true;
}

/* The MBC2 has cells of four bits. mGBA keeps two in a byte, and other emulators one. */
static bool fit_half_bytes(rtr_reader save, uint8_t *memory, size_t size)
{
    bool packs = size == MBC2_CELLS / 2 && save.left == MBC2_CELLS;
    bool unpacks = size >= MBC2_CELLS && save.left == MBC2_CELLS / 2;
    for (size_t cell = 0; packs && cell < MBC2_CELLS; cell += 2)
        memory[cell / 2] = (uint8_t)((save.next[cell] & 0xf) | save.next[cell + 1] << 4);
    for (size_t cell = 0; unpacks && cell < MBC2_CELLS; cell++)
        memory[cell] = (uint8_t)(0xf0 | save.next[cell / 2] >> cell % 2 * 4);
    return packs || unpacks;
}

/* The libretro ports of VisualBoyAdvance write the flash and the EEPROM end to end, though a game has only one. */
static rtr_reader chip_in_use(rtr_reader save)
{
    if (is_blank(save.next + GBA_FLASH_SIZE, GBA_EEPROM_SIZE))
        return rtr_reader_of(save.next, GBA_FLASH_SIZE);
    return rtr_reader_of(save.next + GBA_FLASH_SIZE, GBA_EEPROM_SIZE);
}

static bool is_padded(rtr_reader save, size_t size)
{
    const uint8_t *rest = save.next + size;
    return is_blank(rest, save.left - size) || memcmp(save.next, rest, save.left - size) == 0;
}

/* Genesis Plus GX leaves out all that is blank at the end. Elsewhere a core may allow for a larger chip. */
static bool may_be_short(const rtr_console_map *console, size_t size)
{
    bool is_sega = console_is(console, "md") || console_is(console, "sms") || console_is(console, "gg");
    return is_sega || (size >= SMALLEST_CHIP && !(size & (size - 1)));
}

bool rtr_battery_fit(rtr_reader save, const rtr_console_map *console, uint8_t *memory, size_t size, rtr_error *error)
{
    if (!size)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "this game has no battery to put a save in, or its core shows none");
    if (console_is(console, "ps1") && size == CARD_SIZE)
        return fit_card(save, memory, error);
    if (is_game_boy(console) && fit_half_bytes(save, memory, size))
        return true;
    if (console_is(console, "gba") && save.left == GBA_FLASH_SIZE + GBA_EEPROM_SIZE && size != save.left)
        save = chip_in_use(save);
    bool too_long = save.left > size && !is_padded(save, size);
    bool too_short = save.left < size && !may_be_short(console, save.left);
    if (too_long || too_short)
        return rtr_fail(error, RTR_ERROR_FOREIGN,
                        "it has %zu bytes, and this game's battery holds %zu, so it is damaged or another game's",
                        save.left, size);
    memcpy(memory, save.next, RTR_MIN(save.left, size));
    return true;
}

rtr_reader rtr_battery_take_clock(rtr_reader *save, const rtr_console_map *console)
{
    size_t size = save->left % SMALLEST_CHIP;
    bool is_clock = is_game_boy(console) && (size == RTR_GB_CLOCK_SIZE || size == GB_SHORT_CLOCK_SIZE);
    is_clock |= console_is(console, "gba") && size == RTR_GBA_CLOCK_SIZE;
    if (!is_clock)
        return (rtr_reader){0};
    save->left -= size;
    return rtr_reader_of(save->next + save->left, size);
}

static int64_t from_digits(uint8_t digits)
{
    return digits / 16 * 10 + digits % 16;
}

static int64_t gba_date(const uint8_t *digits)
{
    enum { DAYS_TO_2000 = 10957, AFTERNOON = 0x80 };
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    int64_t year = from_digits(digits[0]);
    int64_t month = from_digits(digits[1]);
    if (year > 99 || month < 1 || month > 12)
        return 0;
    int64_t leap_days = (year + (month > 2 ? 4 : 3)) / 4;
    int64_t days = DAYS_TO_2000 + 365 * year + leap_days + days_before[month - 1] + from_digits(digits[2]) - 1;
    return days * DAY + from_digits(digits[4] % AFTERNOON) * HOUR + from_digits(digits[5]) * MINUTE +
           from_digits(digits[6]);
}

int64_t rtr_battery_clock_date(rtr_reader clock)
{
    if (clock.left == RTR_GBA_CLOCK_SIZE)
        return gba_date(clock.next);
    rtr_read_bytes(&clock, GB_DATE_AT);
    uint64_t date = rtr_read_le(&clock, clock.left);
    return date < UINT32_MAX ? (int64_t)date : 0;
}

int64_t rtr_gb_clock_seconds(rtr_reader clock)
{
    int64_t registers[RTR_GB_CLOCK_REGISTERS];
    for (size_t i = 0; i < RTR_COUNT(registers); i++)
        registers[i] = (uint8_t)rtr_read_le(&clock, sizeof(uint32_t));
    int64_t days = registers[3] | (registers[4] & 1) << 8;
    return registers[0] + registers[1] * MINUTE + registers[2] * HOUR + days * DAY;
}

void rtr_gb_clock_put(rtr_buffer *save, const uint8_t registers[RTR_GB_CLOCK_REGISTERS], int64_t date)
{
    for (size_t i = 0; i < 2 * RTR_GB_CLOCK_REGISTERS; i++)
        rtr_buffer_put_le(save, registers[i % RTR_GB_CLOCK_REGISTERS], sizeof(uint32_t));
    rtr_buffer_put_le(save, (uint64_t)date, sizeof(uint64_t));
}

void rtr_gb_clock_put_since(rtr_buffer *save, int64_t origin, int64_t date)
{
    uint64_t seconds = date > origin ? (uint64_t)date - (uint64_t)origin : 0;
    uint64_t days = seconds / DAY % GB_DAYS;
    const uint8_t registers[] = {(uint8_t)(seconds % MINUTE), (uint8_t)(seconds % HOUR / MINUTE),
                                 (uint8_t)(seconds % DAY / HOUR), (uint8_t)days, (uint8_t)(days >> 8)};
    rtr_gb_clock_put(save, registers, date);
}

void rtr_gba_clock_put(rtr_buffer *save, int64_t date)
{
    const struct tm *day = gmtime(&(time_t){(time_t)date});
    if (!day)
        return;
    const int fields[] = {day->tm_year % 100, day->tm_mon + 1, day->tm_mday, day->tm_wday,
                          day->tm_hour,       day->tm_min,     day->tm_sec};
    for (size_t i = 0; i < RTR_COUNT(fields); i++)
        rtr_buffer_put_byte(save, (uint8_t)(fields[i] / 10 * 16 + fields[i] % 10));
    rtr_buffer_put_byte(save, GBA_24_HOURS);
    rtr_buffer_put_le(save, (uint64_t)date, sizeof(uint64_t));
}
