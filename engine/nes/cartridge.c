#include "engine/nes/mappers/mapper.h"
#include "trace/base/file.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILE = 3 * NES_MOST_ROM, TRAINER_OFFSET = 0x1000, FIRST_NAMETABLE_PAGE = 8, NAMETABLE_COUNT = 4 };

static size_t prg_offset(const nes_header *header)
{
    return NES_HEADER_SIZE + (header->has_trainer ? NES_TRAINER_SIZE : 0);
}

const uint8_t *nes_cartridge_first_prg(const nes_cartridge *cartridge)
{
    return cartridge->file.data + prg_offset(&cartridge->header);
}

static bool make_memories(nes_cartridge *cartridge)
{
    const nes_header *header = &cartridge->header;
    cartridge->prg = cartridge->file.data + prg_offset(header);
    cartridge->chr_size = header->chr_size + header->chr_ram_size;
    cartridge->chr = calloc(cartridge->chr_size, 1);
    cartridge->prg_ram = calloc(header->prg_ram_size + 1, 1);
    if (!cartridge->chr || !cartridge->prg_ram)
        return false;
    memcpy(cartridge->chr, cartridge->prg + header->prg_size, header->chr_size);
    if (header->has_trainer)
        memcpy(cartridge->prg_ram + TRAINER_OFFSET, cartridge->file.data + NES_HEADER_SIZE, NES_TRAINER_SIZE);
    if (!header->mapper->saves_to_flash || !header->has_battery)
        return true;
    cartridge->flash = malloc(header->prg_size);
    if (cartridge->flash)
        cartridge->prg = memcpy(cartridge->flash, cartridge->prg, header->prg_size);
    return cartridge->flash != NULL;
}

bool nes_cartridge_load(const char *path, nes_cartridge *cartridge, rtr_error *error)
{
    nes_header *header = &cartridge->header;
    if (!rtr_file_read(path, MOST_FILE, &cartridge->file, error))
        return false;
    if (!nes_header_parse(cartridge->file.data, cartridge->file.size, header, error))
        return rtr_fail_in(error, "%s", path);
    size_t size = prg_offset(header) + header->prg_size + header->chr_size;
    if (cartridge->file.size < size)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: it is cut short: its header calls for %zu bytes, and it has %zu",
                        path, size, cartridge->file.size);
    if (!make_memories(cartridge))
        return rtr_fail_memory(error);
    memcpy(cartridge->registers, header->mapper->first_registers, sizeof cartridge->registers);
    nes_cartridge_map(cartridge);
    return true;
}

void nes_cartridge_free(nes_cartridge *cartridge)
{
    rtr_buffer_free(&cartridge->file);
    free(cartridge->flash);
    free(cartridge->prg_ram);
    free(cartridge->chr);
}

static uint16_t *noted_page(nes_cartridge *cartridge, unsigned address)
{
    return &cartridge->banks.pages[(address - RTR_M6502_FIRST_WINDOW) / NES_PRG_PAGE];
}

void nes_map_prg(nes_cartridge *cartridge, unsigned address, unsigned size, unsigned bank)
{
    unsigned page_count = (unsigned)(cartridge->header.prg_size / NES_PRG_PAGE);
    for (unsigned offset = 0; offset < size; offset += NES_PRG_PAGE) {
        unsigned page = (bank * size + offset) / NES_PRG_PAGE % page_count;
        cartridge->cpu_pages[(address + offset) / NES_PRG_PAGE] = cartridge->prg + (size_t)page * NES_PRG_PAGE;
        *noted_page(cartridge, address + offset) = (uint16_t)page;
    }
    if (address == NES_CART_RAM)
        cartridge->ram_is_writable = false;
}

unsigned nes_last_prg_bank(const nes_cartridge *cartridge, unsigned size)
{
    return (unsigned)((cartridge->header.prg_size - 1) / size);
}

void nes_map_ram(nes_cartridge *cartridge, unsigned bank, nes_access access)
{
    unsigned page_count = (unsigned)(cartridge->header.prg_ram_size / NES_PRG_PAGE);
    unsigned page = page_count ? bank % page_count : 0;
    bool answers = page_count && access != NES_DISABLED;
    cartridge->shown_ram = cartridge->prg_ram + (size_t)page * NES_PRG_PAGE;
    cartridge->cpu_pages[NES_CART_RAM / NES_PRG_PAGE] = answers ? cartridge->shown_ram : NULL;
    cartridge->ram_is_writable = answers && access == NES_WRITABLE;
    *noted_page(cartridge, NES_CART_RAM) = answers ? (uint16_t)(RTR_M6502_PAGE_IS_RAM | page) : RTR_M6502_NO_PAGE;
}

void nes_map_chr(nes_cartridge *cartridge, unsigned address, unsigned size, unsigned bank)
{
    unsigned page_count = (unsigned)(cartridge->chr_size / NES_CHR_PAGE);
    for (unsigned offset = 0; offset < size; offset += NES_CHR_PAGE) {
        unsigned page = (bank * size + offset) / NES_CHR_PAGE % page_count;
        cartridge->ppu_pages[(address + offset) / NES_CHR_PAGE] = cartridge->chr + (size_t)page * NES_CHR_PAGE;
    }
}

void nes_map_nametables(nes_cartridge *cartridge, nes_mirroring mirroring)
{
    static const uint8_t layouts[][NAMETABLE_COUNT] = {
        [NES_FIRST_SCREEN] = {0, 0, 0, 0}, [NES_SECOND_SCREEN] = {1, 1, 1, 1}, [NES_VERTICAL] = {0, 1, 0, 1},
        [NES_HORIZONTAL] = {0, 0, 1, 1},   [NES_FOUR_SCREENS] = {0, 1, 2, 3},
    };
    for (unsigned page = FIRST_NAMETABLE_PAGE; page < NES_PPU_PAGES; page++)
        cartridge->ppu_pages[page] =
            cartridge->nametables + (size_t)layouts[mirroring][page % NAMETABLE_COUNT] * NES_CHR_PAGE;
}

void nes_cartridge_map(nes_cartridge *cartridge)
{
    const nes_header *header = &cartridge->header;
    bool has_banks = header->prg_size > KIB(32);
    cartridge->banks.pages_per_bank = has_banks ? (uint8_t)(header->mapper->bank_size / NES_PRG_PAGE) : 0;
    nes_map_ram(cartridge, 0, NES_WRITABLE);
    if (header->has_other_nametables)
        nes_map_nametables(cartridge, NES_FOUR_SCREENS);
    else
        nes_map_nametables(cartridge, header->is_vertical ? NES_VERTICAL : NES_HORIZONTAL);
    header->mapper->map(cartridge);
}
