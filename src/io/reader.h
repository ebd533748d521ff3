/* What a format's decoder provides, and what it works with. */
#ifndef PIXWEFT_IO_READER_H
#define PIXWEFT_IO_READER_H

#include "io/colour/profile.h"
#include "io/input.h"
#include "io/metadata.h"
#include "io/row_sink.h"
#include "io/warnings.h"
#include <pixweft/frames.h>

#define SNIFF_SIZE 18 /* Bytes that a format with no signature is told from. */
#define DATA_AFTER_END "data after its end"
#define MAX_TEXT_HEADER ((int64_t)1 << 20) /* Bytes, in .npy, Netpbm, PFM and HDR. */
#define MAX_METADATA ((int64_t)32 << 20)   /* Bytes, in the other formats. */

typedef struct reader {
    pxw_context *context;
    fault *fault;
    warnings *warnings;
    input input;
    pxw_load_params params;
    const struct decoder *decoder; /* NULL when nothing is open. */
    void *state;                   /* The decoder's, zeroed. */
    pxw_frame_reader *frames;      /* That lent the input for one frame; else NULL. */

    /* What a decoder finds in the header. */
    pxw_format format;
    pxw_image stored; /* A shape. */
    orientation orientation;
    pxw_frame_time time;
    pxw_metadata metadata; /* Outlives the rest. */
    const char *unread;    /* For pxw_input_unread(). */
    int64_t previews_size; /* Of those that follow the image, and count as padding. */
    bool lacks_end_marker;
    bool is_draft;
    pxw_box needed;        /* Of the upright picture, or zeroed if all is. */
    profile *inks;         /* Of CMYK, or NULL. */
    pxw_alpha view_alpha;  /* What the view that is being filled calls its alpha. */
    pxw_colour to_convert; /* That of the file, if its pixels become sRGB; else zeroed. */
} reader;

typedef struct decoder {
    size_t state_size;
    /* Starts at the signature, and fills in the reader's findings. */
    pxw_status (*read_header)(reader *reader);
    /* Leaves the input at the image's end. */
    pxw_status (*read_pixels)(reader *reader, row_sink *sink);
    /* Optional: makes `stored` smaller if it can, but no smaller than this. */
    pxw_status (*draft)(reader *reader, int64_t width, int64_t height);
    const struct framing *framing; /* NULL if only one frame is read. */
    /* Optional; also called after any of those has failed. */
    void (*close)(reader *reader);
    /* Optional: whether the file has its full length, for a format whose header does not show it.
     */
    bool (*is_whole)(reader *reader);
    /* For a format with no signature: whether a file's first SNIFF_SIZE bytes could be its own. */
    bool (*is_plausible)(const uint8_t *start);
    /* It takes nothing from a pipe past the image's end, so that a stream may hold several. */
    bool streams;
    bool header_finds_cut; /* Reading the header fails if the pixels are cut short. */
} decoder;

/* Records the stored size, or refuses it. Decoders call this before they allocate by it. */
pxw_status reader_set_size(reader *reader, int64_t width, int64_t height);

/* Looks at what follows the image, where the input must stand, and notes it as unread unless it is
 * zeros and white space. Returns its first other byte, or EOF. */
int reader_check_rest(reader *reader);

/* The same, in a format whose frames follow each other and start with that byte. */
void reader_note_later_frames(reader *reader, char first);

/* After the last pixel: checks the rest, and tells the metadata what went unread. */
void reader_finish(reader *reader);

/* For what is passed over in silence, though no output can carry it. */
static inline void reader_pass_over(reader *reader, const char *what)
{
    reader->metadata.origin.uncarried = what;
}

pxw_status reader_refuse_header(reader *reader, int64_t limit);

/* For one that is missing or damaged, after whole pixels. */
void reader_warn_of_end_marker(reader *reader);

/* These also note what goes unread. */
void reader_warn_of_animation(reader *reader);
void reader_warn_of_float64(reader *reader);

/* For CMYK: takes the metadata's profile for the inks, or warns that there is none. */
pxw_status reader_use_inks(reader *reader);

void reader_close(reader *reader);

#define DAMAGED(reader, ...) FAIL((reader)->fault, PXW_ERROR_DAMAGED, __VA_ARGS__)
#define UNSUPPORTED(reader, ...) FAIL((reader)->fault, PXW_ERROR_UNSUPPORTED, __VA_ARGS__)

#endif
