/* libpixweft-io: image files to and from views in host or pinned memory, or with a pxw_cuda_codec
 * on a GPU. docs/formats.md says what each format holds, and the limits. Batches and YUV views are
 * refused.
 *
 * The rules of <pixweft/pixweft.h> on failure and parameters hold here too, with the message on
 * the pxw_io. Messages do not repeat the path. The bytes written depend on the pixels and the
 * parameters alone, never on the layout or the number of threads. */
#ifndef PIXWEFT_IO_H
#define PIXWEFT_IO_H

#include <pixweft/colour.h>
#include <pixweft/geometry.h>
#include <stdio.h>

/* Holds one open input, one unfinished output, and the last error and warnings. Handles are
 * independent of each other; one thread at a time may use each. */
typedef struct pxw_io pxw_io;

typedef enum pxw_format {
    PXW_FORMAT_AUTO = 0,
    PXW_FORMAT_PNG = 1,
    PXW_FORMAT_JPEG = 2,
    PXW_FORMAT_NPY = 3,
    PXW_FORMAT_PBM = 4, /* Read only. */
    PXW_FORMAT_PGM = 5,
    PXW_FORMAT_PPM = 6,
    PXW_FORMAT_PNM = 7, /* For writing: PGM or PPM, as the channels ask. */
    PXW_FORMAT_PAM = 8,
    PXW_FORMAT_PFM = 9,
    PXW_FORMAT_EXR = 10,
    PXW_FORMAT_BMP = 11,
    PXW_FORMAT_TGA = 12,
    PXW_FORMAT_HDR = 13,
    /* These are read only if pxw_load_params.formats allows them. */
    PXW_FORMAT_TIFF = 14,
    PXW_FORMAT_WEBP = 15,
    PXW_FORMAT_GIF = 16,  /* Not written. */
    PXW_FORMAT_AVIF = 17, /* Not written. */
    PXW_FORMAT_HEIC = 18, /* Not written. */
    PXW_FORMAT_Y4M = 19
} pxw_format;

/* Sets of formats. The default one, PNG to HDR, never grows; "all" includes those of later
 * versions. */
#define PXW_FORMAT_BIT(format) ((uint64_t)1 << (format))
#define PXW_FORMATS_DEFAULT (PXW_FORMAT_BIT(PXW_FORMAT_HDR + 1) - PXW_FORMAT_BIT(PXW_FORMAT_PNG))
#define PXW_FORMATS_ALL UINT64_MAX

/* The order of a NumPy array's axes. */
typedef enum pxw_axes {
    PXW_AXES_AUTO = 0, /* Reading: told from the shape, or refused if unclear. Writing: HWC. */
    PXW_AXES_HWC = 1,
    PXW_AXES_CHW = 2
} pxw_axes;

/* Such as "jpeg"; NULL for PXW_FORMAT_AUTO and any other number that is no format. */
PXW_API const char *pxw_format_name(pxw_format format);

/* The format of an extension without its dot, in any letter case; else PXW_FORMAT_AUTO. */
PXW_API pxw_format pxw_format_from_name(const char *name);

/* Both are false in a build without the format's library. */
PXW_API bool pxw_format_readable(pxw_format format);
PXW_API bool pxw_format_writable(pxw_format format);

/* The longest side that is written, in pixels; 0 if the format sets no limit or is not written. */
PXW_API int32_t pxw_format_max_side(pxw_format format);

/* Returns NULL if memory runs out. */
PXW_API pxw_io *pxw_io_create(void);

/* Closes the input and discards an unfinished output. NULL is allowed. */
PXW_API void pxw_io_destroy(pxw_io *io);

/* Sets the callback for reading pixels and for saving; NULL for none. A cancelled pxw_save() leaves
 * no file, and an older one as it was. A stream keeps what has been written to it. */
PXW_API void pxw_io_set_progress(pxw_io *io, pxw_progress *callback, void *user);

/* nvJPEG on one GPU. Any number of handles may share one from their threads, and should: it is slow
 * to start, and decodes the files of calls that overlap together. Its pixels and bytes may differ
 * slightly from the usual codec's, and between cards. docs/batch.md has the figures. */
typedef struct pxw_cuda_codec pxw_cuda_codec;

/* Loads nvJPEG and starts that card. Fails with PXW_ERROR_NO_GPU, or PXW_ERROR_UNSUPPORTED if this
 * build or machine lacks nvJPEG; `*codec` is then NULL. `io` only receives the message. */
