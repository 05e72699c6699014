#include "tests/support/support.h"
#include "trace/base/picture.h"

#include <stdlib.h>

Test(demo, finds_the_planted_bug)
{
    need_program("ca65");
    const char *out = expect_status(run_program(source_path("tools/demo/run-6502"), build_path("."), "out put"), 0,
                                    __FILE__, __LINE__)
                          .out;
    assert_contains(out, "first divergence at frame 852");
    assert_contains(out, "  A 07B6  69 00     ADC #$00 ");
    assert_contains(out, "  B 07B6  E9 00     SBC #$00 ");
    size_t size;
    const char *png = file_contents(scratch_path("out put/bricks.png"), &size);
    rtr_image image;
    assert_ok(rtr_image_from_png(png, size, &image, &test_error));
    cr_assert(image.width == 32 && image.height == 32);
    free(image.rgb);
    /* The assertions must be able to tell the builds apart. */
    cr_assert_eq(rename(scratch_path("out put/bug.rtr"), scratch_path("out put/bricks.rtr")), 0);
    assert_contains(retrace_gives(1, "test", "out put/bricks.rtest", "--only", "rally").out, "111000002");
}
