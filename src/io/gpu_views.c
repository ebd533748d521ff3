#include "io/gpu_views.h"

#include "io/formats/jpeg/plain.h"
#include <stdlib.h>

static pxw_status create_codec(pxw_io *io, int gpu, bool with_nvjpeg, pxw_cuda_codec **codec)
{
    if (!io || !codec)
        return io ? REFUSE(&io->fault, "codec is NULL") : PXW_ERROR_ARGUMENT;
    *codec = NULL;
    return cuda_codec_open(&io->fault, gpu, with_nvjpeg, codec);
}

pxw_status pxw_cuda_codec_create(pxw_io *io, int gpu, pxw_cuda_codec **codec)
{
    return create_codec(io, gpu, true, codec);
}

pxw_status pxw_cuda_codec_create_exact(pxw_io *io, int gpu, pxw_cuda_codec **codec)
{
    return create_codec(io, gpu, false, codec);
}

void pxw_cuda_codec_destroy(pxw_cuda_codec *codec)
{
    if (codec)
        cuda_codec_close(codec);
}

static bool suits_nvjpeg(const pxw_io *io, pxw_format format, const pxw_image *view)
{
    return cuda_codec_has_nvjpeg(io->cuda.codec) && format == PXW_FORMAT_JPEG &&
           (int64_t)view->width * view->height <= CUDA_CODEC_MOST_PIXELS;
}

/* Whatever went wrong, perhaps with another file of the same batch, the usual codec decides. */
static bool nvjpeg_succeeded(pxw_io *io, pxw_status status)
{
    if (status != PXW_OK && status != PXW_ERROR_UNSUPPORTED)
        warnings_add(&io->warnings, "the CPU's codec took over: %s", io->fault.message);
    return status == PXW_OK;
}

static pxw_status allocate_like(pxw_io *io, const pxw_image *view, pxw_image *copy)
{
    *copy = (pxw_image){.width = view->width,
                        .height = view->height,
                        .channels = view->channels,
                        .type = view->type};
    return with_error_of(&io->fault, io->context,
                         pxw_image_allocate(io->context, copy, PXW_INTERLEAVED));
}

static pxw_status read_through_host(pxw_io *io, const pxw_image *view, host_reading *read_on_host,
                                    const cuda_client *client)
{
    pxw_image copy;
    TRY(allocate_like(io, view, &copy));
    pxw_box box =
        io->reader.needed.width ? io->reader.needed : (pxw_box){0, 0, view->width, view->height};
    pxw_image from = pxw_view_crop(&copy, box.x, box.y, box.width, box.height);
    pxw_image to = pxw_view_crop(view, box.x, box.y, box.width, box.height);
    pxw_status status = read_on_host(io, &copy);
    if (status == PXW_OK)
        status =
            cuda_transfer(&(cuda_client){client->codec, client->stream, &io->fault}, &from, &to);
    pxw_image_free(io->context, &copy);
    return status;
}

/* The handle has moved on to other files, so another does it. */
static void decode_again(pxw_io *io, const queued_jpeg *jpeg)
{
    pxw_io *usual = pxw_io_create();
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.channels = jpeg->view.channels;
    pxw_status status = !usual ? PXW_ERROR_MEMORY
                               : pxw_open_memory(usual, jpeg->file.bytes, jpeg->file.size, &params,
                                                 &(pxw_image){0});
    if (status == PXW_OK)
        status = read_through_host(usual, &jpeg->view, pxw_read_pixels, &io->cuda);
    if (status != PXW_OK && io->queued.status == PXW_OK)
        io->queued.status =
            FAIL(&io->queued.fault, status, "%s", usual ? pxw_io_error(usual) : "out of memory");
    pxw_io_destroy(usual);
}

static void finish(pxw_io *io, queued_jpeg *jpeg)
{
    if (jpeg->picture && !nvjpeg_succeeded(io, cuda_decode_end(&io->cuda, jpeg->picture)))
        decode_again(io, jpeg);
    free(jpeg->file.bytes);
    *jpeg = (queued_jpeg){0};
}

/* Empties the place of the oldest, and gives it. Those that are done go too, since their memory
 * serves the next file better than fresh pages would. */
static queued_jpeg *make_place(pxw_io *io)
{
    queued_jpeg *ring = io->queued.ring, *oldest = &ring[io->queued.next++ % MOST_QUEUED];
    for (queued_jpeg *jpeg = ring; jpeg < ring + MOST_QUEUED; jpeg++)
        if (jpeg == oldest || (jpeg->picture && cuda_decode_is_done(jpeg->picture)))
            finish(io, jpeg);
    return oldest;
}

static void finish_all(pxw_io *io)
{
    for (int i = 0; io->cuda.codec && i < MOST_QUEUED; i++)
        make_place(io);
}

pxw_status pxw_wait_for_pixels(pxw_io *io)
{
    if (!io)
        return PXW_ERROR_ARGUMENT;
    finish_all(io);
    pxw_status status = io->queued.status;
    io->queued.status = PXW_OK;
    if (status != PXW_OK)
        io->fault = io->queued.fault;
    return status;
}

void pxw_io_set_cuda_codec(pxw_io *io, pxw_cuda_codec *codec, void *stream)
{
    if (!io)
        return;
    finish_all(io);
    io->cuda = (cuda_client){codec, stream, &io->fault};
}

/* Takes over the plain file. */
static bool queue_plain(pxw_io *io, const plain_jpeg *plain, const pxw_image *view)
{
    reader *reader = &io->reader;
    queued_jpeg *jpeg = make_place(io);
    *jpeg = (queued_jpeg){plain->file, .view = view_as_stored(view, reader->orientation)};
    jpeg->view.padding = PXW_PADDING_NONE;
    if (!nvjpeg_succeeded(io, cuda_decode_begin(&io->cuda, jpeg->file, reader->stored.channels,
                                                &jpeg->view, &jpeg->picture)))
        return false;
    input_seek(&reader->input, plain->end);
    reader_finish(reader);
    return true;
}

pxw_status gpu_view_queue(pxw_io *io, const pxw_image *view, host_reading *read_on_host)
{
    plain_jpeg plain = {0};
    if (suits_nvjpeg(io, io->reader.format, view) && !io->reader.is_draft &&
        !io->reader.to_convert.transfer)
        TRY(jpeg_read_plain(&io->reader, &plain));
    if (plain.file.size > 0 && queue_plain(io, &plain, view))
        return PXW_OK;
    return read_through_host(io, view, read_on_host, &io->cuda);
}

pxw_status gpu_view_fetch(pxw_io *io, pxw_image *view, writer *writer)
{
    /* What alpha and floats lose in a JPEG is found on the host, and nvJPEG takes no tables and
     * converts no colours. */
    if (!writer->repeats_coding && !writer->conversion &&
        suits_nvjpeg(io, writer->params.format, view) && !has_alpha(view->channels) &&
        !type_is_float(view->type) &&
        nvjpeg_succeeded(io, cuda_encode(&io->cuda, view, writer->params.quality, &writer->coded)))
        return PXW_OK;
    TRY(allocate_like(io, view, &writer->downloaded));
    TRY(cuda_transfer(&io->cuda, view, &writer->downloaded));
    *view = writer->downloaded;
    return PXW_OK;
}