PXW_API pxw_status pxw_cuda_codec_create(pxw_io *io, int gpu, pxw_cuda_codec **codec);

/* Makes one that needs no nvJPEG: the usual codecs do all, with their bits, and it only copies. */
PXW_API pxw_status pxw_cuda_codec_create_exact(pxw_io *io, int gpu, pxw_cuda_codec **codec);

/* Destroy its handles first, or give them another. NULL is allowed. */
PXW_API void pxw_cuda_codec_destroy(pxw_cuda_codec *codec);

/* For views that no queued work uses. It spares each call a turn at CUDA's lock. */
#define PXW_NO_STREAM ((void *)-1) // NOLINT(performance-no-int-to-ptr)

/* Lets the calls that read pixels or save take PXW_CUDA views on the codec's GPU; NULL ends that.
 * Baseline JPEG goes through nvJPEG, and all else through the usual codec and a copy. A call waits
 * for the cudaStream_t `stream` before it touches a view. */
PXW_API void pxw_io_set_cuda_codec(pxw_io *io, pxw_cuda_codec *codec, void *stream);

/* Why the last failed call on this handle failed; valid until the next call on it. */
PXW_API const char *pxw_io_error(const pxw_io *io);

/* The warnings since the last call that opened, loaded or saved began, counted from 0; NULL past
 * the last. They tell of flaws that were passed over, and of values that had to change. */
PXW_API const char *pxw_io_warning(const pxw_io *io, size_t index);

/* All that a file says about its pixels, to be carried to an output. */
typedef struct pxw_metadata pxw_metadata;

typedef struct pxw_load_params {
    size_t size;
    int64_t max_pixels; /* Larger files fail with PXW_ERROR_LIMIT. Default 500,000,000. */
    /* 1 to 4 converts: gray is repeated, RGB becomes its luminance, a new alpha is full scale and
     * an unwanted one is dropped. Default 0: as stored. */
    int32_t channels;
    pxw_layout layout;     /* Of the image that pxw_load() allocates. */
    pxw_axes input_axes;   /* Of three-dimensional .npy arrays. */
    pxw_matrix yuv_matrix; /* Of Y4M. Default: BT.709 above 576 rows, else BT.601. */
    bool no_orient;        /* Ignore the EXIF orientation. */
    bool srgb;             /* Convert a picture, but not numbers, to sRGB. */
    /* Overrules what the file says, as for a video's frames. Its profile must last as long as the
     * input's metadata. Default: zeroed, which leaves it to the file. */
    pxw_colour colour;
    /* Unless both are 0, as by default, the input is opened as after pxw_draft_input(). */
    int32_t draft_width, draft_height;
    /* A PXW_FORMAT_BIT() for each that may be read, as pxw_input_format() would name it. Any other
     * fails with PXW_ERROR_UNSUPPORTED before its decoder sees a byte. Default 0, which stands for
     * PXW_FORMATS_DEFAULT. */
    uint64_t formats;
} pxw_load_params;

PXW_API void pxw_load_params_init(pxw_load_params *params, size_t size);

/* Reads a file, whose content decides its format, into a new PXW_HOST image. Free that with
 * pxw_image_free() and any context; it outlives the handle. On failure `*image` is zeroed. */
PXW_API pxw_status pxw_load(pxw_io *io, const char *path, const pxw_load_params *params,
                            pxw_image *image);

/* These read a header alone, in place of any input that was open. `shape` receives the width,
 * height, channels, type and kind of alpha, and no pixels: it is ready for pxw_preferred_layout()
 * and pxw_image_allocate(). A stream or memory stays the caller's, and must last until the pixels
 * have been read. A stream may be a pipe, and is read from where it stands. After a Netpbm, PFM,
 * PNG, JPEG, .npy or Y4M image it stands at that image's end; with any other format, the rest of
 * the stream counts as part of the file. <pixweft/frames.h> reads the frames after the first. */
PXW_API pxw_status pxw_open(pxw_io *io, const char *path, const pxw_load_params *params,
                            pxw_image *shape);
PXW_API pxw_status pxw_open_stream(pxw_io *io, FILE *stream, const pxw_load_params *params,
                                   pxw_image *shape);
PXW_API pxw_status pxw_open_memory(pxw_io *io, const void *data, size_t size,
                                   const pxw_load_params *params, pxw_image *shape);

