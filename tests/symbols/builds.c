#include "tests/symbols/builds.h"

void shell(const char *command)
{
    const char *script = test_format("set -e; root=$1; build=$2; games=$root/tests/debug/overrun; "
                                     "zoo=$root/tests/symbols/zoo.c; mkdir -p labels maps; %s",
                                     command);
    run_result result = run_program("sh", "-c", script, "sh", source_path("."), build_path("."));
    cr_assert_eq(result.status, 0, "%s: %s", command, result.err);
}

static void need_libdw(void)
{
#ifndef HAVE_LIBDW
    cr_skip_test("needs a build with libdw");
#endif
}

const char *build_nes(const char *stem, const char *flags)
{
    need_program("cc65");
    shell(test_format("s=%s; cc65 -t none -g -I \"$root\" %s -o zoo.s \"$zoo\"; ca65 -g zoo.s; "
                      "ca65 -g -o start.o \"$games/nes_start.s\"; "
                      "ld65 -o $s.nes --dbgfile $s.dbg -Ln labels/$s.lbl -C \"$games/nes.cfg\" start.o zoo.o none.lib",
                      stem, flags));
    return test_format("%s.nes", stem);
}

const char *build_gba(const char *stem, const char *flags)
{
    need_libdw();
    need_program("arm-none-eabi-gcc");
    shell(test_format("s=%s; arm-none-eabi-gcc -g -O1 -fno-toplevel-reorder -fno-inline -mthumb -mcpu=arm7tdmi "
                      "-nostdlib -I \"$root\" %s -o $s.elf -Wl,-Map=maps/$s.map -T \"$games/gba.ld\" "
                      "\"$games/gba_start.s\" \"$games/gba.c\" \"$zoo\"; arm-none-eabi-objcopy -O binary $s.elf $s.gba",
                      stem, flags));
    return test_format("%s.gba", stem);
}

const char *build_psp(const char *stem, const char *flags)
{
    need_libdw();
    need_program("mipsel-linux-gnu-gcc");
    shell(
        test_format("s=%s; guest=$root/tests/psp/guest; mipsel-linux-gnu-gcc -g -O1 -fno-toplevel-reorder -fno-inline "
                    "-mabi=eabi -mgp32 -march=mips2 -msingle-float -mno-abicalls -fno-pic -G0 -ffreestanding "
                    "-mno-check-zero-division -nostdlib -static -Wa,--no-warn -Wl,-n,--build-id=none,-Map=maps/$s.map "
                    "-I \"$root\" %s -o $s.elf -T \"$guest/program.ld\" \"$guest/runtime.c\" "
                    "\"$build/tests/psp/guest/psp_imports.s\" \"$games/psp.c\" \"$zoo\"",
                    stem, flags));
    return test_format("%s.elf", stem);
}

const char *record_game(const char *game)
{
    const char *trace = test_format("%s.rtr", game);
    retrace_gives(0, "record", game, "--frames", "30", "-o", trace);
    return trace;
}

unsigned line_of(const char *text)
{
    const char *source = file_contents(source_path("tests/symbols/zoo.c"), NULL);
    const char *found = strstr(source, text);
    cr_assert(found);
    unsigned line = 1;
    for (; source < found; source++)
        line += *source == '\n';
    return line;
}

rtr_symbols *symbols_of_text(const char *console, const char *text)
{
    rtr_symbols_desc desc = {.name = "game", .bytes = (const uint8_t *)text, .size = strlen(text), .console = console};
    rtr_symbols *symbols;
    return rtr_symbols_read(&desc, &symbols, &test_error) ? symbols : NULL;
}
