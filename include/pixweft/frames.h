/* libpixweft-io: the frames of one file, one after another. Y4M, Netpbm, PFM, GIF, WebP and
 * TIFF have several; any other file is one frame. docs/formats.md has an example.
 *
 * One thread at a time may use a reader or a writer, but each frame may go through another pxw_io,
 * which receives the message if that call fails. */
#ifndef PIXWEFT_FRAMES_H
#define PIXWEFT_FRAMES_H

#include <pixweft/io.h>

/* Both are 0 if it is not known. */
typedef struct pxw_ratio {
    int64_t top, bottom;
} pxw_ratio;

/* What a file says about all its frames. */
typedef struct pxw_clip {
    pxw_ratio rate;       /* Frames a second, where the format has one rate. */
    pxw_ratio aspect;     /* The width of a pixel to its height. */
    size_t count;         /* Of frames; 0 if only reading them would tell. */
    int32_t plays;        /* How often it is shown; 0 for ever. */
    double last_duration; /* Of a WebP's last frame, in seconds; else 0. */
} pxw_clip;

/* In seconds. Both are 0 if the file does not say. */
typedef struct pxw_frame_time {
    double start, duration;
} pxw_frame_time;

typedef enum pxw_sequel {
    PXW_SEQUEL_END = 0,
    PXW_SEQUEL_FRAME = 1, /* Or a failure, which pxw_open_frame() will tell. */
    PXW_SEQUEL_OTHER = 2  /* Bytes that are no frame. */
} pxw_sequel;

typedef struct pxw_frame_reader pxw_frame_reader;

/* Takes over the input that `io` has just opened, with its parameters. The first frame stays open
 * there, for pxw_read_pixels(). On failure `*frames` is NULL. */
PXW_API pxw_status pxw_frame_reader_create(pxw_io *io, pxw_frame_reader **frames);

/* Also closes a frame that is open. A stream or memory stays the caller's. NULL is allowed. */
PXW_API void pxw_frame_reader_destroy(pxw_frame_reader *frames);

PXW_API const pxw_clip *pxw_frame_reader_clip(const pxw_frame_reader *frames);

/* What follows the frame whose pixels were read last. On a pipe it waits until that is known. */
PXW_API pxw_sequel pxw_frame_reader_sequel(pxw_frame_reader *frames);

/* As pxw_open(), for the next frame. The pixels of the one before must have been read. GIF and WebP
 * give their whole canvas, always with the first frame's shape; Netpbm frames and TIFF's pages may
 * differ. */
PXW_API pxw_status pxw_open_frame(pxw_io *io, pxw_frame_reader *frames, pxw_image *shape);

/* Of the frame that this handle opened last. */
PXW_API pxw_frame_time pxw_input_time(const pxw_io *io);

typedef struct pxw_frame_writer pxw_frame_writer;

/* The stream stays the caller's, and may be from pxw_begin_file(). On failure `*frames` is NULL. */
PXW_API pxw_status pxw_frame_writer_create(pxw_io *io, FILE *stream, pxw_frame_writer **frames);

/* Before the first frame: TIFF frames become the pages of one file, and WebP frames an animation of
 * one size that is shown `plays` times. The stream must be a file that can seek. With the clip's
 * `count`, pages become BigTIFF if they need to; without it they may run into TIFF's 4 GiB. A frame
 * lasts until the next one starts, and the last for its duration. */
PXW_API pxw_status pxw_frame_writer_join(pxw_io *io, pxw_frame_writer *frames,
                                         const pxw_clip *clip);

/* As pxw_save_stream(), for the next frame. Y4M's frames must have one size, and where it repeats
 * no input's header, a first frame with a duration gives the rate in place of `fps`. Images of
 * other formats just follow each other, without their times, unless they are joined. */
PXW_API pxw_status pxw_save_frame(pxw_io *io, pxw_frame_writer *frames, const pxw_image *image,
                                  pxw_frame_time time, const pxw_save_params *params);

/* NULL is allowed. */
PXW_API void pxw_frame_writer_destroy(pxw_frame_writer *frames);

#endif
