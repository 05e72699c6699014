/* Mapper 30. With the header's battery flag its ROM is an SST39SF040 flash chip, whose commands are from that chip's
 * data sheet. Writing and erasing take no time here. */
#include "engine/nes/mappers/mapper.h"

#include <string.h>

enum { LATCH, PROGRESS, SHOWS_ID };
enum { PRG_BITS = 0x1f, CHR_SHIFT = 5, SECOND_SCREEN = 0x80, LATCH_FROM = 0xc000 };
enum { IDLE, HALF_UNLOCKED, UNLOCKED, ERASING, ERASING_HALF_UNLOCKED, ERASING_UNLOCKED, PROGRAMMING };
enum { COMMAND_BITS = 0x7fff, FIRST_KEY_AT = 0x5555, SECOND_KEY_AT = 0x2aaa, FIRST_KEY = 0xaa, SECOND_KEY = 0x55 };
enum { ERASE_CHIP = 0x10, ERASE_SECTOR = 0x30, ERASE = 0x80, ENTER_ID = 0x90, PROGRAM = 0xa0, LEAVE_ID = 0xf0 };
enum { MAKER_ID = 0xbf, DEVICE_ID = 0xb7 };

/* Returns how far the command has come. */
static uint8_t command_flash(nes_cartridge *cartridge, size_t address, uint8_t data)
{
    uint8_t progress = cartridge->registers[PROGRESS];
    size_t offset = address % cartridge->header.prg_size;
    bool is_at_first_key = (address & COMMAND_BITS) == FIRST_KEY_AT;
    if (progress == PROGRAMMING) {
        cartridge->flash[offset] &= data;
        return IDLE;
    }
    if ((progress == IDLE || progress == ERASING) && is_at_first_key && data == FIRST_KEY)
        return progress + 1;
    bool is_second_key = (address & COMMAND_BITS) == SECOND_KEY_AT && data == SECOND_KEY;
    if ((progress == HALF_UNLOCKED || progress == ERASING_HALF_UNLOCKED) && is_second_key)
        return progress + 1;
    bool is_command = progress == UNLOCKED && is_at_first_key;
    if (is_command && (data == PROGRAM || data == ERASE))
        return data == PROGRAM ? PROGRAMMING : ERASING;
    if ((is_command && data == ENTER_ID) || data == LEAVE_ID)
        cartridge->registers[SHOWS_ID] = data == ENTER_ID;
    if (progress == ERASING_UNLOCKED && data == ERASE_SECTOR)
        memset(cartridge->flash + offset - offset % NES_FLASH_SECTOR, 0xff, NES_FLASH_SECTOR);
    if (progress == ERASING_UNLOCKED && is_at_first_key && data == ERASE_CHIP)
        memset(cartridge->flash, 0xff, cartridge->header.prg_size);
    return IDLE;
}

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    nes_cartridge *cartridge = &nes->cartridge;
    if (!cartridge->flash)
        return nes_write_latch(nes, address, data);
    if (address < NES_CART_ROM)
        return false;
    size_t bank = cartridge->registers[LATCH] & PRG_BITS;
    if (address >= LATCH_FROM)
        cartridge->registers[LATCH] = data;
    else
        cartridge->registers[PROGRESS] = command_flash(cartridge, bank * KIB(16) + address % KIB(16), data);
    return true;
}

static uint8_t read_id(const nes_cartridge *cartridge, uint16_t address)
{
    (void)cartridge;
    return address & 1 ? DEVICE_ID : MAKER_ID;
}

static void map(nes_cartridge *cartridge)
{
    uint8_t latch = cartridge->registers[LATCH];
    nes_map_as_unrom(cartridge, latch & PRG_BITS);
    nes_map_chr(cartridge, 0, KIB(8), latch >> CHR_SHIFT & 3);
    if (cartridge->header.has_other_nametables && cartridge->header.is_vertical)
        nes_map_chr(cartridge, 0x2000, KIB(8), 3);
    else if (cartridge->header.has_other_nametables)
        nes_map_nametables(cartridge, latch & SECOND_SCREEN ? NES_SECOND_SCREEN : NES_FIRST_SCREEN);
    if (cartridge->flash && cartridge->registers[SHOWS_ID])
        for (size_t page = NES_CART_ROM / NES_PRG_PAGE; page < NES_CPU_PAGES; page++)
            cartridge->cpu_pages[page] = NULL;
}

const nes_mapper nes_unrom512 = {
    .name = "UNROM 512",
    .bank_size = KIB(16),
    .most_prg = KIB(512),
    .usual_chr_ram = KIB(32),
    .saves_to_flash = true,
    .map = map,
    .write = write_register,
    .read = read_id,
};
