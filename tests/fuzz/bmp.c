/* BMP alone, for our own header parser and run-length decoder. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0 && data[0] == 'B')
        fuzz_load(data, size);
    return 0;
}
