#include "tests/support/support.h"

static const char *make_state(const char *name, uint8_t level, size_t cut)
{
    static const char registers[] = "{\"regs\":{\"pc\":142622720,\"hi\":-1,\"lo\":2,\"fcr31\":0}}";
    const uint8_t memory[1024] = {[8] = level};
    const char *section = "{\"name\":\"%s\",\"codec\":\"raw\",\"len\":%zu}";
    const char *header =
        test_format("{\"formatVersion\":1,\"gameId\":\"TEST00001\",\"sections\":[%s,%s,%s,%s,%s]}",
                    test_format(section, "ram", sizeof memory), test_format(section, "vram", sizeof memory),
                    test_format(section, "scratchpad", sizeof memory), test_format(section, "cpuregs", sizeof memory),
                    test_format(section, "state", strlen(registers)));
    rtr_buffer file = {0};
    rtr_buffer_put(&file, "PSPS\1\0\0\0", 8);
    rtr_buffer_put_le(&file, strlen(header), 4);
    rtr_buffer_printf(&file, "%s", header);
    for (unsigned i = 0; i < 4; i++)
        rtr_buffer_put(&file, memory, sizeof memory);
    rtr_buffer_printf(&file, "%s", registers);
    const char *path = scratch_file(name, file.data, file.size - cut);
    rtr_buffer_free(&file);
    return path;
}

Test(pspstate, it_is_a_frame_to_read_and_compare_but_not_to_resume)
{
    assert_contains(retrace_gives(0, "import", make_state("a.pspstate", 3, 0), "-o", "a.rtr").err, "cannot be resumed");
    retrace_gives(0, "import", make_state("b.pspstate", 4, 0), "-o", "b.rtr");
    cr_assert_str_eq(retrace_gives(0, "get", "a.rtr", "0x8", "cpu.v0", "cpu.pc", "cpu.hi").out,
                     "3\n3\n142622720\n4294967295\n");
    assert_contains(retrace_gives(1, "diff", "a.rtr", "b.rtr").out, "3 against 4");
    assert_contains(retrace_gives(2, "replay", "a.rtr").err, "cannot be");
}

Test(pspstate, a_cut_is_named)
{
    assert_contains(retrace_gives(2, "import", make_state("cut.pspstate", 3, 100), "-o", "cut.rtr").err,
                    "cut short in section 'cpuregs'");
}
