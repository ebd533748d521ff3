#include "io/formats/tiff/library.h"

#include "io/input.h"
#include "io/seekable_output.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>

struct libtiff libtiff;

static const char *const symbols[] = {LIBTIFF_FUNCTIONS(LATE_SYMBOL) NULL};
static late_library library = {.soname = LIBTIFF_SONAME, .symbols = symbols, .pointers = &libtiff};

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    tiff_file *file = handle;
    if (!file->input || file->position >= file->size)
        return 0;
    input_seek(file->input, (int64_t)(file->position + file->shift));
    size_t got = input_read(file->input, bytes, (size_t)size);
    file->position += got;
    return (tmsize_t)got;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    tiff_file *file = handle;
    if (!file->output || !seekable_output_put(file->output, file->position, bytes, (size_t)size))
        return -1;
    file->position += (uint64_t)size;
    file->size = file->output->size;
    return size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_file *file = handle;
    uint64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->position : file->size;
    return file->position = from + offset;
}

static toff_t size_of(thandle_t handle)
{
    return ((tiff_file *)handle)->size;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    tiff_file *file = user;
    if (file->status != PXW_OK)
        return 1;
    bool out_of_memory = errno == ENOMEM;
    char text[256];
    (void)vsnprintf(text, sizeof text, format, arguments);
    file->status = out_of_memory  ? OUT_OF_MEMORY(file->fault)
                   : !file->input ? FAIL(file->fault, PXW_ERROR_UNSUPPORTED, "libtiff: %s", text)
                   : file->input->error
                       ? input_ended(file->input, file->fault)
                       : FAIL(file->fault, PXW_ERROR_DAMAGED, "damaged TIFF: %s", text);
    return 1;
}

/* Most are about private tags. But the JPEG and fax decoders only warn when they make pixels up. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    bool lost_pixels = module && (!strcmp(module, "JPEGLib") || !strncmp(module, "Fax", 3) ||
                                  strstr(format, "Improper JPEG strip"));
    return lost_pixels || errno == ENOMEM ? on_error(tiff, user, module, format, arguments) : 1;
}

pxw_status tiff_check(tiff_file *file, bool succeeded)
{
    if (succeeded || file->status != PXW_OK)
        return file->status;
    return errno == ENOMEM
               ? OUT_OF_MEMORY(file->fault)
               : FAIL(file->fault, PXW_ERROR_DAMAGED, "libtiff failed without a reason");
}

pxw_status tiff_check_tags(tiff_file *file, bool succeeded)
{
    return tiff_check(file, succeeded && errno != ENOMEM);
}

/* A tag with a bad value is an error that libtiff gets over. */
static pxw_status check_directory(tiff_file *file, bool was_read)
{
    if (was_read && file->status == PXW_ERROR_DAMAGED)
        file->status = PXW_OK;
    return tiff_check_tags(file, was_read);
}

pxw_status tiff_open(tiff_file *file, const char *mode)
{
    TRY(late_library_load(&library, file->fault));
    TIFFOpenOptions *options = libtiff.TIFFOpenOptionsAlloc();
    if (!options)
        return OUT_OF_MEMORY(file->fault);
    libtiff.TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    libtiff.TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    errno = 0; /* Nothing else tells a lack of memory from damage. */
    file->tiff = libtiff.TIFFClientOpenExt("image", mode, file, read_bytes, write_bytes, seek,
                                           leave_open, size_of, NULL, NULL, options);
    libtiff.TIFFOpenOptionsFree(options);
    return check_directory(file, file->tiff);
}

pxw_status tiff_turn_to(tiff_file *file, uint64_t directory)
{
    return directory == libtiff.TIFFCurrentDirOffset(file->tiff)
               ? PXW_OK
               : check_directory(file, libtiff.TIFFSetSubDirectory(file->tiff, directory));
}

void tiff_close(tiff_file *file)
{
    if (!file->tiff)
        return;
    libtiff.TIFFSetMode(file->tiff, O_RDONLY); /* Or it would write an unfinished directory. */
    libtiff.TIFFCleanup(file->tiff);
}
