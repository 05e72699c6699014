#include "tests/psp/guests.h"

#include <elf.h>

enum { PBP_HEADER_SIZE = 0x28, ET_PRX = 0xffa0, PRX_RELOCATIONS = 0x700000a0 };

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
