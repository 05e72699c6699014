#include "engine/psp/loader/loader.h"

#include "engine/psp/loader/compressed.h"
#include "engine/psp/loader/packed.h"
#include "trace/base/elf32.h"

/* The fields of an instruction that a relocation changes. */
enum { JUMP_TARGET = 0x03ffffff, IMMEDIATE = 0xffff, JUMP_OPCODE = 2 << 26, CALL_OPCODE = 3 << 26 };

enum {
    ET_PRX = 0xffa0,
    PSP_RELOCATIONS = 0x700000a0, /* a type of both sections and segments */
    PSP_PACKED_RELOCATIONS = 0x700000a1,
    MAGIC_SIZE = 4,
    PBP_PROGRAM_OFFSET = 0x20,
    PBP_HEADER_SIZE = 0x28,
};

typedef struct module_info {
    uint16_t attributes;
    uint16_t version;
    char name[28];
    uint32_t gp;
    uint32_t exports;
    uint32_t exports_end;
    uint32_t imports;
    uint32_t imports_end;
} module_info;

typedef struct elf_file {
    const uint8_t *bytes;
    size_t size;
    Elf32_Ehdr header;
    uint32_t base;    /* what is added to its addresses */
    uint32_t symbols; /* the offset of the table that the relocations in hand refer to */
} elf_file;

static const psp_field module_fields[] = {
    PSP_NUMBER(psp_module, version),
    PSP_NUMBER(psp_module, address),
    PSP_NUMBER(psp_module, size),
    PSP_NUMBER(psp_module, gp),
    PSP_NUMBER(psp_module, entry),
    PSP_NUMBER(psp_module, start),
    PSP_NUMBER(psp_module, stop),
    PSP_NUMBER(psp_module, start_priority),
    PSP_NUMBER(psp_module, start_stack_size),
    PSP_NUMBER(psp_module, start_attributes),
    PSP_NUMBER(psp_module, segment_count),
    PSP_NUMBERS(psp_module, segment_addresses),
    PSP_NUMBERS(psp_module, segment_sizes),
    PSP_NUMBER(psp_module, bss_size),
    PSP_NUMBER(psp_module, imports),
    PSP_NUMBER(psp_module, imports_end),
    PSP_NUMBER(psp_module, exports),
    PSP_NUMBER(psp_module, exports_end),
    PSP_NUMBER(psp_module, status),
    {0},
};

const psp_object_type psp_module_object = {"module", sizeof(psp_module), module_fields, 0};

static bool has_magic(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= MAGIC_SIZE && memcmp(bytes, magic, MAGIC_SIZE) == 0;
}

bool psp_is_encrypted(const uint8_t *bytes, size_t size)
{
    return has_magic(bytes, size, "~PSP") || has_magic(bytes, size, "~SCE");
}

static bool is_mips_elf(const uint8_t *bytes, size_t size)
{
    return size >= sizeof(Elf32_Ehdr) && has_magic(bytes, size, ELFMAG) && bytes[EI_CLASS] == ELFCLASS32 &&
           bytes[EI_DATA] == ELFDATA2LSB && rtr_load_le(bytes + offsetof(Elf32_Ehdr, e_machine), 2) == EM_MIPS;
}

bool psp_is_program(const uint8_t *head, size_t size)
{
    return is_mips_elf(head, size) || psp_is_encrypted(head, size) || has_magic(head, size, "\0PBP");
}

static const uint8_t *part_of(const elf_file *elf, uint64_t offset, uint64_t size)
{
    return offset <= elf->size && size <= elf->size - offset ? elf->bytes + offset : NULL;
}

static Elf32_Phdr segment_at(const elf_file *elf, size_t index)
{
    Elf32_Phdr segment;
    memcpy(&segment, elf->bytes + elf->header.e_phoff + index * sizeof segment, sizeof segment);
    return segment;
}

static Elf32_Shdr section_at(const elf_file *elf, size_t index)
{
    Elf32_Shdr section = {0};
    if (index < elf->header.e_shnum)
        memcpy(&section, elf->bytes + elf->header.e_shoff + index * sizeof section, sizeof section);
    return section;
}

