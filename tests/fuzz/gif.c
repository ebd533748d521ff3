/* GIF alone, for its extensions and our painting of its frames. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMAT_BIT(PXW_FORMAT_GIF), data, size);
    fuzz_frames(PXW_FORMAT_GIF, data, size, NULL);
    return 0;
}
