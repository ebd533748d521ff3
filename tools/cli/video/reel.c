#include "tools/cli/video/reel.h"

#include <sys/stat.h>

struct reel {
    footage footage;
    decoder decoder;
    pxw_io *io;
    pxw_frame_reader *frames;
    size_t taken;
    bool ended;
};

const container *reel_container(const char *path)
{
    struct stat file;
    pxw_io *io = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? pxw_io_create() : NULL;
    const container *found =
        io && pxw_open(io, path, NULL, &(pxw_image){0}) != PXW_OK ? container_refused(io) : NULL;
    pxw_io_destroy(io);
    return found;
}

static bool start(reel *reel, const char *path, const pxw_load_params *params)
{
    const container *container = reel_container(path);
    reel->footage = footage_of_stills(1);
    reel->io = pxw_io_create();
    if (!reel->io || !container)
        return report_error(path, "%s", reel->io ? "it is no video any more" : "out of memory");
    return footage_open(&reel->footage, path, container, params->yuv_matrix) &&
           footage_fits(&reel->footage, path, params->max_pixels) &&
           decoder_start(&reel->decoder, &reel->footage,
                         (decoding){path, !params->no_orient, false, 1});
}

static bool read_frame(reel *reel, pxw_context *context, const char *path, pxw_load_params params,
                       pxw_image *image)
{
    pxw_image shape;
    params.yuv_matrix = reel->footage.matrix;
    pxw_status status = reel->frames
                            ? pxw_open_frame(reel->io, reel->frames, &shape)
                            : pxw_open_stream(reel->io, reel->decoder.frames, &params, &shape);
    if (status == PXW_OK && !reel->frames)
        status = pxw_frame_reader_create(reel->io, &reel->frames);
    if (status == PXW_OK) {
        pxw_image_free(context, image);
        *image = shape;
        if (pxw_image_allocate(context, image, PXW_INTERLEAVED) != PXW_OK)
            return report_error(path, "%s", pxw_error(context));
        status = pxw_read_pixels(reel->io, image);
    }
    /* ffmpeg may have the reason. */
    if (status != PXW_OK)
        return decoder_end(&reel->decoder, NULL) &&
               report_io(path, reel->io, status, report_warning_once);
    reel->taken++;
    return decoder_time(&reel->decoder, &(double){0});
}

bool reel_turn_to(reel **reel, pxw_context *context, const char *path,
                  const pxw_load_params *params, size_t index, pxw_image *image)
{
    if (*reel && index + 1 < (*reel)->taken) {
        reel_close(*reel);
        *reel = NULL;
    }
    bool read = true;
    if (!*reel) {
        *reel = calloc(1, sizeof **reel);
        if (!*reel)
            return report_error(path, "out of memory");
        read = start(*reel, path, params);
    }
    for (struct reel *own = *reel; read && !own->ended && own->taken <= index;) {
        own->ended = own->frames && pxw_frame_reader_sequel(own->frames) != PXW_SEQUEL_FRAME;
        read = own->ended ? decoder_end(&own->decoder, report_warning_once)
                          : read_frame(own, context, path, *params, image);
    }
    if (!read) {
        reel_close(*reel);
        *reel = NULL;
    }
    return read;
}

void reel_close(reel *reel)
{
    if (!reel)
        return;
    pxw_frame_reader_destroy(reel->frames);
    pxw_io_destroy(reel->io);
    (void)decoder_end(&reel->decoder, NULL);
    footage_close(&reel->footage);
    free(reel);
}
