/* Writes OpenEXR scan lines with ZIP compression. */
#include "io/formats/exr/attributes.h"
#include "io/formats/exr/settings.h"
#include "io/seekable_output.h"
#include <stdlib.h>
#include <string.h>

#define ZIP_ROWS 16
#define MAX_ASPECT 1e5 /* Of a pixel; the library refuses more extreme ones. */
#define ZIP_LEVEL 4    /* The library's own default is a global that an application may change. */

typedef struct exr_file {
    writer *writer;
    exr_context_t file;
    exr_encode_pipeline_t pipeline;
    uint8_t *rows; /* A chunk's, interleaved. */
    seekable_output output;
} exr_file;

static int64_t write_at(exr_const_context_t context, void *user, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t on_error)
{
    (void)context, (void)on_error;
    exr_file *file = user;
    return seekable_output_put(&file->output, offset, bytes, size) ? (int64_t)size : -1;
}

/* With valid arguments and write errors kept from it, only memory can run out, whatever the library
 * calls it. */
static pxw_status check(const exr_file *file, exr_result_t result)
{
    if (result == EXR_ERR_SUCCESS)
        return PXW_OK;
    return FAIL(file->writer->fault, PXW_ERROR_MEMORY, "out of memory in OpenEXR: %s",
                exr_get_default_error_message(result));
}

/* Readers take a chunk as long as its pixels for uncompressed, but the library falls back to
 * those only when zlib's result is longer. */
static exr_result_t write_chunk(exr_encode_pipeline_t *pipeline)
{
    bool shrunk = pipeline->compressed_bytes < pipeline->packed_bytes;
    return exr_write_scanline_chunk(pipeline->encoding_user_data, 0, pipeline->chunk.start_y,
                                    shrunk ? pipeline->compressed_buffer : pipeline->packed_buffer,
                                    shrunk ? pipeline->compressed_bytes : pipeline->packed_bytes);
}

static const char *names_of(const pxw_image *shape)
{
    return shape->channels < 3 ? "YA" : "RGBA";
}

static pxw_status write_metadata(const exr_file *file, const pxw_metadata *metadata)
{
    double aspect =
        metadata->resolution.x > 0 ? metadata->resolution.y / metadata->resolution.x : 1;
    if (aspect > 1 / MAX_ASPECT && aspect < MAX_ASPECT)
        TRY(check(file, exr_set_pixel_aspect_ratio(file->file, 0, (float)aspect)));
    TRY(check(file, write_exr_attributes(file->file, metadata)));
    if (!metadata->tags.has_chromaticities)
        return PXW_OK;
    const double(*xy)[2] = metadata->tags.chromaticities;
    exr_attr_chromaticities_t red_first = {(float)xy[1][0], (float)xy[1][1], (float)xy[2][0],
                                           (float)xy[2][1], (float)xy[3][0], (float)xy[3][1],
                                           (float)xy[0][0], (float)xy[0][1]};
    return check(file, exr_attr_set_chromaticities(file->file, 0, "chromaticities", &red_first));
}

static pxw_status write_header(exr_file *file, const pxw_image *shape)
{
    exr_context_initializer_t settings = exr_settings(file);
    settings.write_fn = write_at;
    settings.zip_level = ZIP_LEVEL;
    int part;
    TRY(check(file, exr_start_write(&file->file, "output", EXR_WRITE_FILE_DIRECTLY, &settings)));
    TRY(check(file, exr_add_part(file->file, NULL, EXR_STORAGE_SCANLINE, &part)));
    TRY(check(file, exr_initialize_required_attr_simple(file->file, part, shape->width,
                                                        shape->height, EXR_COMPRESSION_ZIP)));
    for (int c = 0; c < shape->channels; c++)
        TRY(check(file, exr_add_channel(file->file, part, (char[2]){names_of(shape)[c]},
                                        shape->type == PXW_F16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                        EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1)));
    TRY(write_metadata(file, &file->writer->metadata));
    return check(file, exr_write_header(file->file));
}

static pxw_status write_rows(exr_file *file, const pxw_image *shape, int32_t top)
{
    exr_encode_pipeline_t *pipeline = &file->pipeline;
    exr_chunk_info_t chunk;
    size_t row_size = rows_row_size(shape);
    TRY(check(file, exr_write_scanline_chunk_info(file->file, 0, top, &chunk)));
    for (int32_t y = 0; y < chunk.height; y++) {
        const uint8_t *row;
        TRY(row_source_get(&file->writer->source, top + y, &row));
        memcpy(file->rows + (size_t)y * row_size, row, row_size);
    }
    if (top > 0) {
        TRY(check(file, exr_encoding_update(file->file, 0, &chunk, pipeline)));
        return check(file, exr_encoding_run(file->file, 0, pipeline));
    }
    TRY(check(file, exr_encoding_initialize(file->file, 0, &chunk, pipeline)));
    for (int i = 0; i < shape->channels; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        size_t c = strcspn(names_of(shape), channel->channel_name);
        channel->encode_from_ptr = file->rows + c * pxw_type_size(shape->type);
        channel->user_pixel_stride = channel->bytes_per_element * shape->channels;
        channel->user_line_stride = (int32_t)row_size;
    }
    TRY(check(file, exr_encoding_choose_default_routines(file->file, 0, pipeline)));
    pipeline->encoding_user_data = file->file;
    pipeline->write_fn = write_chunk;
    return check(file, exr_encoding_run(file->file, 0, pipeline));
}

static pxw_status write_exr(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    size_t chunk_size =
        rows_row_size(shape) * (size_t)(shape->height < ZIP_ROWS ? shape->height : ZIP_ROWS);
    if (chunk_size > INT32_MAX)
        return FAIL(writer->fault, PXW_ERROR_LIMIT, "16 rows are past exr's limit of 2 GiB");
    exr_file file = {
        .writer = writer, .rows = malloc(chunk_size), .output = seekable_output_of(writer)};
    pxw_status status = file.rows ? write_header(&file, shape) : OUT_OF_MEMORY(writer->fault);
    for (int64_t top = 0; top < shape->height && status == PXW_OK && !writer->error;
         top += ZIP_ROWS)
        status = write_rows(&file, shape, (int32_t)top);
    if (file.pipeline.channels)
        exr_encoding_destroy(file.file, &file.pipeline);
    exr_result_t ending = file.file ? exr_finish(&file.file) : EXR_ERR_SUCCESS;
    if (status == PXW_OK)
        status = writer->error ? writer_check(writer) : check(&file, ending);
    if (status == PXW_OK)
        seekable_output_finish(&file.output);
    free(file.rows);
    free(file.output.bytes);
    return status;
}

const encoder exr_encoder = {.types = HOLDS(PXW_F16) | HOLDS(PXW_F32),
                             .channels = {1, 2, 3, 4},
                             .colours = HOLDS_ANY_LIGHT,
                             .max_side = INT32_MAX / 2,
                             .premultiplied = true,
                             .holds_comment = true,
                             .write = write_exr};
