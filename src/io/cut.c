/* Tells a file that was cut short from a whole one, with as little reading as its format allows. */
#include "io/codecs.h"
#include "io/handle.h"

#define LOOKED_AT 32 /* Bytes at each end. */

#define ENDS_WITH(bytes, size, literal)                                                            \
    ((size) >= sizeof(literal) - 1 &&                                                              \
     STARTS_WITH((bytes) + (size) - (sizeof(literal) - 1), sizeof(literal) - 1, literal))

typedef enum verdict {
    UNCLEAR,
    NOT_CUT,
    CUT
} verdict;

static verdict judge_ends(input *input)
{
    uint8_t start[LOOKED_AT] = {0}, end[LOOKED_AT];
    size_t size = input_read(input, start, sizeof start);
    input_seek(input, input->file.st_size - (int64_t)size);
    if (input_read(input, end, size) != size || input->error)
        return NOT_CUT;
    /* A power cut can also leave a file its length, and none of its bytes. */
    if (is_zeros(start, size) || codec_signature_is_cut(start, size))
        return CUT;
    if (STARTS_WITH(start, size, "RIFF") && STARTS_WITH(start + 8, size, "WEBP"))
        return 8 + (int64_t)little_endian(start + 4, 4) > input->file.st_size ? CUT : NOT_CUT;
    bool has_end_marker =
        (STARTS_WITH(start, size, "\x89PNG") && ENDS_WITH(end, size, "IEND\xAE\x42\x60\x82")) ||
        (STARTS_WITH(start, size, "\xFF\xD8") && ENDS_WITH(end, size, "\xFF\xD9")) ||
        (STARTS_WITH(start, size, "GIF8") && ENDS_WITH(end, size, "\0;"));
    return has_end_marker ? NOT_CUT : UNCLEAR;
}

static verdict judge_file(const char *path)
{
    struct stat file;
    FILE *stream = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return NOT_CUT;
    input input = input_of_stream(stream, true);
    verdict found = judge_ends(&input);
    input_close(&input);
    return found;
}

static bool decoding_finds_cut(pxw_io *io, pxw_image *image)
{
    if (pxw_image_allocate(io->context, image, PXW_INTERLEAVED) != PXW_OK)
        return false;
    pxw_status status = pxw_read_pixels(io, image);
    pxw_image_free(io->context, image);
    return status == PXW_ERROR_DAMAGED || io->reader.lacks_end_marker;
}

bool pxw_file_is_cut(pxw_io *io, const char *path)
{
    if (!io || !path)
        return false;
    reader *reader = &io->reader;
    reader_close(reader);
    io->fault.message[0] = '\0';
    verdict found = judge_file(path);
    if (found != UNCLEAR)
        return found == CUT;
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMATS_ALL;
    params.max_pixels = INT32_MAX;
    pxw_image shape;
    pxw_status status = PXW_ERROR_UNSUPPORTED;
    /* An array's shape may fit either order of axes, or just one. */
    for (params.input_axes = PXW_AXES_HWC;
         status == PXW_ERROR_UNSUPPORTED && params.input_axes <= PXW_AXES_CHW; params.input_axes++)
        status = pxw_open(io, path, &params, &shape);
    if (status != PXW_OK)
        return status == PXW_ERROR_DAMAGED;
    io->fault.message[0] = '\0'; /* The first order of axes may have been refused. */
    const decoder *decoder = reader->decoder;
    bool cut = decoder->is_whole ? !decoder->is_whole(reader)
                                 : !decoder->header_finds_cut && decoding_finds_cut(io, &shape);
    reader_close(reader);
    return cut;
}
