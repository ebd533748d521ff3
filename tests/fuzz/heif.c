/* HEIC and AVIF alone, for our walk of their boxes and their metadata. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMAT_BIT(PXW_FORMAT_HEIC) | PXW_FORMAT_BIT(PXW_FORMAT_AVIF), data, size);
    return 0;
}