/* The buffer is for an ELF that is compressed in the file. */
static bool unwrap(const psp_machine *psp, elf_file *elf, rtr_buffer *unpacked, rtr_error *error)
{
    if (has_magic(elf->bytes, elf->size, "\0PBP")) {
        uint64_t offset = elf->size < PBP_HEADER_SIZE ? UINT64_MAX : rtr_load_le(elf->bytes + PBP_PROGRAM_OFFSET, 4);
        if (offset >= elf->size)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "the PBP is cut short, or holds no program");
        elf->bytes += offset;
        elf->size -= offset;
    }
    if (psp->revision < PSP_REVISION_2 || !psp_is_compressed(elf->bytes, elf->size))
        return true;
    if (!psp_decompress(elf->bytes, elf->size, unpacked, error))
        return false;
    *elf = (elf_file){.bytes = unpacked->data, .size = unpacked->size};
    return true;
}

static bool open_elf(elf_file *elf, rtr_error *error)
{
    if (psp_is_encrypted(elf->bytes, elf->size))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "the executable is encrypted, and retrace has no keys; use an unencrypted ELF, PRX or PBP");
    if (!is_mips_elf(elf->bytes, elf->size))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "not a PSP program: expected a 32-bit MIPS ELF, a PRX or a PBP");
    Elf32_Ehdr *header = &elf->header;
    memcpy(header, elf->bytes, sizeof *header);
    if (header->e_type != ET_EXEC && header->e_type != ET_PRX)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "ELF type 0x%x is neither an executable nor a PRX", header->e_type);
    if (!part_of(elf, header->e_phoff, header->e_phnum * sizeof(Elf32_Phdr)) ||
        (header->e_shnum && !part_of(elf, header->e_shoff, header->e_shnum * sizeof(Elf32_Shdr))))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the file is cut short: its ELF tables lie past its end");
    return true;
}

static bool place_segments(psp_machine *psp, elf_file *elf, uint32_t partition, psp_placement placement,
                           psp_module *module, rtr_error *error)
{
    uint64_t start = UINT32_MAX;
    uint64_t end = 0;
    for (size_t i = 0; i < elf->header.e_phnum; i++) {
        Elf32_Phdr segment = segment_at(elf, i);
        if (segment.p_type == PSP_PACKED_RELOCATIONS && psp->revision < PSP_REVISION_2)
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                            "segment %zu holds packed relocations, which are not supported", i);
        if (segment.p_type != PT_LOAD || !segment.p_memsz)
            continue;
        if (segment.p_filesz > segment.p_memsz || !part_of(elf, segment.p_offset, segment.p_filesz))
            return rtr_fail(error, RTR_ERROR_DAMAGED, "the file is cut short: segment %zu lies past its end", i);
        start = RTR_MIN(start, segment.p_vaddr);
        end = RTR_MAX(end, (uint64_t)segment.p_vaddr + segment.p_memsz);
    }
    if (!end)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the ELF has no segment to load");
    /* The SDK links an executable at 0, keeping its relocations, on the way to a PRX. */
    bool is_fixed = elf->header.e_type == ET_EXEC && start;
    start -= start % PSP_BLOCK_GRAIN;
    module->size = (uint32_t)RTR_MIN(end - start, UINT32_MAX);
    module->address =
        psp_allocate(psp, partition, is_fixed ? PSP_PLACE_AT : placement, module->size, is_fixed ? (uint32_t)start : 0);
    if (!module->address)
        return rtr_fail(error, RTR_ERROR_LIMIT, "its %u bytes, linked at 0x%08x, do not fit in free user memory",
                        module->size, (uint32_t)start);
    elf->base = is_fixed ? 0 : module->address - (uint32_t)start;
    if (module == psp_object_at(psp, &psp_module_object, 0) && !psp->cycles)
        psp->program_offset = elf->base;
    psp_fill(psp, module->address, 0, module->size);
    for (size_t i = 0; i < elf->header.e_phnum; i++) {
        Elf32_Phdr segment = segment_at(elf, i);
        if (segment.p_type != PT_LOAD || !segment.p_memsz)
            continue;
        psp_write(psp, elf->base + segment.p_vaddr, elf->bytes + segment.p_offset, segment.p_filesz);
        module->bss_size += segment.p_memsz - segment.p_filesz;
        if (module->segment_count < PSP_MAX_SEGMENTS) {
            module->segment_addresses[module->segment_count] = elf->base + segment.p_vaddr;
            module->segment_sizes[module->segment_count++] = segment.p_memsz;
        }
    }
    return true;
}

