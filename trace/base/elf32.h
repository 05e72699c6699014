/* The parts of a 32-bit ELF file that are read without libdw. Names and numbers are those of the System V ABI and of
 * its MIPS supplement. Only some systems have a header for them. */
#ifndef RTR_TRACE_BASE_ELF32_H
#define RTR_TRACE_BASE_ELF32_H

#include <stdint.h>

#define ELFMAG "\177ELF"

enum { SELFMAG = 4, EI_CLASS = 4, EI_DATA = 5, EI_NIDENT = 16 };
enum { ELFCLASS32 = 1, ELFDATA2LSB = 1, ET_EXEC = 2, EM_MIPS = 8 };
enum { PT_LOAD = 1, SHT_REL = 9, SHF_ALLOC = 2, SHN_UNDEF = 0 };
enum {
    R_MIPS_NONE = 0,
    R_MIPS_16 = 1,
    R_MIPS_32 = 2,
    R_MIPS_26 = 4,
    R_MIPS_HI16 = 5,
    R_MIPS_LO16 = 6,
    R_MIPS_GPREL16 = 7,
    R_MIPS_PC16 = 10,
};

typedef uint16_t Elf32_Section;

typedef struct Elf32_Ehdr {
    uint8_t e_ident[EI_NIDENT];
    uint16_t e_type;
    uint16_t e_machine;
    uint32_t e_version;
    uint32_t e_entry;
    uint32_t e_phoff;
    uint32_t e_shoff;
    uint32_t e_flags;
    uint16_t e_ehsize;
    uint16_t e_phentsize;
    uint16_t e_phnum;
    uint16_t e_shentsize;
    uint16_t e_shnum;
    uint16_t e_shstrndx;
} Elf32_Ehdr;

typedef struct Elf32_Phdr {
    uint32_t p_type;
    uint32_t p_offset;
    uint32_t p_vaddr;
    uint32_t p_paddr;
    uint32_t p_filesz;
    uint32_t p_memsz;
    uint32_t p_flags;
    uint32_t p_align;
} Elf32_Phdr;

typedef struct Elf32_Shdr {
    uint32_t sh_name;
    uint32_t sh_type;
    uint32_t sh_flags;
    uint32_t sh_addr;
    uint32_t sh_offset;
    uint32_t sh_size;
    uint32_t sh_link;
    uint32_t sh_info;
    uint32_t sh_addralign;
    uint32_t sh_entsize;
} Elf32_Shdr;

typedef struct Elf32_Sym {
    uint32_t st_name;
    uint32_t st_value;
    uint32_t st_size;
    uint8_t st_info;
    uint8_t st_other;
    Elf32_Section st_shndx;
} Elf32_Sym;

typedef struct Elf32_Rel {
    uint32_t r_offset;
    uint32_t r_info;
} Elf32_Rel;

#endif
