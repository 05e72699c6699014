/* The kernel's printf as the host carries it out, against the C library's. */
#include "engine/libretro/psx_printf.h"
#include "tests/support/support.h"

enum { FORMAT_AT = 0x1000, STRING_AT = 0x2000, STACK = 0x3000 };

static uint8_t ram[PSX_RAM_SIZE];
static uint8_t scratchpad[PSX_SCRATCHPAD_SIZE];

static const char *guest_printf(const char *format, const uint32_t *arguments, size_t count)
{
    uint32_t registers[R_COUNT] = {[R_A0] = PSX_CACHED + FORMAT_AT, [R_SP] = PSX_CACHED + STACK};
    memcpy(ram + FORMAT_AT, format, strlen(format) + 1);
    for (uint32_t i = 1; i <= count; i++) {
        if (i <= R_A3 - R_A0)
            registers[R_A0 + i] = arguments[i - 1];
        else
            psx_poke(ram, STACK + i * PSX_WORD, arguments[i - 1]);
    }
    rtr_buffer text = {0};
    rtr_psx_print(&(rtr_psx_caller){registers, ram, scratchpad}, PSX_CALL_PRINTF, &text);
    const char *printed = test_format("%.*s", (int)text.size, text.size ? (char *)text.data : "");
    rtr_buffer_free(&text);
    return printed;
}

Test(ps1_printf, numbers_come_out_as_in_c)
{
    static const char *const flags[] = {"", "-", "0", "+", " ", "#", "-0", "+0", "#0"};
    static const char *const widths[] = {"", "1", "6", "14"};
    static const char *const precisions[] = {"", ".1", ".12"};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 2000; round++) {
        char kind = "diuxX"[random_below(&seed, 5)];
        const char *flag = flags[random_below(&seed, RTR_COUNT(flags))];
        const char *width = widths[random_below(&seed, RTR_COUNT(widths))];
        const char *precision = precisions[random_below(&seed, RTR_COUNT(precisions))];
        const char *format = test_format("<%%%s%s%s%s%c>", flag, width, precision, round % 4 ? "" : "h", kind);
        uint32_t value = (uint32_t)random_next(&seed);
        value >>= round % 2 ? random_below(&seed, 32) : 0;
        cr_assert_str_eq(guest_printf(format, &value, 1), test_format(format, value), "%s of %u", format, value);
    }
}

Test(ps1_printf, strings_and_arguments_on_the_stack)
{
    memcpy(ram + STRING_AT, "text", sizeof "text");
    memcpy(scratchpad, "fast", sizeof "fast");
    const uint32_t arguments[] = {STRING_AT, PSX_UNCACHED + STRING_AT, 0x1f800000, -3U, 'c', 2, STRING_AT, 8,
                                  0xbf000000};
    cr_assert_str_eq(guest_printf("%6s|%-6s|%s|%*c|%.*s|%#lo|%s|100%% %", arguments, RTR_COUNT(arguments)),
                     "  text|text  |fast|c  |te|010||100% ");
}