typedef struct relocation {
    uint32_t type;
    uint32_t address;
    uint32_t addend;
    uint16_t low_half; /* a high half needs the carry from it */
} relocation;

static bool is_inside(const psp_module *module, const relocation *own)
{
    return (uint64_t)(own->address - module->address) + 4 <= module->size;
}

static bool apply_relocation(psp_machine *psp, const relocation *own, rtr_error *error)
{
    uint32_t word = psp_read32(psp, own->address);
    if (own->type == R_MIPS_32)
        word += own->addend;
    else if (own->type == R_MIPS_26)
        word = (word & ~JUMP_TARGET) | ((word + (own->addend >> 2)) & JUMP_TARGET);
    else if (own->type == R_MIPS_LO16 || own->type == R_MIPS_16)
        word = (word & ~IMMEDIATE) | (uint16_t)(word + own->addend);
    else if (own->type == R_MIPS_HI16)
        word = (word & ~IMMEDIATE) | ((word << 16) + (uint32_t)(int16_t)own->low_half + own->addend + 0x8000) >> 16;
    else if (own->type != R_MIPS_NONE && own->type != R_MIPS_GPREL16 && own->type != R_MIPS_PC16)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "relocation type %u is not supported", own->type);
    psp_write32(psp, own->address, word);
    return true;
}

/* A weak symbol that nothing defined stays a null pointer. */
static bool is_defined(const elf_file *elf, uint64_t symbol)
{
    uint64_t offset = elf->symbols + symbol * sizeof(Elf32_Sym) + offsetof(Elf32_Sym, st_shndx);
    const uint8_t *section = part_of(elf, offset, sizeof(Elf32_Section));
    return section && rtr_load_le(section, sizeof(Elf32_Section)) != SHN_UNDEF;
}

/* In a PRX, both the place and the value are relative to a segment. False when the place is not in the module. */
static bool read_relocation(const elf_file *elf, const psp_module *module, const uint8_t *entry, relocation *result)
{
    const uint8_t *info = entry + offsetof(Elf32_Rel, r_info);
    *result = (relocation){info[0], elf->base + (uint32_t)rtr_load_le(entry, 4), elf->base, 0};
    if (elf->header.e_type == ET_EXEC) {
        result->addend = is_defined(elf, rtr_load_le(info + 1, 3)) ? elf->base : 0;
    } else if (info[1] < elf->header.e_phnum && info[2] < elf->header.e_phnum) {
        result->address += segment_at(elf, info[1]).p_vaddr;
        result->addend += segment_at(elf, info[2]).p_vaddr;
    } else {
        return false;
    }
    return is_inside(module, result);
}

static bool relocate_table(psp_machine *psp, const elf_file *elf, const psp_module *module, uint32_t offset,
                           uint32_t size, rtr_error *error)
{
    const uint8_t *table = part_of(elf, offset, size);
    if (!table)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the file is cut short: its relocations lie past its end");
    size_t count = size / sizeof(Elf32_Rel);
    size_t low_index = 0;
    for (size_t i = 0; i < count; i++) {
        relocation own;
        if (!read_relocation(elf, module, table + i * sizeof(Elf32_Rel), &own))
            return rtr_fail(error, RTR_ERROR_DAMAGED, "the relocation at offset 0x%zx points outside the module",
                            offset + i * sizeof(Elf32_Rel));
        if (own.type == R_MIPS_HI16) {
            /* Its low half is the next relocation of another type. */
            relocation low = {0};
            for (low_index = RTR_MAX(low_index, i + 1); low_index < count; low_index++)
                if (read_relocation(elf, module, table + low_index * sizeof(Elf32_Rel), &low) &&
                    low.type != R_MIPS_HI16)
                    break;
            own.low_half = low_index < count ? (uint16_t)psp_read32(psp, low.address) : 0;
        }
        if (!apply_relocation(psp, &own, error))
            return false;
    }
    return true;
}

