/* The inside of a table of symbols, for the readers of each format. */
#ifndef RTR_TRACE_SYMBOLS_TABLE_H
#define RTR_TRACE_SYMBOLS_TABLE_H

#include "trace/base/text.h"
#include "trace/base/words.h"
#include "trace/symbols/symbols.h"

typedef struct rtr_elf rtr_elf;

typedef struct rtr_line_span {
    uint32_t address;
    uint32_t size;
    uint32_t rom_offset;
    const char *file;
    unsigned line;
    unsigned rank;  /* of the spans at one address, the highest is what the author wrote */
    uint64_t reach; /* the furthest end of it and those before it */
} rtr_line_span;

struct rtr_symbols {
    const char *file;
    rtr_words texts;
    RTR_ARRAY(rtr_symbol) list;
    RTR_ARRAY(rtr_line_span) lines; /* where there is no DWARF */
    const rtr_symbol **by_name;
    uint64_t *reach; /* for each symbol, the furthest end of it and those before it */
    rtr_elf *elf;
    uint32_t load_offset;
    uint32_t mirror_bits; /* of an address, which choose among views of the same memory */
    bool is_big_endian;
    bool has_c_underscores;
};

/* A copy that lasts as long as the table, or NULL. */
const char *rtr_symbols_keep(rtr_symbols *symbols, const char *text, rtr_error *error);
/* Copies the name. The scope and file must last, and may be NULL. A guessed size is the most that it can be. */
bool rtr_symbols_add(rtr_symbols *symbols, rtr_symbol symbol, rtr_error *error);
/* Sorts, merges what was said twice, and settles the sizes. */
bool rtr_symbols_index(rtr_symbols *symbols, rtr_error *error);
/* Those with exactly this name, from by_name[*first] on. Gives how many. */
size_t rtr_symbols_named(const rtr_symbols *symbols, const char *name, size_t *first);
bool rtr_symbols_for_console(const rtr_symbols_desc *desc, const char *console);
RTR_PRINTF(3) bool rtr_symbols_fail_other_build(const rtr_symbols_desc *desc, rtr_error *error, const char *why, ...);

bool rtr_content_starts_with(const rtr_symbols_desc *desc, const char *magic, size_t least_size);

/* For files that hold only names. Each fails if the content shows that they are of another build. */
bool rtr_symbols_check_calls(const rtr_symbols_desc *desc, const rtr_symbols *symbols, rtr_error *error);
bool rtr_symbols_check_cc65_variables(const rtr_symbols_desc *desc, const rtr_symbols *symbols, rtr_error *error);
bool rtr_symbols_check_section(const rtr_symbols_desc *desc, const char *name, uint32_t address, uint32_t size,
                               rtr_error *error);
/* One that the linker's script wrote, as some do for the header of a PS-X EXE. */
bool rtr_symbols_check_word(const rtr_symbols_desc *desc, uint32_t address, uint32_t word, rtr_error *error);

enum { RTR_PSX_ENTRY = 0x10, RTR_PSX_LOAD_ADDRESS = 0x18, RTR_PSX_SIZE = 0x1c, RTR_PSX_HEADER_SIZE = 0x800 };
enum { RTR_GBA_ROM = 0x08000000 };

/* The same for all the bytes of one bank. */
static inline uint32_t rtr_bank_key(uint32_t address, uint32_t rom_offset)
{
    return rom_offset == RTR_NO_ROM_OFFSET ? RTR_NO_ROM_OFFSET : rom_offset - address;
}

static inline bool rtr_bank_keys_agree(uint32_t key, uint32_t other)
{
    return key == other || key == RTR_NO_ROM_OFFSET || other == RTR_NO_ROM_OFFSET;
}

typedef bool rtr_text_symbols_reader(const rtr_symbols_desc *desc, rtr_lines *lines, rtr_symbols *symbols,
                                     rtr_error *error);
rtr_text_symbols_reader rtr_read_ld65_debug, rtr_read_vice_labels, rtr_read_rgbds_symbols, rtr_read_gnu_map;

/* The ELF that a file is or, as a PSP's EBOOT.PBP does, holds. NULL if none. */
const uint8_t *rtr_elf_within(const uint8_t *bytes, size_t *size);
bool rtr_elf_read(const rtr_symbols_desc *desc, rtr_symbols *symbols, rtr_error *error);
void rtr_elf_close(rtr_elf *elf);
/* The address is as linked. The function, which may be NULL, is the symbol there. */
size_t rtr_elf_source(rtr_elf *elf, const rtr_symbol *function, uint32_t address,
                      rtr_source_line lines[RTR_MAX_INLINED]);

/* Where our PSP, like the real one, puts a program that was linked at 0. */
enum { RTR_PSP_LOAD_ADDRESS = 0x08804000 };

#endif