/* Lets the open input be decoded smaller, and so faster, for a picture that will be resized to this
 * width and height; one of them may be 0. A JPEG becomes the smallest of a half, a quarter and an
 * eighth, rounded up, that leaves twice that size. Other formats stay. `shape` is set anew. */
PXW_API pxw_status pxw_draft_input(pxw_io *io, int32_t width, int32_t height, pxw_image *shape);

/* Says that only this box of the open input is needed, as pxw_source_boxes() finds. The rest of the
 * view that is read may then hold anything. A baseline JPEG is decoded faster so, with the same
 * pixels in the box, and a flaw is still an error wherever it lies. Call it after any draft. */
PXW_API pxw_status pxw_narrow_input(pxw_io *io, const pxw_box *needed);

/* Decodes the open input into a view of its shape's width, height and channels, in any layout and
 * type, and closes it. After a failure the view may hold part of the picture. */
PXW_API pxw_status pxw_read_pixels(pxw_io *io, const pxw_image *destination);

/* The same, but it may return before a pxw_cuda_codec has written the pixels, so that a thread can
 * keep several files in flight. Flaws of the file are still told here. The view's memory must last
 * until pxw_wait_for_pixels(), which fails only if the GPU or memory has, or if a view
 * was not on that GPU. */
PXW_API pxw_status pxw_queue_pixels(pxw_io *io, const pxw_image *destination);
PXW_API pxw_status pxw_wait_for_pixels(pxw_io *io);

/* The format of the input that was opened last. */
PXW_API pxw_format pxw_input_format(const pxw_io *io);

/* Its ICC profile, or NULL and a size of 0; valid until the handle opens or loads another. */
PXW_API const void *pxw_input_profile(const pxw_io *io, size_t *size);

/* What the values that it gives mean; valid until the handle opens or loads another. */
PXW_API const pxw_colour *pxw_input_colour(const pxw_io *io);

/* The input's, for pxw_save_params on any handle; valid until this one opens or loads another. */
PXW_API const pxw_metadata *pxw_input_metadata(const pxw_io *io);

PXW_API bool pxw_input_has_exif_or_xmp(const pxw_io *io);

/* The order of its axes if it is a .npy array with one for channels; else PXW_AXES_AUTO. */
PXW_API pxw_axes pxw_input_axes(const pxw_io *io);

/* What it holds beyond what was read, such as "later frames" or "data after its end"; NULL if
 * nothing. Ask after reading the pixels. */
PXW_API const char *pxw_input_unread(const pxw_io *io);

/* Whether a file is empty, or the start of an image whose end is missing, as after a power cut.
 * Only TGA and HDR, and files with an odd ending, are decoded for that. It closes the open input.
 * If the file is no image, the answer is false and pxw_io_error() says what it is. */
PXW_API bool pxw_file_is_cut(pxw_io *io, const char *path);

/* A quality that is the replaced file's, and else PXW_QUALITY_USUAL. */
#define PXW_QUALITY_AUTO (-1)
#define PXW_QUALITY_USUAL 90

/* An output replaces its input if it takes the place of the very file that `metadata` was read
 * from. It is then `durable`, and changes only what was asked for: it keeps all the metadata, a
 * JPEG's tables, a lossy WebP's size and an array's axes. It gets a `backup`, and a warning that
 * says why, unless all that the file held is known to have been carried. */
