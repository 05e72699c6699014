/* A whole machine whose GE draws behind its CPU. */
#include "tests/psp/guests.h"

/* The last write of a freeze comes between two frames, when the CPU marks nothing. */
static const char script[] = "wait 5\nfreeze 0x09000000:u32 0x123456\nwait 3\nthaw\nwait 40\n";

static const char *record_with(const char *threads, const char *program)
{
    const char *trace = scratch_path(test_format("%s.rtr", threads));
    setenv("RETRACE_DRAW_THREADS", threads, true);
    retrace_gives(0, "record", program, "--script", scratch_text("freeze.pad", script), "-o", trace);
    cr_assert_str_eq(output_of(trace), "3096 checks\n");
    return trace;
}

Test(psp_drawing_threads, their_number_changes_no_byte_of_a_trace)
{
    const char *program = psp_guest("canvas", "canvas.elf");
    const char *alone = record_with("1", program);
    assert_same_files(alone, record_with("2", program));
    assert_same_files(alone, record_with("7", program));
    retrace_gives(0, "audit", alone, "--every", "5");
}

Test(psp_drawing_threads, a_bad_number_is_refused)
{
    const char *program = psp_guest("canvas", "canvas.elf");
    static const char *const numbers[] = {"0", "17", "many"};
    for (size_t i = 0; i < RTR_COUNT(numbers); i++) {
        setenv("RETRACE_DRAW_THREADS", numbers[i], true);
        run_result result = run_retrace("record", program, "--frames", "1", "-o", "run.rtr");
        cr_assert_neq(result.status, 0);
        assert_contains(result.err, test_format("RETRACE_DRAW_THREADS is '%s'", numbers[i]));
    }
}
