/* A map makes each pixel of its destination from the source's, in one pass:
 *
 *     read, with any resizing and cropping -> a list of operations on planes of them -> write
 *
 * The list belongs to no device. Steps append to it, the planner joins those of neighbouring steps,
 * and each back end turns it into loops of its own. Every operation ends in samples of a stored
 * type, so a joined list has the bits of its parts one after the other. */
#ifndef PIXWEFT_BASE_MAP_H
#define PIXWEFT_BASE_MAP_H

#include "base/geometry.h"
#include "base/view.h"
#include "pixel/alpha.h"
#include "pixel/scale.h"
#include "pixel/yuv.h"

enum {
    MAX_MAP_OPERATIONS = 8,
    PICK_FULL_SCALE = -1
};

/* Back ends switch on this with no default, so a new kind does not compile until both do it. */
typedef enum map_operation_kind {
    MAP_DECODE_YUV, /* It can only be the first, and is then done to the pixels that are read. */
    MAP_MAKE_GRAY,  /* Three colours become their luminance, and alpha stays. */
    MAP_PICK,       /* Channels are repeated, dropped or added. */
    MAP_SCALE,
    MAP_FILL, /* Sets the pixels that the read has placed nothing in. A list has one at most. */
    MAP_DIVIDE_BY_ALPHA,
    MAP_MULTIPLY_BY_ALPHA,
    MAP_ENCODE_YUV /* It can only be the last, of a list with no moves. */
} map_operation_kind;

typedef struct map_operation {
    map_operation_kind kind;
    pixel_format from, to;
    union {
        yuv_decoding decoding;
        int pick[4]; /* For each new channel, the old one or PICK_FULL_SCALE. */
        scale_stage scale;
        uint32_t fill[4];
        yuv_encoding encoding;
    };
} map_operation;

/* An empty one copies. */
typedef struct map_list {
    map_read read;
    int count;
    bool decodes;        /* The first operation makes pixels of YUV. */
    pixel_format format; /* Of its result so far. */
    map_operation operation[MAX_MAP_OPERATIONS];
} map_list;

/* Starts a list whose result is the pixels that the view stands for. */
void map_begin(map_list *list, const pxw_image *source);

/* Each of these appends what is needed, which may be nothing. */
void map_change_channels(map_list *list, int channels);
void map_scale(map_list *list, const scale_stage *scale);
void map_change_type(map_list *list, pxw_type type);
void map_divide_by_alpha(map_list *list);
void map_multiply_by_alpha(map_list *list);

/* Ends a list with what the destination stores. */
void map_end(map_list *list, const pxw_image *source, const pxw_image *destination);

/* Appends an operation even if it changes nothing, and leaves its rule to the caller. */
map_operation *map_append(map_list *list, map_operation_kind kind, pixel_format to);

/* Appends the list of the next step, unless the two cannot be one pass. */
bool map_join(map_list *list, const map_list *later);

/* Whether each sample is made from the one in its place alone. */
bool map_only_scales(const map_list *list);

/* Whether a channel comes through with its bits, and serves no other. */
bool map_keeps_channel(const map_list *list, int channel);

#endif
