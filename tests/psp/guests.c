#include "tests/psp/guests.h"

#include "trace/base/file.h"

const char *psp_guest(const char *name, const char *copy_name)
{
    const char *path = build_path(test_format("tests/psp/guest/%s.elf", name));
    if (!rtr_file_exists(path))
        cr_skip_test("the PSP programs need mipsel-linux-gnu-gcc");
    size_t size;
    const char *bytes = file_contents(path, &size);
    return scratch_file(copy_name, bytes, size);
}

const char *output_of(const char *trace)
{
    return retrace_gives(0, "export", trace, "--format", "stdout").out;
}

void assert_same_files(const char *a, const char *b)
{
    cr_assert_eq(run_program("cmp", "-s", a, b).status, 0, "%s and %s differ", a, b);
}
