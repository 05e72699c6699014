#include "tests/psp/guests.h"

#include <elf.h>

enum { PBP_HEADER_SIZE = 0x28, ET_PRX = 0xffa0, PRX_RELOCATIONS = 0x700000a0, PACKED_RELOCATIONS = 0x700000a1 };

static rtr_buffer read_guest(const char *name)
{
    rtr_buffer program = {0};
    size_t size;
    const char *bytes = file_contents(psp_guest(name, "copy.elf"), &size);
    rtr_buffer_put(&program, bytes, size);
    return program;
}

static void assert_says_hello(const char *name, rtr_buffer *program)
{
    retrace_gives(0, "record", scratch_file(name, program->data, program->size), "-o", "run.rtr", "--force");
    cr_assert_str_eq(output_of("run.rtr"), file_contents(source_path("tests/psp/guest/hello.expected"), NULL));
    rtr_buffer_free(program);
}

Test(psp_loader, a_pbp_holds_a_program)
{
    rtr_buffer program = read_guest("hello"), pbp = {0};
    rtr_buffer_put(&pbp, "\0PBP\0\0\1\0", 8);
    for (unsigned part = 0; part < 8; part++)
        rtr_buffer_put_le(&pbp, PBP_HEADER_SIZE + (part == 7 ? program.size : 0), 4);
    rtr_buffer_put(&pbp, program.data, program.size);
    rtr_buffer_free(&program);
    assert_says_hello("EBOOT.PBP", &pbp);
}

Test(psp_loader, a_compressed_program_runs_unless_it_is_cut_short)
{
    enum { SIZE_OFFSET = 0x28, HEADER_SIZE = 0x150 };
    need_program("gzip");
    rtr_buffer program = read_guest("hello"), packed = {0};
    run_result gzip = run_program("gzip", "-c", "copy.elf");
    rtr_buffer_printf(&packed, "%-*s", SIZE_OFFSET, "~PSP");
    rtr_buffer_put_le(&packed, program.size, 4);
    rtr_buffer_printf(&packed, "%*s", HEADER_SIZE - SIZE_OFFSET - 4, "");
    rtr_buffer_put(&packed, gzip.out, gzip.out_size);
    rtr_buffer_free(&program);
    assert_contains(
        retrace_gives(2, "record", scratch_file("cut.prx", packed.data, packed.size - 9), "-o", "run.rtr").err,
        "cut.prx: the compressed executable is damaged or cut short");
    assert_says_hello("packed.prx", &packed);
}

Test(psp_loader, a_program_linked_at_zero_is_relocated_and_so_is_its_prx)
{
    rtr_buffer program = read_guest("movable");
    assert_says_hello("movable.elf", &program);

    program = read_guest("movable");
    Elf32_Ehdr *header = (void *)program.data;
    Elf32_Shdr *sections = (void *)(program.data + header->e_shoff);
    header->e_type = ET_PRX;
    for (Elf32_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_REL)
            continue;
        section->sh_type = PRX_RELOCATIONS;
        Elf32_Rel *entries = (void *)(program.data + section->sh_offset);
        for (size_t i = 0; i < section->sh_size / sizeof *entries; i++)
            entries[i].r_info = ELF32_R_TYPE(entries[i].r_info);
    }
    assert_says_hello("movable.prx", &program);
}

/* Commands have three bits of form, one of segment, three of kind, and nine of offset. */
enum { MOVE_FAR = 1, STEP, LONG_STEP, JUMP_TO, STEP_WITH_LOW };
enum { WORD = 1, TARGET, HIGH, LOW, JUMP, CALL };

static void put_command(rtr_buffer *table, unsigned form, unsigned kind, uint32_t offset)
{
    rtr_buffer_put_le(table, offset << 7 | kind << 4 | form, 2);
}

static uint32_t *word_at(rtr_buffer *program, uint32_t address)
{
    const Elf32_Phdr *segment = (void *)(program->data + ((Elf32_Ehdr *)(void *)program->data)->e_phoff);
    return (void *)(program->data + segment->p_offset + address);
}

/* Places are given in each of the three ways in turn. A high half overshoots its place, and steps back. */
static void pack_relocation(rtr_buffer *program, const Elf32_Rel *entry, unsigned turn, uint32_t *place,
                            rtr_buffer *table)
{
    uint32_t *word = word_at(program, entry->r_offset);
    uint32_t distance = entry->r_offset - *place;
    *place = entry->r_offset;
    if (ELF32_R_TYPE(entry->r_info) == R_MIPS_HI16) {
        while (ELF32_R_TYPE(entry->r_info) == R_MIPS_HI16)
            entry++;
        put_command(table, MOVE_FAR, 0, 0);
        rtr_buffer_put_le(table, *place + 8, 4);
        put_command(table, STEP_WITH_LOW, HIGH, (uint32_t)-8);
        rtr_buffer_put_le(table, *word_at(program, entry->r_offset), 2);
        return;
    }
    unsigned kind = ELF32_R_TYPE(entry->r_info) == R_MIPS_32 ? WORD : LOW;
    if (ELF32_R_TYPE(entry->r_info) == R_MIPS_26) {
        kind = *word >> 26 == 2 ? JUMP : CALL;
        if (turn % 2)
            kind = TARGET;
        else
            *word &= 0x03ffffff;
    }
    if (turn % 3 == 0 && distance + 256 < 512) {
        put_command(table, STEP, kind, distance);
    } else if (turn % 3 == 1) {
        put_command(table, LONG_STEP, kind, distance >> 16);
        rtr_buffer_put_le(table, distance, 2);
    } else {
        put_command(table, JUMP_TO, kind, 0);
        rtr_buffer_put_le(table, *place, 4);
    }
}

