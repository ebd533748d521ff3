/* Our own .npy parser alone. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0 && data[0] == 0x93)
        fuzz_load(data, size);
    return 0;
}