typedef struct pxw_save_params {
    size_t size;
    /* What the image's values mean. The output says the same, or gets values that are converted to
     * what it can say, as docs/colour.md has it. Default: `profile` if that fits the channels, or
     * else as `metadata` says, which then also has the kind of alpha for a view that is straight.
     * With none of those the values are numbers. */
    const pxw_colour *colour;
    /* An ICC profile, as a short form of `colour`. */
    const void *profile;
    size_t profile_size;
    pxw_format format; /* Default: the path's extension. Streams and memory need one. */
    pxw_axes axes;     /* Of .npy. */
    pxw_type type;     /* Stands in for the image's, after any conversion of its colours. */
    int32_t quality;   /* Of JPEG and lossy WebP, 1 to 100. Default PXW_QUALITY_AUTO. */
    int32_t threads;   /* That compress, as in pxw_set_threads(). Default 1. */
    bool as_stored;    /* Colours and alpha are never converted, but are still described. */
    bool lossy;        /* WebP is written at `quality`. By default it is exactly lossless. */

    /* These apply to pxw_save(), and to a stream from pxw_begin_file() on the same handle. */
    bool durable;        /* The file reaches the disk before it takes its name. */
    bool backup;         /* A file that is replaced stays as NAME.~1~, or the next free number. */
    bool no_backup;      /* An input that is replaced gets none unasked, whatever is lost. */
    bool strip_metadata; /* It loses what keep_exif_and_xmp would carry, and needs no backup for it.
                          */

    /* Other outputs too get the EXIF, XMP, IPTC, comments and other tags of `metadata`, which may
     * tell where a picture was taken. Previews are erased, and so are claims that no longer hold.
     * PNG, JPEG, TIFF and WebP take EXIF and XMP, JPEG up to 64 KiB of each, and the first three
     * take IPTC. Comments also go to Netpbm, OpenEXR, TGA and HDR. A format's own tags stay in that
     * format. */
    bool keep_exif_and_xmp;
    /* The colour space of `metadata` no longer holds, as after a curve, so values are numbers. */
    bool drop_colour_space;
    /* Its georeferencing no longer holds, as after a flip. Another size implies that. */
    bool drop_georeferencing;
    /* What says how the values look is carried from here, as far as the format can hold it: colour
     * space and resolution. Default: none. */
    const pxw_metadata *metadata;

    /* Y4M repeats the header of a Y4M input's `metadata`, or else is 4:2:0 of limited range. */
    pxw_matrix yuv_matrix; /* As in pxw_load_params. */
    double fps;            /* Where no header is repeated; 0.001 to 1,000,000. Default 30. */

    /* The shape of a pixel, for Y4M and for formats that have a resolution. It takes the place of
     * what `metadata` says. By default both are 0, which leaves that. */
    int32_t pixel_width, pixel_height;
} pxw_save_params;

PXW_API void pxw_save_params_init(pxw_save_params *params, size_t size);

/* Writes one image, by way of pxw_begin_file(). A type that the format cannot hold is converted,
 * and an alpha that it cannot hold is laid on white, with a warning if something is lost. */
PXW_API pxw_status pxw_save(pxw_io *io, const char *path, const pxw_image *image,
                            const pxw_save_params *params);

/* Whether saving an image of this shape and kind of alpha, in the `format` that `params` must name,
 * would convert its colours or its alpha. If so, a narrower type is best left to `params`. */
PXW_API bool pxw_save_converts(const pxw_image *shape, const pxw_save_params *params);

/* Gives a picture's values in sRGB, as a format with no colour space would get them, on the
 * caller's thread. The views have one size and number of channels, and each its own layout, type
 * and kind of alpha. They may be the same view, but must not overlap otherwise. */
PXW_API pxw_status pxw_convert_to_srgb(pxw_io *io, const pxw_image *image, const pxw_colour *colour,
                                       const pxw_image *destination);

/* Writes where the stream stands, and flushes it. */
PXW_API pxw_status pxw_save_stream(pxw_io *io, FILE *stream, const pxw_image *image,
                                   const pxw_save_params *params);

/* Release `*data` with free(). On failure it is NULL. */
PXW_API pxw_status pxw_save_memory(pxw_io *io, void **data, size_t *size, const pxw_image *image,
                                   const pxw_save_params *params);

/* Starts a file that appears whole or not at all. `*stream`, which stays the handle's, leads to a
 * temporary file beside `path`. Symbolic links are followed, a file that is replaced keeps its
 * permissions and extended attributes, and a FIFO or a device is written directly. */
PXW_API pxw_status pxw_begin_file(pxw_io *io, const char *path, FILE **stream);

/* Makes that file `durable`, and gives it a `backup` if asked, as pxw_save_params would. This is
 * for a writer other than pxw_save_stream(), or one that learns late what would be lost. */
PXW_API void pxw_protect_file(pxw_io *io, bool backup);

/* Closes that stream, and puts the file in its place if `keep` is set and every write succeeded. */
PXW_API pxw_status pxw_end_file(pxw_io *io, bool keep);

/* Where the file that the last output replaced is kept, or NULL; valid until the next. */
PXW_API const char *pxw_backup_path(const pxw_io *io);

/* For a program that is about to die of a signal: removes the handle's temporary file, and makes
 * every later attempt at a file fail. Any thread may call it at any time, but no signal handler;
 * use sigwait(). */
PXW_API void pxw_abandon_files(pxw_io *io);

#endif