static bool relocate_packed(psp_machine *psp, const elf_file *elf, const psp_module *module, uint32_t index,
                            rtr_error *error)
{
    static const uint32_t types[] = {
        [PSP_PACKED_NONE] = R_MIPS_NONE, [PSP_PACKED_HALF] = R_MIPS_16,        [PSP_PACKED_WORD] = R_MIPS_32,
        [PSP_PACKED_TARGET] = R_MIPS_26, [PSP_PACKED_HIGH_HALF] = R_MIPS_HI16, [PSP_PACKED_LOW_HALF] = R_MIPS_LO16,
        [PSP_PACKED_JUMP] = R_MIPS_26,   [PSP_PACKED_CALL] = R_MIPS_26,
    };
    Elf32_Phdr segment = segment_at(elf, index);
    const uint8_t *bytes = part_of(elf, segment.p_offset, segment.p_filesz);
    if (!bytes)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the file is cut short: its relocations lie past its end");
    psp_packed_table table = psp_packed_open(bytes, segment.p_filesz, index);
    for (psp_packed_relocation packed; psp_packed_next(&table, &packed);) {
        relocation own = {.type = types[packed.kind],
                          .address = elf->base + segment_at(elf, packed.place_segment).p_vaddr + packed.offset,
                          .addend = elf->base + segment_at(elf, packed.value_segment).p_vaddr,
                          .low_half = packed.low_half};
        if (!is_inside(module, &own))
            return rtr_fail(error, RTR_ERROR_DAMAGED, "a packed relocation in segment %u points outside the module",
                            index);
        if (packed.kind == PSP_PACKED_JUMP || packed.kind == PSP_PACKED_CALL) {
            uint32_t opcode = packed.kind == PSP_PACKED_JUMP ? JUMP_OPCODE : CALL_OPCODE;
            psp_write32(psp, own.address, opcode | (psp_read32(psp, own.address) & JUMP_TARGET));
        }
        if (!apply_relocation(psp, &own, error))
            return false;
    }
    return !table.stream.failed ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "the packed relocations in segment %u are damaged", index);
}

/* A PRX lists its relocations as sections, or as segments once its sections are stripped. */
static bool relocate(psp_machine *psp, elf_file *elf, const psp_module *module, rtr_error *error)
{
    bool in_sections = false;
    for (size_t i = 0; i < elf->header.e_shnum; i++) {
        Elf32_Shdr section = section_at(elf, i);
        bool applies = elf->header.e_type == ET_PRX
                           ? section.sh_type == PSP_RELOCATIONS
                           : section.sh_type == SHT_REL && section_at(elf, section.sh_info).sh_flags & SHF_ALLOC;
        in_sections |= applies;
        elf->symbols = section_at(elf, section.sh_link).sh_offset;
        if (applies && !relocate_table(psp, elf, module, section.sh_offset, section.sh_size, error))
            return false;
    }
    for (size_t i = 0; !in_sections && i < elf->header.e_phnum; i++) {
        Elf32_Phdr segment = segment_at(elf, i);
        if (segment.p_type == PSP_RELOCATIONS &&
            !relocate_table(psp, elf, module, segment.p_offset, segment.p_filesz, error))
            return false;
        if (segment.p_type == PSP_PACKED_RELOCATIONS && !relocate_packed(psp, elf, module, (uint32_t)i, error))
            return false;
    }
    return in_sections || elf->header.e_type == ET_PRX ||
           rtr_fail(error, RTR_ERROR_FOREIGN, "the ELF is linked at address 0, and has no relocations");
}

static uint32_t find_module_info(const elf_file *elf)
{
    static const char wanted[] = ".rodata.sceModuleInfo";
    uint64_t names = section_at(elf, elf->header.e_shstrndx).sh_offset;
    for (size_t i = 0; i < elf->header.e_shnum; i++) {
        const uint8_t *name = part_of(elf, names + section_at(elf, i).sh_name, sizeof wanted);
        if (name && memcmp(name, wanted, sizeof wanted) == 0)
            return elf->base + section_at(elf, i).sh_addr;
    }
    /* Without sections, the first segment's physical address is its offset in the file. */
    Elf32_Phdr first = segment_at(elf, 0);
    return elf->base + first.p_vaddr + (first.p_paddr & INT32_MAX) - first.p_offset;
}

