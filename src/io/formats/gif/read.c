/* Reads a GIF's frames onto its canvas, through giflib, which notices a file that is cut. */
#include "io/formats/gif/canvas.h"
#include "io/frames.h"
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#define PROFILE_APPLICATION "ICCRGBG1012"
#define LOOP_APPLICATION "NETSCAPE2.0"
/* In hundredths of a second. Browsers show a frame that asks for less for the usual time. */
#define SHORTEST_DELAY 2
#define USUAL_DELAY 10

static const GraphicsControlBlock no_control = {.TransparentColor = NO_TRANSPARENT_COLOR};

typedef struct gif_state {
    GifFileType *gif;
    bool ended;                   /* A read came short. */
    GraphicsControlBlock control; /* For the frame that comes next. */
    int32_t plays;
    bool has_more;
    gif_frame frame;
    gif_canvas canvas;
} gif_state;

static int read_bytes(GifFileType *gif, GifByteType *bytes, int size)
{
    reader *reader = gif->UserData;
    int got = (int)input_read(&reader->input, bytes, (size_t)size);
    ((gif_state *)reader->state)->ended |= got < size;
    return got;
}

static pxw_status refuse(reader *reader, int error)
{
    if (((gif_state *)reader->state)->ended)
        return input_ended(&reader->input, reader->fault);
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM)
        return OUT_OF_MEMORY(reader->fault);
    return DAMAGED(reader, "damaged GIF: %s",
                   GifErrorString(error) ? GifErrorString(error) : "its data is not valid");
}

static pxw_status check(reader *reader, int result)
{
    return result == GIF_OK ? PXW_OK : refuse(reader, ((gif_state *)reader->state)->gif->Error);
}

/* A block starts with its size. */
static pxw_status add_to_profile(reader *reader, const GifByteType *block)
{
    blob *profile = &reader->metadata.profile;
    if (profile->size + block[0] > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    uint8_t *grown = realloc(profile->bytes, profile->size + block[0]);
    if (!grown)
        return OUT_OF_MEMORY(reader->fault);
    memcpy(grown + profile->size, block + 1, block[0]);
    *profile = (blob){grown, profile->size + block[0]};
    return PXW_OK;
}

static bool names_application(const GifByteType *block, const char *name)
{
    return block[0] == strlen(name) && memcmp(block + 1, name, block[0]) == 0;
}

static pxw_status read_extension(reader *reader, gif_state *state, bool in_header)
{
    int kind;
    GifByteType *block;
    GraphicsControlBlock control;
    TRY(check(reader, DGifGetExtension(state->gif, &kind, &block)));
    if (block && kind == GRAPHICS_EXT_FUNC_CODE &&
        DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK)
        state->control = control;
    bool is_application = block && in_header && kind == APPLICATION_EXT_FUNC_CODE;
    bool is_profile = is_application && !reader->metadata.profile.size &&
                      names_application(block, PROFILE_APPLICATION);
    bool is_loop = is_application && names_application(block, LOOP_APPLICATION);
    while (block) {
        TRY(check(reader, DGifGetExtensionNext(state->gif, &block)));
        if (block && is_profile)
            TRY(add_to_profile(reader, block));
        /* It counts the repeats, or is 0 for ever. */
        if (block && is_loop && block[0] == 3 && block[1] == 1) {
            int32_t repeats = (int32_t)little_endian(block + 2, 2);
            state->plays = repeats ? repeats + 1 : 0;
        }
    }
    return PXW_OK;
}

static pxw_status find_first_frame(reader *reader, gif_state *state)
{
    for (;;) {
        GifRecordType record;
        TRY(check(reader, DGifGetRecordType(state->gif, &record)));
        if (record == IMAGE_DESC_RECORD_TYPE)
            return PXW_OK;
        if (record != EXTENSION_RECORD_TYPE)
            return DAMAGED(reader, "damaged GIF: it has no frame");
        TRY(read_extension(reader, state, true));
        if (reader->input.position > MAX_METADATA)
            return reader_refuse_header(reader, MAX_METADATA);
    }
}

static pxw_status read_frame_header(reader *reader)
{
    gif_state *state = reader->state;
    GifFileType *gif = state->gif;
    gif->UserData = reader;
    TRY(check(reader, DGifGetImageHeader(gif)));
    const GifImageDesc *image = &gif->Image;
    const ColorMapObject *palette = image->ColorMap ? image->ColorMap : gif->SColorMap;
    if (!palette || image->Width < 1 || image->Height < 1)
        return DAMAGED(reader, "damaged GIF: its frame has no %s", palette ? "pixels" : "palette");
    if ((int64_t)image->Width * image->Height > reader->params.max_pixels)
        return reader_set_size(reader, image->Width, image->Height);
    free(state->frame.indices);
    gif_frame *frame = &state->frame;
    *frame = (gif_frame){.area = {image->Left, image->Top, image->Width, image->Height},
                         .transparent = state->control.TransparentColor,
                         .disposal = state->control.DisposalMode};
    /* An index past the palette is black, as in browsers. */
    for (int i = 0; i < 256; i++) {
        if (i < palette->ColorCount)
            memcpy(frame->colours[i], &palette->Colors[i], 3);
        frame->colours[i][3] = i == frame->transparent ? 0 : UINT8_MAX;
    }
    int delay = state->control.DelayTime;
    reader->time.duration = (delay < SHORTEST_DELAY ? USUAL_DELAY : delay) / 100.0;
    state->control = no_control;
    return PXW_OK;
}

static pxw_status read_header(reader *reader)
{
    gif_state *state = reader->state;
    int error = 0;
    state->control = no_control;
    state->plays = 1;
    errno = 0;
    GifFileType *gif = state->gif = DGifOpen(reader, read_bytes, &error);
    if (!gif)
        return refuse(reader, errno == ENOMEM ? D_GIF_ERR_NOT_ENOUGH_MEM : error);
    TRY(find_first_frame(reader, state));
    TRY(read_frame_header(reader));
    bool opaque = state->frame.transparent == NO_TRANSPARENT_COLOR;
    reader->stored.channels = opaque ? 3 : 4;
    reader->stored.type = PXW_U8;
    const ColorMapObject *global = gif->SColorMap;
    if (opaque && global && gif->SBackGroundColor < global->ColorCount)
        memcpy(state->canvas.background, &global->Colors[gif->SBackGroundColor], 3);
    /* Some programs write a canvas that is smaller than its frame. */
    gif_area area = state->frame.area;
    int right = area.left + area.width, bottom = area.top + area.height;
    return reader_set_size(reader, right > gif->SWidth ? right : gif->SWidth,
                           bottom > gif->SHeight ? bottom : gif->SHeight);
}

static pxw_status read_indices(reader *reader, gif_state *state)
{
    static const struct pass {
        int first, step;
    } plain[] = {{0, 1}, {0}}, interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0}};
    const GifImageDesc *frame = &state->gif->Image;
    uint8_t *indices = state->frame.indices = calloc((size_t)frame->Width, (size_t)frame->Height);
    if (!indices)
        return OUT_OF_MEMORY(reader->fault);
    for (const struct pass *pass = frame->Interlace ? interlaced : plain; pass->step; pass++)
        for (ptrdiff_t y = pass->first; y < frame->Height; y += pass->step)
            TRY(check(reader, DGifGetLine(state->gif, indices + y * frame->Width, frame->Width)));
    return PXW_OK;
}

