/* WebP alone, for its metadata and the place of a frame on its canvas. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMAT_BIT(PXW_FORMAT_WEBP), data, size);
    return 0;
}
