/* The 16 bytes that begin an iNES or NES 2.0 file, as the NESdev wiki's pages of those names lay them out. */
#ifndef RTR_ENGINE_NES_HEADER_H
#define RTR_ENGINE_NES_HEADER_H

#include "trace/base/buffer.h"

enum { NES_HEADER_SIZE = 16, NES_TRAINER_SIZE = 512, NES_MOST_ROM = 16 << 20, NES_MOST_RAM = 512 << 10 };

typedef enum nes_tv { NES_NTSC, NES_PAL, NES_DENDY, NES_TV_COUNT } nes_tv;

typedef struct nes_mapper nes_mapper;

typedef struct nes_header {
    const nes_mapper *mapper;
    unsigned mapper_number;
    unsigned submapper;
    size_t prg_size;
    size_t chr_size;
    size_t prg_ram_size; /* a whole number of pages, as is the next */
    size_t chr_ram_size;
    size_t unkept_ram_size; /* the first part of the PRG RAM, where only the rest has the battery */
    bool is_nes2;
    bool is_vertical; /* the mirroring */
    bool has_other_nametables;
    bool has_battery;
    bool has_trainer;
    bool has_four_score;
    nes_tv tv;
} nes_header;

/* Fails, saying why, for a cartridge that this machine does not run. */
bool nes_header_parse(const uint8_t *bytes, size_t size, nes_header *header, rtr_error *error);

#endif
