/* Numbers, and the public calls that list and read what a trace has. */
#include "tests/support/support.h"
#include "trace/query/value.h"
#include "trace/write/emit.h"

#include <stdlib.h>

static rtr_value_size size_named(const char *name)
{
    rtr_value_size size;
    assert_ok(rtr_value_size_parse(name, &size, &test_error));
    return size;
}

static rtr_scalar number(const char *text, const char *size)
{
    rtr_scalar parsed;
    cr_assert(rtr_scalar_parse(text, size_named(size), &parsed), "%s", text);
    return parsed;
}

Test(query, integers_of_64_bits_compare_and_subtract_exactly)
{
    static const char *const rising[] = {
        "-9223372036854775808", "-9223372036854775807", "-1", "0", "9007199254740992", "9007199254740993",
        "18446744073709551614", "18446744073709551615"};
    char text[RTR_SCALAR_TEXT];
    for (size_t i = 0; i < RTR_COUNT(rising); i++) {
        rtr_scalar one = number(rising[i], "u64");
        cr_assert_str_eq(rtr_scalar_text(one, text), rising[i]);
        cr_assert_eq(rtr_scalar_compare(one, one), RTR_EQUAL);
        for (size_t j = 0; j < i; j++) {
            cr_assert_eq(rtr_scalar_compare(one, number(rising[j], "u64")), RTR_GREATER);
            cr_assert_eq(rtr_scalar_compare(number(rising[j], "u64"), one), RTR_LESS);
        }
    }
    rtr_scalar least = rtr_scalar_of(RTR_SIZE_OF_SIGNAL, (uint64_t)INT64_MIN);
    rtr_scalar most = rtr_scalar_of(RTR_SIZE_OF_SIGNAL, INT64_MAX);
    cr_assert_str_eq(rtr_scalar_text(rtr_scalar_subtract(least, most), text), "-18446744073709551615");
    cr_assert_eq(rtr_scalar_compare(number("-0", "s8"), number("0", "s8")), RTR_EQUAL);
    cr_assert_eq(rtr_scalar_compare(number("nan", "f32"), number("nan", "f32")), RTR_UNORDERED);
}

Test(query, a_size_holds_only_its_own_numbers)
{
    static const char *const cases[][3] = {{"u8", "255", "256"},   {"u8", "0", "-1"},      {"s8", "127", "128"},
                                           {"s8", "-128", "-129"}, {"bit3", "1", "2"},     {"f32", "1.5", "nan"},
                                           {"bcd8", "99", "100"},  {"upper4", "15", "16"}, {"bitcount", "8", "9"}};
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        cr_assert(rtr_scalar_fits(number(cases[i][1], cases[i][0]), size_named(cases[i][0])));
        cr_assert_not(rtr_scalar_fits(number(cases[i][2], cases[i][0]), size_named(cases[i][0])));
    }
}

/* Bytes 0 and 1 count down from 0 as a big-endian word, and bytes 4 to 7 hold 1.5. */
static rtr_trace *countdown(void)
{
    uint8_t ram[8] = {[6] = 0xc0, 0x3f};
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("countdown", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_set_console(writer, "NES");
    rtr_writer_set_property(writer, "b", "1");
    rtr_writer_set_property(writer, "a", "2");
    rtr_writer_add_memory(writer, "save", 0x6000, ram, 4);
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    for (int frame = 0; frame < 10; frame++) {
        ram[0] = frame ? 0xff : 0;
        ram[1] = (uint8_t)-frame;
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

static const char *history(rtr_trace *trace, const char *value, uint64_t from, uint64_t to)
{
    rtr_change *changes;
    size_t count;
    const char *text = "";
    assert_ok(rtr_trace_read_history(trace, value, from, to, &changes, &count, &test_error));
    for (size_t i = 0; i < count; i++)
        text = test_format("%s%d=%d/%g ", text, (int)changes[i].frame, (int)changes[i].value, changes[i].real);
    free(changes);
    return text;
}

Test(query, a_history_has_the_changes_that_show_at_its_size)
{
    rtr_trace *trace = countdown();
    cr_assert_str_eq(history(trace, "0x800:s16be", 2, 4), "2=-2/-2 3=-3/-3 4=-4/-4 ");
    cr_assert_str_eq(history(trace, "1:bit2", 0, 9), "0=0/0 1=1/1 5=0/0 9=1/1 ");
    cr_assert_str_eq(history(trace, "$4:f32", 0, 9), "0=0/1.5 ");
    rtr_change *changes;
    size_t count;
    assert_fails(rtr_trace_read_history(trace, "7:u16", 0, 9, &changes, &count, &test_error), "0x0008 was never");
    assert_fails(rtr_trace_read_history(trace, "0", 0, 10, &changes, &count, &test_error), "no frame 10");
    assert_fails(rtr_trace_read_history(trace, "0", 5, 4, &changes, &count, &test_error), "ends before it begins");
    rtr_trace_close(trace);
}

Test(query, properties_and_ranges_can_be_listed)
{
    rtr_trace *trace = countdown();
    uint32_t address;
    uint32_t size;
    cr_assert_str_eq(rtr_trace_console(trace), "nes");
    cr_assert_eq(rtr_trace_property_count(trace), 2);
    cr_assert_str_eq(rtr_trace_property_key(trace, 1), "a");
    cr_assert_null(rtr_trace_property_key(trace, 2));
    cr_assert_eq(rtr_trace_range_count(trace), 2);
    cr_assert_str_eq(rtr_trace_range_at(trace, 1, &address, &size), "save");
    cr_assert(address == 0x6000 && size == 4);
    cr_assert_null(rtr_trace_range_at(trace, 2, &address, &size));
    rtr_trace_close(trace);
}
