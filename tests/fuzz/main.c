/* libFuzzer's entry, for the target that FUZZ_TARGET names. Inputs are written to $TMPDIR, which tests/fuzz/run sets.
 */
#include "tests/fuzz/targets.h"
#include "trace/base/file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static char *folder;
    if (!folder && (folder = rtr_format("%s/", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir)))
        fuzz_use_folder(folder);
    FUZZ_TARGET(bytes, size);
    return 0;
}
