/* TIFF alone, for our walk of its directories and our unpacking of its samples. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMAT_BIT(PXW_FORMAT_TIFF), data, size);
    return 0;
}
