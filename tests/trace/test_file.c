#include "tests/trace/model.h"
#include "trace/base/hash.h"
#include "trace/base/reader.h"

#include <stdlib.h>

static uint8_t *saved_model(size_t frames, size_t *size)
{
    model run = model_make(9, frames);
    rtr_trace *trace = model_trace(&run);
    assert_ok(rtr_trace_save(trace, scratch_path("good.rtr"), true, &test_error));
    rtr_trace_close(trace);
    free(run.frames);
    return (uint8_t *)file_contents(scratch_path("good.rtr"), size);
}

static bool is_sound(const char *path, const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
    rtr_trace *trace = NULL;
    bool sound = rtr_trace_open(path, &trace, &test_error) && rtr_trace_check(trace, (rtr_warnings){0}, &test_error);
    rtr_trace_close(trace);
    return sound;
}

Test(file, a_flipped_bit_or_a_cut_anywhere_is_named_as_damage)
{
    size_t size;
    uint8_t *bytes = saved_model(60, &size);
    const char *path = scratch_path("bad.rtr");
    cr_assert(is_sound(path, bytes, size));
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= (uint8_t)(1 << i % 8);
        if (is_sound(path, bytes, size) || !strstr(test_error.message, "damaged"))
            cr_assert_fail("a flip in byte %zu: %s", i, test_error.message);
        bytes[i] ^= (uint8_t)(1 << i % 8);
        if (is_sound(path, bytes, i) || !strstr(test_error.message, "cut short"))
            cr_assert_fail("a cut at byte %zu: %s", i, test_error.message);
    }
}

Test(file, a_newer_version_is_refused_by_name)
{
    size_t size;
    uint8_t *bytes = saved_model(5, &size);
    bytes[8] = 99;
    uint64_t checksum = rtr_hash(bytes, 36);
    for (int i = 0; i < 4; i++)
        bytes[36 + i] = (uint8_t)(checksum >> 8 * i);
    assert_fails(is_sound(scratch_path("new.rtr"), bytes, size), "format version 99");
    cr_assert_eq(test_error.code, RTR_ERROR_VERSION);
}

Test(file, a_jump_to_a_far_frame_costs_only_its_rows, .timeout = 60)
{
    const uint64_t far = 4000000000;
    const char *path = scratch_path("far.rtr");
    uint8_t byte = 1;
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create(path, 0, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, &byte, 1);
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    rtr_writer_skip_to(writer, far);
    byte = 2;
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
    size_t size;
    file_contents(path, &size);
    cr_assert_lt(size, 300);

    assert_ok(rtr_trace_open(path, &trace, &test_error));
    assert_ok(rtr_trace_read_memory(trace, far - 1, 0, &byte, 1, &test_error));
    cr_assert_eq(byte, 1);
    bool differs;
    assert_ok(rtr_trace_diff(trace, trace, &differs, &(uint64_t){0}, &test_error));
    cr_assert_not(differs);
    rtr_trace_close(trace);
    cr_assert_str_eq(retrace_gives(0, "changes", path, "0").out, "0\t1\n4000000000\t2\n");
    cr_assert_str_eq(retrace_gives(0, "export", path, "--format", "csv", "0").out,
                     "frame,0,marker\n0,1,\n4000000000,2,\n");
}