static pxw_status skip_frame(reader *reader, GifFileType *gif)
{
    GifByteType *block;
    TRY(check(reader, DGifGetImageHeader(gif)));
    do
        TRY(check(reader, DGifGetCodeNext(gif, &block)));
    while (block);
    return PXW_OK;
}

/* Stops where a frame starts, or after the end. */
static pxw_status find_next_frame(reader *reader, gif_state *state)
{
    for (state->has_more = false;;) {
        int64_t position = reader->input.position;
        GifRecordType record;
        if (DGifGetRecordType(state->gif, &record) != GIF_OK) {
            TRY(reader->input.error ? input_ended(&reader->input, reader->fault) : PXW_OK);
            reader_warn_of_end_marker(reader);
            input_seek(&reader->input, position);
            return PXW_OK;
        }
        state->has_more = record == IMAGE_DESC_RECORD_TYPE;
        if (record != EXTENSION_RECORD_TYPE)
            return PXW_OK;
        TRY(read_extension(reader, state, false));
    }
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    gif_state *state = reader->state;
    TRY(read_indices(reader, state));
    TRY(reader->frames ? gif_compose(&state->canvas, &state->frame, sink)
                       : gif_paint_alone(&state->canvas, &state->frame, sink));
    TRY(find_next_frame(reader, state));
    while (state->has_more && !reader->frames) {
        reader_warn_of_animation(reader);
        TRY(skip_frame(reader, state->gif));
        TRY(find_next_frame(reader, state));
    }
    return PXW_OK;
}

static void describe(reader *reader, pxw_clip *clip)
{
    clip->plays = ((gif_state *)reader->state)->plays;
}

static pxw_sequel look_ahead(FILE *stream, const void *state)
{
    (void)stream;
    return ((const gif_state *)state)->has_more ? PXW_SEQUEL_FRAME : PXW_SEQUEL_END;
}

static void close_gif(reader *reader)
{
    gif_state *state = reader->state;
    if (state->gif)
        DGifCloseFile(state->gif, NULL);
    free(state->frame.indices);
    gif_canvas_free(&state->canvas);
}

static const framing gif_framing = {
    .describe = describe, .look_ahead = look_ahead, .read_later_header = read_frame_header};

const decoder gif_decoder = {.state_size = sizeof(gif_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .framing = &gif_framing,
                             .close = close_gif};
