/* A cartridge's memories, and which of their pages the CPU and the PPU see. */
#ifndef RTR_ENGINE_NES_CARTRIDGE_H
#define RTR_ENGINE_NES_CARTRIDGE_H

#include "engine/m6502/notes.h"
#include "engine/nes/header.h"

enum {
    NES_PRG_PAGE = 0x2000,
    NES_CPU_PAGES = 8,
    NES_CHR_PAGE = 0x0400,
    NES_PPU_PAGES = 16,
    NES_NAMETABLES_SIZE = 4 * NES_CHR_PAGE,
    NES_MAPPER_REGISTERS = 24,
    NES_FLASH_SECTOR = 0x1000,
};

typedef struct nes_cartridge {
    /* Worked out from the registers. */
    uint8_t *cpu_pages[NES_CPU_PAGES]; /* NULL where no memory answers */
    uint8_t *ppu_pages[NES_PPU_PAGES];
    bool ram_is_writable;
    uint8_t *shown_ram; /* the page that is, or when enabled would be, at $6000 */
    rtr_m6502_banks banks;

    /* All that a mapper remembers. It takes any values here, so a savestate's need no checks. */
    uint8_t registers[NES_MAPPER_REGISTERS];
    uint64_t cycle; /* for the mapper's own use */

    nes_header header;
    rtr_buffer file;
    uint8_t *prg;
    uint8_t *flash; /* a copy of the file's PRG that the game can change, or NULL */
    uint8_t *prg_ram;
    uint8_t *chr;
    size_t chr_size;
    uint8_t nametables[NES_NAMETABLES_SIZE]; /* the console's two, and two more that a board may add */
} nes_cartridge;

/* Free it even when this fails. */
bool nes_cartridge_load(const char *path, nes_cartridge *cartridge, rtr_error *error);
void nes_cartridge_free(nes_cartridge *cartridge);
/* The program as it is in the file, whatever has been flashed since. */
const uint8_t *nes_cartridge_first_prg(const nes_cartridge *cartridge);
/* After any change to the registers. */
void nes_cartridge_map(nes_cartridge *cartridge);

#endif
