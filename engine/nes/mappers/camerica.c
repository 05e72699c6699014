/* Mapper 71: UNROM with its latch at $C000. One board also picks a nametable, and only its game writes to $9000. */
#include "engine/nes/mappers/mapper.h"

enum { PRG, SCREEN, PICKS_SCREEN };
enum { FIRE_HAWK_SUBMAPPER = 1 };

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    nes_cartridge *cartridge = &nes->cartridge;
    unsigned first_screen_address = cartridge->header.submapper == FIRE_HAWK_SUBMAPPER ? 0x8000 : 0x9000;
    if (address >= 0xc000) {
        cartridge->registers[PRG] = data;
        return true;
    }
    if (address < first_screen_address || address >= 0xa000)
        return false;
    cartridge->registers[SCREEN] = data;
    cartridge->registers[PICKS_SCREEN] = true;
    return true;
}

static void map(nes_cartridge *cartridge)
{
    nes_map_as_unrom(cartridge, cartridge->registers[PRG] & 0x0f);
    nes_map_chr(cartridge, 0, KIB(8), 0);
    if (cartridge->registers[PICKS_SCREEN])
        nes_map_nametables(cartridge, cartridge->registers[SCREEN] & 0x10 ? NES_SECOND_SCREEN : NES_FIRST_SCREEN);
}

const nes_mapper nes_camerica = {
    .name = "Camerica", .bank_size = KIB(16), .most_prg = KIB(256), .map = map, .write = write_register};
