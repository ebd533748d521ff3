#include "io/formats/heif/library.h"

#include <string.h>

struct libheif libheif;

/* This finds its plug-ins. One that does not load is missed only by a file that needs it. */
static void start(void)
{
    (void)libheif.heif_init(NULL);
}

pxw_status libheif_load(fault *fault)
{
    static const char *const symbols[] = {LIBHEIF_FUNCTIONS(LATE_SYMBOL) NULL};
    static late_library library = {
        .soname = LIBHEIF_SONAME, .symbols = symbols, .pointers = &libheif, .start = start};
    return late_library_load(&library, fault);
}

pxw_status libheif_check(fault *fault, struct heif_error error)
{
    if (error.code == heif_error_Ok)
        return PXW_OK;
    pxw_status status = error.subcode == heif_suberror_Security_limit_exceeded ? PXW_ERROR_LIMIT
                        : error.code == heif_error_Memory_allocation_error     ? PXW_ERROR_MEMORY
                        : error.code == heif_error_Unsupported_feature ||
                                error.code == heif_error_Unsupported_filetype ||
                                error.subcode == heif_suberror_Unsupported_codec
                            ? PXW_ERROR_UNSUPPORTED
                            : PXW_ERROR_DAMAGED;
    const char *text = error.message ? error.message : "";
    return FAIL(fault, status, "libheif: %.*s", (int)strcspn(text, "\n"), text);
}
