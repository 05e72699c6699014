#include "engine/nes/header.h"

#include "engine/nes/mappers/mapper.h"

#include <string.h>

enum { PRG_UNIT = 0x4000, CHR_UNIT = 0x2000, EXPONENT_FORM = 0x0f, LARGEST_EXPONENT = 25 };
enum { VERTICAL = 0x01, BATTERY = 0x02, TRAINER = 0x04, OTHER_NAMETABLES = 0x08 };
enum { CONSOLE_BITS = 0x03, HOME_CONSOLE = 0, PLAYCHOICE = 2, FORMAT_BITS = 0x0c, NES2 = 0x08 };
enum { FOUR_SCORE = 2 };

/* A size too large to count is given as one that is merely too large to take. */
static size_t rom_size(uint8_t low, unsigned high, size_t unit)
{
    if (high != EXPONENT_FORM)
        return (high << 8 | low) * unit;
    return ((size_t)1 << RTR_MIN(low >> 2, LARGEST_EXPONENT)) * (2 * (low & 3U) + 1);
}

/* The two halves of the byte give the RAM with and without a battery. */
static size_t ram_size(uint8_t shifts)
{
    size_t size = 0;
    for (unsigned rest = shifts; rest; rest >>= 4)
        if (rest & 0x0f)
            size += (size_t)64 << (rest & 0x0f);
    return (size + NES_PRG_PAGE - 1) / NES_PRG_PAGE * NES_PRG_PAGE;
}

static void read_nes2(const uint8_t *bytes, nes_header *header)
{
    static const nes_tv tvs[] = {NES_NTSC, NES_PAL, NES_NTSC, NES_DENDY};
    header->mapper_number |= (bytes[8] & 0x0fU) << 8;
    header->submapper = bytes[8] >> 4;
    header->prg_size = rom_size(bytes[4], bytes[9] & 0x0f, PRG_UNIT);
    header->chr_size = rom_size(bytes[5], bytes[9] >> 4, CHR_UNIT);
    header->prg_ram_size = ram_size(bytes[10]);
    if (ram_size(bytes[10] & 0x0f) < header->prg_ram_size)
        header->unkept_ram_size = ram_size(bytes[10] & 0x0f);
    header->chr_ram_size = ram_size(bytes[11]);
    header->tv = tvs[bytes[12] & 3];
    header->has_four_score = (bytes[15] & 0x3f) == FOUR_SCORE;
}

/* Few files say whether the board has work RAM, so all get some. */
static void read_ines(const uint8_t *bytes, nes_header *header)
{
    header->prg_size = bytes[4] * (size_t)PRG_UNIT;
    header->chr_size = bytes[5] * (size_t)CHR_UNIT;
    header->prg_ram_size = RTR_MIN(RTR_MAX(bytes[8], 1) * (size_t)NES_PRG_PAGE, NES_MOST_RAM);
    header->tv = bytes[9] == 1 ? NES_PAL : NES_NTSC;
}

static bool check_sizes(const nes_header *header, rtr_error *error)
{
    if (!header->prg_size)
        return rtr_fail(error, RTR_ERROR_INVALID, "its header gives it no program ROM");
    if (header->prg_size > NES_MOST_ROM || header->chr_size > NES_MOST_ROM || header->prg_ram_size > NES_MOST_RAM ||
        header->chr_ram_size > NES_MOST_RAM)
        return rtr_fail(error, RTR_ERROR_LIMIT, "its header asks for over %d MiB of a ROM or %d KiB of a RAM",
                        NES_MOST_ROM >> 20, NES_MOST_RAM >> 10);
    if (header->prg_size % NES_PRG_PAGE || header->chr_size % NES_CHR_PAGE)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "its header gives a ROM that ends within a bank");
    if (header->chr_size && header->chr_ram_size)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the nes machine has no board with both CHR ROM and CHR RAM");
    if (header->prg_size > header->mapper->most_prg)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "it has %zu KiB of program ROM, and %s reaches %u KiB",
                        header->prg_size >> 10, header->mapper->name, header->mapper->most_prg >> 10);
    return true;
}

bool nes_header_parse(const uint8_t *bytes, size_t size, nes_header *header, rtr_error *error)
{
    if (size < NES_HEADER_SIZE || memcmp(bytes, "NES\x1a", 4) != 0)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "it does not begin with an iNES header");
    uint8_t clean[NES_HEADER_SIZE];
    memcpy(clean, bytes, sizeof clean);
    bool is_nes2 = (clean[7] & FORMAT_BITS) == NES2;
    /* Old tools signed their names from byte 7 on, as in "DiskDude!". */
    if (!is_nes2 && clean[12] | clean[13] | clean[14] | clean[15])
        memset(clean + 7, 0, sizeof clean - 7);
    *header = (nes_header){
        .mapper_number = clean[6] >> 4 | (clean[7] & 0xf0),
        .is_nes2 = is_nes2,
        .is_vertical = clean[6] & VERTICAL,
        .has_battery = clean[6] & BATTERY,
        .has_trainer = clean[6] & TRAINER,
        .has_other_nametables = clean[6] & OTHER_NAMETABLES,
    };
    if (is_nes2)
        read_nes2(clean, header);
    else
        read_ines(clean, header);
    unsigned console = clean[7] & CONSOLE_BITS;
    if (console != HOME_CONSOLE && console != PLAYCHOICE)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "it is for the Vs. System or a clone, and not for a NES");
    header->mapper = nes_mapper_find(header, error);
    if (!header->mapper)
        return false;
    if (!header->chr_size && !header->chr_ram_size)
        header->chr_ram_size = RTR_MAX(header->mapper->usual_chr_ram, CHR_UNIT);
    if (header->has_trainer && !header->prg_ram_size)
        header->prg_ram_size = NES_PRG_PAGE;
    return check_sizes(header, error);
}
