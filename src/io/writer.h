/* What a format's encoder provides, and what it works with. */
#ifndef PIXWEFT_IO_WRITER_H
#define PIXWEFT_IO_WRITER_H

#include "io/metadata.h"
#include "io/row_source.h"
#include "io/warnings.h"
#include <pixweft/frames.h>

/* What lasts from frame to frame where they become one file. */
typedef struct joined_file {
    pxw_clip clip;
    off_t origin;        /* In the stream. */
    pxw_frame_time time; /* Of the frame that is being written. */
    size_t link;         /* Where the frame before has what this one completes. */
    double last_start;   /* WebP's. */
    unsigned flags;
    bool big_endian, big; /* TIFF's. */
} joined_file;

typedef struct writer {
    fault *fault;
    warnings *warnings;
    pxw_save_params params;
    pxw_metadata metadata;               /* What to carry, in place of what `params` says. */
    blob own_exif, own_xmp, own_profile; /* They hold that metadata's. */
    bool same_grid;                      /* Every pixel lies where it did in the input. */
    bool same_layout;                    /* So does every sample, with the same type. */
    bool continues;                      /* Earlier frames are in the stream. */
    joined_file *joined;                 /* NULL unless frames become one file. */

    bool replaces_input;
    const origin *model; /* That input, if the output has its format. Else NULL. */
    bool repeats_coding; /* No quality was asked for, so the model's holds. */
    const char *loss;    /* Something of the input that the output lacks. */

    /* What the output's values mean, and what makes them so; that is NULL if they are already. */
    pxw_colour colour;
    pxw_alpha alpha;
    conversion *conversion;

    row_source source;
    /* For an image on a GPU, one of these: the plain JPEG that was made there, or its pixels. */
    blob coded;
    pxw_image downloaded;
    FILE *stream;
    int error; /* The errno of the first write that failed; later ones do nothing. */
} writer;

#define HOLDS(type) (1U << (type))

/* What a format can say of its values, or else what they are taken for. */
typedef enum colour_support {
    HOLDS_SRGB,
    HOLDS_PROFILE,
    HOLDS_PROFILE_OR_HDR,
    HOLDS_SRGB_LIGHT, /* Linear light with sRGB's primaries, */
    HOLDS_ANY_LIGHT,  /* or with any. */
    HOLDS_NUMBERS
} colour_support;

typedef struct encoder {
    unsigned types;      /* A HOLDS() for each. */
    int32_t channels[4]; /* What an image of 1 to 4 channels is written with. */
    int32_t max_side;    /* 0 for any. */
    bool one_frame_size; /* Only the first frame of a stream says its size. */
    bool one_canvas;     /* The same where frames are joined. */
    colour_support colours;
    bool premultiplied;   /* Readers take its colours as multiplied by alpha. */
    bool holds_any_alpha; /* It keeps each kind as it is. */
    bool holds_exif_and_xmp, holds_iptc, holds_comment;
    /* Optional: changes the type and channels that the above give, where parameters decide them. */
    void (*fit)(const pxw_save_params *params, pxw_image *stored);
    pxw_status (*write)(writer *writer);
} encoder;

void writer_put(writer *writer, const void *bytes, size_t size);
void writer_print(writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes each line of the metadata's comment behind a #. */
void writer_put_comment(writer *writer);

/* Tells of metadata that was to be carried, and cannot be. `what` must outlive the file. */
void writer_drop(writer *writer, const char *what);

/* Fails if any write has. */
pxw_status writer_check(writer *writer);

typedef enum row_order {
    AS_IN_MEMORY,
    BIG_ENDIAN_SAMPLES,
    BOTTOM_UP
} row_order;

/* Writes all rows as they are. */
pxw_status writer_put_rows(writer *writer, row_source *source, row_order order);

#endif