static bool read_module_info(psp_machine *psp, const elf_file *elf, psp_module *module, rtr_error *error)
{
    module_info info;
    uint32_t address = find_module_info(elf);
    if ((uint64_t)((address & PSP_PHYSICAL_MASK) - module->address) + sizeof info > module->size)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "not a PSP program: the ELF has no module info");
    psp_read(psp, address, &info, sizeof info);
    memcpy(module->object.name, info.name, strnlen(info.name, sizeof info.name));
    module->object.attributes = info.attributes;
    module->version = info.version;
    module->gp = info.gp;
    module->entry = elf->base + elf->header.e_entry;
    module->imports = info.imports;
    module->imports_end = info.imports_end;
    module->exports = info.exports;
    module->exports_end = info.exports_end;
    return true;
}

static bool load_elf(psp_machine *psp, elf_file *elf, uint32_t partition, psp_placement placement, psp_module **module,
                     rtr_error *error)
{
    if (!open_elf(elf, error))
        return false;
    *module = psp_object_create(psp, &psp_module_object, NULL);
    if (!*module)
        return rtr_fail(error, RTR_ERROR_LIMIT, "too many modules are loaded");
    if (place_segments(psp, elf, partition, placement, *module, error) &&
        (!elf->base || relocate(psp, elf, *module, error)) && read_module_info(psp, elf, *module, error) &&
        psp_module_link(psp, *module, error))
        return true;
    psp_module_unload(psp, *module);
    return false;
}

bool psp_module_load(psp_machine *psp, const uint8_t *bytes, size_t size, uint32_t partition, psp_placement placement,
                     psp_module **module, rtr_error *error)
{
    elf_file elf = {.bytes = bytes, .size = size};
    rtr_buffer unpacked = {0};
    bool ok = unwrap(psp, &elf, &unpacked, error) && load_elf(psp, &elf, partition, placement, module, error);
    rtr_buffer_free(&unpacked);
    return ok;
}

void psp_module_unload(psp_machine *psp, psp_module *module)
{
    psp_release(psp, module->address);
    psp_object_destroy(psp, &psp_module_object, module);
    psp_modules_relink(psp);
}

psp_module *psp_module_at(psp_machine *psp, uint32_t address)
{
    psp_module *module;
    for (size_t i = 0; (module = psp_object_at(psp, &psp_module_object, i)); i++)
        if ((address & PSP_PHYSICAL_MASK) - module->address < module->size)
            break;
    return module;
}

psp_thread *psp_module_run(psp_machine *psp, const psp_module *module, uint32_t function, const void *argument,
                           uint32_t size)
{
    psp_thread *thread = psp_thread_create(
        psp, &(psp_thread_desc){
                 .name = module->object.name,
                 .entry = function,
                 .priority = module->start_priority ? module->start_priority : PSP_DEFAULT_PRIORITY,
                 .stack_size = module->start_stack_size ? module->start_stack_size : PSP_DEFAULT_STACK_SIZE,
                 .attributes = module->start_attributes,
                 .gp = module->gp,
             });
    if (!thread)
        return NULL;
    thread->temporary = true;
    psp_thread_start(psp, thread, argument, size);
    return thread;
}

static bool check_modules(psp_machine *psp, const msgpack_object *saved, rtr_error *error)
{
    (void)saved;
    const psp_module *module;
    for (size_t i = 0; (module = psp_object_at(psp, &psp_module_object, i)); i++)
        if (module->segment_count > PSP_MAX_SEGMENTS)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "a module has more than %d segments", PSP_MAX_SEGMENTS);
    return true;
}

const psp_library psp_loader_library = {
    .name = "loader",
    .object_types = (const psp_object_type *const[]){&psp_module_object, NULL},
    .load = check_modules,
};
