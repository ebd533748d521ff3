/* HEIC and AVIF alone, for our walk of their boxes and their metadata. */
#include "tests/fuzz/fuzz.h"

/* libheif 1.15 leaks on some damaged files, as when a code point is unknown or a decoder fails. */
__attribute__((visibility("default"))) const char *
known_leaks(void) __asm__("__lsan_default_suppressions");

const char *known_leaks(void)
{
    return "leak:libheif.so\nleak:libdav1d.so\nleak:libde265.so\nleak:libaom.so";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMAT_BIT(PXW_FORMAT_HEIC) | PXW_FORMAT_BIT(PXW_FORMAT_AVIF), data, size);
    return 0;
}
