/* Reads a GIF's first frame onto its canvas, through giflib, which notices a file that is cut. */
#include "io/reader.h"
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#define PROFILE_APPLICATION "ICCRGBG1012"

typedef struct gif_state {
    GifFileType *gif;
    bool ended;      /* A read came short. */
    int transparent; /* An index, or NO_TRANSPARENT_COLOR. */
    uint8_t colours[256][4];
    uint8_t *indices; /* Of the frame. */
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

static pxw_status read_extension(reader *reader, gif_state *state, bool before_frame)
{
    int kind;
    GifByteType *block;
    GraphicsControlBlock control;
    TRY(check(reader, DGifGetExtension(state->gif, &kind, &block)));
    if (block && before_frame && kind == GRAPHICS_EXT_FUNC_CODE &&
        DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK)
        state->transparent = control.TransparentColor;
    bool is_profile = block && before_frame && kind == APPLICATION_EXT_FUNC_CODE &&
                      !reader->metadata.profile.size && block[0] == strlen(PROFILE_APPLICATION) &&
                      memcmp(block + 1, PROFILE_APPLICATION, block[0]) == 0;
    while (block) {
        TRY(check(reader, DGifGetExtensionNext(state->gif, &block)));
        if (block && is_profile)
            TRY(add_to_profile(reader, block));
    }
    return PXW_OK;
}

static pxw_status find_first_frame(reader *reader, gif_state *state)
{
    for (;;) {
        GifRecordType record;
        TRY(check(reader, DGifGetRecordType(state->gif, &record)));
        if (record == IMAGE_DESC_RECORD_TYPE)
            return check(reader, DGifGetImageHeader(state->gif));
        if (record != EXTENSION_RECORD_TYPE)
            return DAMAGED(reader, "damaged GIF: it has no frame");
        TRY(read_extension(reader, state, true));
        if (reader->input.position > MAX_METADATA)
            return reader_refuse_header(reader, MAX_METADATA);
    }
}

static pxw_status read_header(reader *reader)
{
    gif_state *state = reader->state;
    int error = 0;
    state->transparent = NO_TRANSPARENT_COLOR;
    errno = 0;
    GifFileType *gif = state->gif = DGifOpen(reader, read_bytes, &error);
    if (!gif)
        return refuse(reader, errno == ENOMEM ? D_GIF_ERR_NOT_ENOUGH_MEM : error);
    TRY(find_first_frame(reader, state));
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *palette = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    if (!palette || frame->Width < 1 || frame->Height < 1)
        return DAMAGED(reader, "damaged GIF: its frame has no %s", palette ? "pixels" : "palette");
    /* An index past the palette is black, as in browsers. */
    for (int i = 0; i < 256; i++) {
        if (i < palette->ColorCount)
            memcpy(state->colours[i], &palette->Colors[i], 3);
        state->colours[i][3] = i == state->transparent ? 0 : UINT8_MAX;
    }
    reader->stored.channels = state->transparent == NO_TRANSPARENT_COLOR ? 3 : 4;
    reader->stored.type = PXW_U8;
    /* Some programs write a canvas that is smaller than its frame. */
    int right = frame->Left + frame->Width, bottom = frame->Top + frame->Height;
    return reader_set_size(reader, right > gif->SWidth ? right : gif->SWidth,
                           bottom > gif->SHeight ? bottom : gif->SHeight);
}

static pxw_status read_indices(reader *reader, gif_state *state)
{
    static const struct pass {
        int first, step;
    } plain[] = {{0, 1}, {0}}, interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0}};
    const GifImageDesc *frame = &state->gif->Image;
    state->indices = calloc((size_t)frame->Width, (size_t)frame->Height);
    if (!state->indices)
        return OUT_OF_MEMORY(reader->fault);
    for (const struct pass *pass = frame->Interlace ? interlaced : plain; pass->step; pass++)
        for (ptrdiff_t y = pass->first; y < frame->Height; y += pass->step)
            TRY(check(reader,
                      DGifGetLine(state->gif, state->indices + y * frame->Width, frame->Width)));
    return PXW_OK;
}

/* Always inlined, so that `channels` is a constant. */
static inline __attribute__((always_inline)) void
paint_row(const gif_state *state, int32_t y, uint8_t *row, int32_t width, size_t channels)
{
    const GifFileType *gif = state->gif;
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *global = gif->SColorMap;
    bool in_frame = y >= frame->Top && y < frame->Top + frame->Height;
    uint8_t background[4] = {0};
    if (channels == 3 && global && gif->SBackGroundColor < global->ColorCount)
        memcpy(background, &global->Colors[gif->SBackGroundColor], 3);
    for (size_t x = 0; (!in_frame || frame->Width < width) && x < (size_t)width; x++)
        memcpy(row + x * channels, background, channels);
    if (!in_frame)
        return;
    const uint8_t *indices = state->indices + (ptrdiff_t)(y - frame->Top) * frame->Width;
    row += (size_t)frame->Left * channels;
    for (size_t x = 0, count = (size_t)frame->Width; x < count; x++)
        memcpy(row + x * channels, state->colours[indices[x]], channels);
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

static pxw_status skip_to_end(reader *reader, gif_state *state)
{
    for (;;) {
        int64_t position = reader->input.position;
        GifRecordType record;
        if (DGifGetRecordType(state->gif, &record) != GIF_OK) {
            TRY(reader->input.error ? input_ended(&reader->input, reader->fault) : PXW_OK);
            reader_warn_of_end_marker(reader);
            input_seek(&reader->input, position);
            return PXW_OK;
        }
        if (record == TERMINATE_RECORD_TYPE)
            return PXW_OK;
        if (record == IMAGE_DESC_RECORD_TYPE)
            reader_warn_of_animation(reader);
        TRY(record == IMAGE_DESC_RECORD_TYPE ? skip_frame(reader, state->gif)
                                             : read_extension(reader, state, false));
    }
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    gif_state *state = reader->state;
    TRY(read_indices(reader, state));
    for (int32_t y = 0; y < reader->stored.height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        if (reader->stored.channels == 3)
            paint_row(state, y, row, reader->stored.width, 3);
        else
            paint_row(state, y, row, reader->stored.width, 4);
    }
    return skip_to_end(reader, state);
}

static void close_gif(reader *reader)
{
    gif_state *state = reader->state;
    if (state->gif)
        DGifCloseFile(state->gif, NULL);
    free(state->indices);
}

const decoder gif_decoder = {.state_size = sizeof(gif_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .close = close_gif};