/* The table ends the file. */
static rtr_buffer packed_program(void)
{
    static const uint8_t start[] = {0, 0, 3, 3, 6, 0x04, 0x01, 0x03, 0x05, 0x11, 7, 2, 3, 4, 5, 6, 7};
    rtr_buffer program = read_guest("movable"), table = {0};
    Elf32_Ehdr header = *(Elf32_Ehdr *)(void *)program.data;
    Elf32_Shdr *sections = (void *)(program.data + header.e_shoff);
    rtr_buffer_put(&table, start, sizeof start);
    put_command(&table, MOVE_FAR, 0, 0);
    rtr_buffer_put_le(&table, 0, 4);
    uint32_t place = 0;
    for (Elf32_Shdr *section = sections; section < sections + header.e_shnum; section++) {
        const Elf32_Rel *entries = (void *)(program.data + section->sh_offset);
        for (unsigned i = 0; section->sh_type == SHT_REL && i < section->sh_size / sizeof *entries; i++)
            pack_relocation(&program, &entries[i], i, &place, &table);
    }
    Elf32_Phdr segments[2] = {*(Elf32_Phdr *)(void *)(program.data + header.e_phoff),
                              {.p_type = PACKED_RELOCATIONS,
                               .p_offset = (uint32_t)(program.size + sizeof segments),
                               .p_filesz = (uint32_t)table.size}};
    header.e_type = ET_PRX;
    header.e_phoff = (uint32_t)program.size;
    header.e_phnum = RTR_COUNT(segments);
    memcpy(program.data, &header, sizeof header);
    rtr_buffer_put(&program, segments, sizeof segments);
    rtr_buffer_put(&program, table.data, table.size);
    rtr_buffer_free(&table);
    return program;
}

static const char *memory_at_end(const char *name, rtr_buffer *program)
{
    assert_says_hello(name, program);
    run_result dump = retrace_gives(0, "dump", "run.rtr", "--range", "0x08804000+0x1000");
    return scratch_file(test_format("%s.bin", name), dump.out, dump.out_size);
}

Test(psp_loader, packed_relocations_give_what_plain_ones_do)
{
    rtr_buffer plain = read_guest("movable"), packed = packed_program();
    assert_same_files(memory_at_end("plain.elf", &plain), memory_at_end("packed.prx", &packed));
}

Test(psp_loader, damaged_packed_relocations_are_refused)
{
    rtr_buffer program = packed_program();
    const Elf32_Ehdr *header = (void *)program.data;
    uint8_t *table = program.data + header->e_phoff + 2 * sizeof(Elf32_Phdr);
    table[2] = 14;
    assert_contains(retrace_gives(2, "record", scratch_file("a.prx", program.data, program.size), "-o", "run.rtr").err,
                    "a.prx: the packed relocations in segment 1 are damaged");
    table[2] = 3;
    ((Elf32_Phdr *)(void *)table)[-1].p_filesz += 6;
    put_command(&program, JUMP_TO, WORD, 0);
    rtr_buffer_put_le(&program, 1 << 20, 4);
    assert_contains(retrace_gives(2, "record", scratch_file("b.prx", program.data, program.size), "-o", "run.rtr").err,
                    "b.prx: a packed relocation in segment 1 points outside the module");
    rtr_buffer_free(&program);
}

Test(psp_loader, a_table_that_counts_too_many_stubs_spares_the_code_after_them)
{
    enum { ENTRY_SIZE = 20, COUNT_OFFSET = 10 };
    rtr_buffer program = read_guest("hello");
    const Elf32_Ehdr *header = (void *)program.data;
    const Elf32_Shdr *sections = (void *)(program.data + header->e_shoff);
    const char *names = (char *)program.data + sections[header->e_shstrndx].sh_offset;
    while (strcmp(names + sections->sh_name, ".lib.stub") != 0)
        sections++;
    program.data[sections->sh_offset + sections->sh_size - ENTRY_SIZE + COUNT_OFFSET] = 100;
    assert_says_hello("long.elf", &program);
}

Test(psp_loader, what_cannot_run_is_refused_with_its_cause)
{
    rtr_buffer program = read_guest("hello");
    const char *const cases[][2] = {
        {scratch_file("secret.prx", "~PSP\0\0\0\0", 8), "secret.prx: the executable is encrypted"},
        {scratch_file("cut.elf", program.data, program.size / 2), "cut.elf: the file is cut short"},
        {scratch_file("empty.pbp", "\0PBP\0\0\1\0", 8), "empty.pbp: the PBP is cut short"},
        {scratch_text("text.prx", "text"), "text.prx: not a PSP program"},
    };
    rtr_buffer_free(&program);
    for (size_t i = 0; i < RTR_COUNT(cases); i++)
        assert_contains(retrace_gives(2, "record", cases[i][0], "-o", "run.rtr").err, cases[i][1]);
}
