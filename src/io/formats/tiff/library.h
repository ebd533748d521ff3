/* libtiff, loaded at first use, with its messages kept from the terminal. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_LIBRARY_H
#define PIXWEFT_IO_FORMATS_TIFF_LIBRARY_H

#include "io/late_library.h"
#include <tiffio.h>

// clang-format off
#define LIBTIFF_FUNCTIONS(X) \
    X(TIFFCleanup) X(TIFFClientOpenExt) X(TIFFComputeStrip) X(TIFFComputeTile) \
    X(TIFFCurrentDirOffset) X(TIFFGetField) X(TIFFGetFieldDefaulted) \
    X(TIFFGetStrileByteCount) X(TIFFGetStrileOffset) X(TIFFGetStrileOffsetWithErr) \
    X(TIFFIsCODECConfigured) X(TIFFIsTiled) X(TIFFNumberOfStrips) X(TIFFNumberOfTiles) \
    X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) X(TIFFOpenOptionsSetErrorHandlerExtR) \
    X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFRGBAImageBegin) X(TIFFRGBAImageEnd) \
    X(TIFFRGBAImageGet) X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile) \
    X(TIFFReadFromUserBuffer) X(TIFFSetField) X(TIFFSetMode) X(TIFFSetSubDirectory) \
    X(TIFFWriteEncodedStrip)
// clang-format on

extern struct libtiff {
    LIBTIFF_FUNCTIONS(LATE_POINTER)
} libtiff;

/* What libtiff reads or writes. It stays where it is while it is open. */
typedef struct tiff_file {
    TIFF *tiff;
    struct input *input; /* One of these two is set. */
    struct seekable_output *output;
    uint64_t position, size;
    uint64_t shift; /* Is added to where it reads. */
    fault *fault;
    pxw_status status; /* Of the first complaint. */
} tiff_file;

/* `mode` is TIFFOpen()'s. Close the file after a failure too. */
pxw_status tiff_open(tiff_file *file, const char *mode);
void tiff_close(tiff_file *file);

/* Fails if libtiff has complained, or if the call before did not succeed. */
pxw_status tiff_check(tiff_file *file, bool succeeded);

/* The same after a call that stores tags, which libtiff drops unsaid if memory runs out. */
pxw_status tiff_check_tags(tiff_file *file, bool succeeded);

/* Turns to the directory that starts there. */
pxw_status tiff_turn_to(tiff_file *file, uint64_t directory);

#endif
