/* A mapper is the logic on a cartridge that switches its banks. Each follows the NESdev wiki's page for its number.
 *
 * `write` changes the cartridge's registers, and `map` works the pages out from them alone. The PPU is caught up before
 * it sees new pages; a mapper whose registers meet the PPU in any other way calls nes_ppu_catch_up itself. */
#ifndef RTR_ENGINE_NES_MAPPERS_MAPPER_H
#define RTR_ENGINE_NES_MAPPERS_MAPPER_H

#include "engine/nes/nes.h"

#define KIB(count) ((count)*1024U)

struct nes_mapper {
    const char *name;
    unsigned bank_size; /* of PRG */
    unsigned most_prg;
    unsigned usual_chr_ram; /* where it is more than 8 KiB */
    bool saves_to_flash;
    uint8_t first_registers[NES_MAPPER_REGISTERS];
    /* RAM's first page and the header's mirroring are already mapped. */
    void (*map)(nes_cartridge *cartridge);

    /* The rest may be NULL. */
    /* Any write from $4020 up. Returns whether to map again. */
    bool (*write)(nes_console *nes, uint16_t address, uint8_t data);
    /* From $8000 up, where the mapper has left no page. */
    uint8_t (*read)(const nes_cartridge *cartridge, uint16_t address);
    /* The PPU has read a row of a tile from $FD up. Returns whether to map again. */
    bool (*see_tile)(nes_cartridge *cartridge, unsigned address);
    /* The PPU's A12 has risen after a long rest. The second says how many more rises bring an IRQ, or 0 for none. */
    void (*see_a12)(nes_console *nes, uint64_t cycle);
    unsigned (*rises_to_irq)(const nes_cartridge *cartridge);
    /* Counts the cycles up to the CPU's, and returns the one of its next IRQ. */
    uint64_t (*catch_up)(nes_console *nes);
};

const nes_mapper *nes_mapper_find(const nes_header *header, rtr_error *error);

/* The first four are in the order of MMC1's and Action 53's registers. */
typedef enum nes_mirroring {
    NES_FIRST_SCREEN,
    NES_SECOND_SCREEN,
    NES_VERTICAL,
    NES_HORIZONTAL,
    NES_FOUR_SCREENS,
} nes_mirroring;

typedef enum nes_access { NES_DISABLED, NES_READ_ONLY, NES_WRITABLE } nes_access;

/* A bank's number counts in units of the size, and wraps around its memory. */
void nes_map_prg(nes_cartridge *cartridge, unsigned address, unsigned size, unsigned bank);
void nes_map_chr(nes_cartridge *cartridge, unsigned address, unsigned size, unsigned bank);
void nes_map_ram(nes_cartridge *cartridge, unsigned bank, nes_access access);
void nes_map_nametables(nes_cartridge *cartridge, nes_mirroring mirroring);
unsigned nes_last_prg_bank(const nes_cartridge *cartridge, unsigned size);

/* The `write` of a board whose one register, the first, is a latch over all of its ROM. */
bool nes_write_latch(nes_console *nes, uint16_t address, uint8_t data);
/* A 16 KiB bank at $8000, and the last one after it. */
void nes_map_as_unrom(nes_cartridge *cartridge, unsigned bank);

extern const nes_mapper nes_nrom, nes_mmc1, nes_uxrom, nes_cnrom, nes_mmc3, nes_axrom, nes_mmc2, nes_mmc4,
    nes_color_dreams, nes_action53, nes_unrom512, nes_bnrom, nes_nina001, nes_gxrom, nes_fme7, nes_camerica;

#endif
