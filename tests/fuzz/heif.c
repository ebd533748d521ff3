/* HEIC and AVIF alone: their index, how their pictures are put together, and HEVC's headers. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMAT_BIT(PXW_FORMAT_HEIC) | PXW_FORMAT_BIT(PXW_FORMAT_AVIF), data, size);
    return 0;
}
