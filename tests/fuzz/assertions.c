/* The target for assertion files. It only parses them, since running one reads and writes the files that it names. */
#include "tests/fuzz/targets.h"
#include "tools/checks/assertions/file.h"

#include <string.h>

bool fuzz_assertions(const uint8_t *bytes, size_t size)
{
    /* A `set` line is opened as it is read, so no path may leave the folder. */
    if (!size || memchr(bytes, '/', size))
        return false;
    test_file file = {.path = fuzz_file("a.rtest", bytes, size), .text = {.data = (uint8_t *)bytes, .size = size}};
    known_sets sets = {0};
    bool accepted = test_file_parse(&file, &sets, (rtr_warnings){0}, &fuzz_error);
    test_file_free(&file);
    known_sets_free(&sets);
    return accepted;
}
