#include "tests/support/support.h"
#include "trace/base/file.h"
#include "trace/store/store.h"

#include <unistd.h>

static void record_to_store(void)
{
    static const uint8_t loop[] = {0xe6, 0x00, 0x4c, 0x00, 0x02}; /* inc $00; jmp $0200 */
    uint8_t memory[0x10000] = {[0xfffd] = 0x02};
    memcpy(memory + 0x200, loop, sizeof loop);
    scratch_file("count.bin", memory, sizeof memory);
    retrace_gives(0, "record", "count.bin", "--frames", "5", "-o", "kept");
}

Test(streams, what_a_command_prints_to_closed_streams_does_not_reach_the_store)
{
    record_to_store();
    const char *script = "\"$0\" get kept 0x20000 <&- >&- 2>&-; \"$0\" mark kept here >&- 2>&-; \"$0\" info kept >&-";
    run_result run = run_program("sh", "-c", script, build_path("retrace"));
    cr_assert_eq(run.status, 2);
    assert_contains(run.err, "standard output");
    retrace_gives(0, "check", "kept");
}

Test(streams, nor_does_what_a_program_that_uses_the_library_prints)
{
    static const char noise[16384] = "noise";
    record_to_store();
    int saved[] = {dup(0), dup(1), dup(2)};
    for (int stream = 0; stream < 3; stream++)
        close(stream);
    rtr_store *store = NULL;
    bool opened = rtr_store_open(scratch_path(".retrace"), true, &store, &test_error);
    bool written = false;
    for (int stream = 1; stream < 3; stream++)
        written |= write(stream, noise, sizeof noise) > 0;
    rtr_store_close(store);
    for (int stream = 0; stream < 3; stream++)
        dup2(saved[stream], stream);
    assert_ok(opened);
    cr_assert_not(written);
    retrace_gives(0, "check", "kept");
}
