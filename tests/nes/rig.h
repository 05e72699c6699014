/* Cartridges around our own programs, and a console to run them on. */
#ifndef RTR_TESTS_NES_RIG_H
#define RTR_TESTS_NES_RIG_H

#include "engine/nes/nes.h"
#include "tests/support/support.h"

enum { VERTICAL = 1, BATTERY = 2, OTHER_NAMETABLES = 8 };

/* The zero value is NROM with 32 KiB of PRG and CHR RAM, in an iNES file. */
typedef struct board {
    unsigned mapper;
    unsigned prg_kib;
    unsigned chr_kib;
    unsigned flags;
    uint8_t nes2[8]; /* the header from byte 8 on; any that is not 0 makes it NES 2.0 */
} board;

/* Writes game.nes. Each 8 KiB of PRG is the program with its own number in byte 0. Each KiB of CHR ROM begins with its
 * number, and goes on with noise. */
const char *make_cartridge(const char *program, board desc);

/* The options are keys and values, and end with NULL. */
nes_console *open_nes(const char *path, const char *const *options);
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
void close_nes(nes_console *nes);
void run_frames(nes_console *nes, unsigned count, rtr_input input);

/* As the CPU would, a few cycles after its last access. */
void cpu_write(nes_console *nes, uint16_t address, unsigned data);
uint8_t cpu_read(nes_console *nes, uint16_t address);
uint8_t ppu_read(nes_console *nes, uint16_t address);
void ppu_write(nes_console *nes, uint16_t address, uint8_t data);

#endif
