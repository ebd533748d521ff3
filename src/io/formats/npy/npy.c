/* Reads and writes NumPy's .npy. */
#include "io/formats/npy/header.h"
#include "io/writer.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADER_SIZE 128 /* Of those written; NumPy aligns the data to 64 bytes. */

static const struct element {
    const char *code;
    size_t size;
    pxw_type type;
} elements[] = {
    {"u1", 1, PXW_U8},  {"u2", 2, PXW_U16}, {"f2", 2, PXW_F16}, {"f4", 4, PXW_F32},
    {"f8", 8, PXW_F32}, {"b1", 1, PXW_U8},  {"i1", 1, PXW_F32}, {"i2", 2, PXW_F32},
};

typedef struct npy_state {
    const struct element *element;
    bool big_endian, planar;
} npy_state;

static pxw_status find_element(reader *reader, const char *descr)
{
    npy_state *state = reader->state;
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    state->big_endian = *descr == '>';
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (strcmp(code, elements[i].code) == 0)
            state->element = &elements[i];
    if (!state->element)
        return UNSUPPORTED(reader,
                           "the dtype '%s' is not supported; save the array as uint8, uint16, "
                           "int8, int16, float16, float32, float64 or bool",
                           descr);
    if (state->element->size == sizeof(double))
        reader_warn_of_float64(reader);
    if (*code == 'i' || *code == 'b')
        reader_pass_over(reader, *code == 'i' ? "signed samples" : "booleans");
    reader->stored.type = state->element->type;
    return PXW_OK;
}

static pxw_status find_axes(reader *reader, const int64_t shape[3], bool *channels_first)
{
    pxw_axes given = reader->params.input_axes;
    bool first = shape[0] <= 4 && given != PXW_AXES_HWC;
    bool last = shape[2] <= 4 && given != PXW_AXES_CHW;
    *channels_first = first;
    if (first != last)
        return PXW_OK;
    return UNSUPPORTED(reader, "the shape (%" PRId64 ", %" PRId64 ", %" PRId64 ") %s", shape[0],
                       shape[1], shape[2],
                       first   ? "could be HWC or CHW; say which with input_axes"
                       : given ? "has more than 4 channels where input_axes puts them"
                               : "has no first or last axis of 1 to 4 channels");
}

static pxw_status find_shape(reader *reader, const npy_header *header)
{
    const int64_t *shape = header->shape;
    int axes = header->axes;
    if (axes == 4 && shape[0] != 1)
        return UNSUPPORTED(reader, "this is a batch of %" PRId64 " images, not one", shape[0]);
    if (axes < 1 || axes > 4)
        return UNSUPPORTED(reader, "an array of %d axes is not an image", axes);
    reader->metadata.origin.axis_count = axes;
    int64_t height = axes == 1 ? 1 : shape[0], width = shape[axes != 1], channels = 1;
    bool channels_first = false;
    if (axes >= 3) {
        shape += axes - 3;
        TRY(find_axes(reader, shape, &channels_first));
        reader->metadata.origin.axes = channels_first ? PXW_AXES_CHW : PXW_AXES_HWC;
        height = shape[channels_first];
        width = shape[channels_first + 1];
        channels = shape[channels_first ? 0 : 2];
    }
    if (channels == 0)
        return DAMAGED(reader, "the array has no channels");
    reader->stored.channels = (int32_t)channels;
    /* Fortran order is C order with the axes reversed. */
    reader->orientation.transpose = header->fortran_order;
    ((npy_state *)reader->state)->planar = channels > 1 && channels_first != header->fortran_order;
    return header->fortran_order ? reader_set_size(reader, height, width)
                                 : reader_set_size(reader, width, height);
}

static pxw_status read_header(reader *reader)
{
    const npy_state *state = reader->state;
    npy_header header = {0};
    TRY(npy_read_header(reader, &header));
    TRY(find_element(reader, header.descr));
    TRY(find_shape(reader, &header));
    if (!state->planar)
        input_stop_buffering(&reader->input);
    const pxw_image *stored = &reader->stored;
    int64_t count = (int64_t)stored->width * stored->height * stored->channels;
    return input_has(&reader->input, count * (int64_t)state->element->size)
               ? PXW_OK
               : input_ended(&reader->input, reader->fault);
}

static pxw_status read_elements(reader *reader, uint8_t *elements, size_t count)
{
    const npy_state *state = reader->state;
    TRY(input_need(&reader->input, elements, count * state->element->size, reader->fault));
    if (state->big_endian)
        rows_swap_bytes(elements, elements, count, state->element->size);
    return PXW_OK;
}

static pxw_status read_samples(reader *reader, uint8_t *samples, size_t count)
{
    const struct element *element = ((npy_state *)reader->state)->element;
    if (element->size == pxw_type_size(element->type)) {
        TRY(read_elements(reader, samples, count));
        for (size_t i = 0; element->code[0] == 'b' && i < count; i++)
            samples[i] = samples[i] ? UINT8_MAX : 0;
        return PXW_OK;
    }
    union {
        double wide[512];
        int16_t shorts[512];
        int8_t bytes[512];
    } stored;
    for (size_t done = 0, piece; done < count; done += piece) {
        piece = count - done < 512 ? count - done : 512;
        TRY(read_elements(reader, (uint8_t *)&stored, piece));
        for (size_t i = 0; i < piece; i++)
            ((float *)samples)[done + i] = element->size == 1   ? (float)stored.bytes[i]
                                           : element->size == 2 ? (float)stored.shorts[i]
                                                                : (float)stored.wide[i];
    }
    return PXW_OK;
}

/* Takes a band from every plane at a time, since a change of channels needs them together. */
static pxw_status read_planes(reader *reader, row_sink *sink, const pxw_image *band)
{
    const pxw_image *stored = &reader->stored;
    int64_t start = reader->input.position;
    int64_t row_size = stored->width * (int64_t)((npy_state *)reader->state)->element->size;
    for (int32_t top = 0, rows; top < stored->height; top += rows) {
        rows = stored->height - top < band->height ? stored->height - top : band->height;
        for (int c = 0; c < stored->channels; c++) {
            input_seek(&reader->input, start + ((int64_t)c * stored->height + top) * row_size);
            TRY(read_samples(reader, band->channel[c].data, (size_t)rows * (size_t)stored->width));
        }
        pxw_image part = pxw_view_crop(band, 0, 0, band->width, rows);
        TRY(row_sink_put(sink, &part, 0, top));
    }
    return PXW_OK;
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    pxw_image band = reader->stored;
    if (!((npy_state *)reader->state)->planar) {
        for (int32_t y = 0; y < band.height; y++) {
            uint8_t *row;
            TRY(row_sink_get(sink, y, &row));
            TRY(read_samples(reader, row, (size_t)band.width * (size_t)band.channels));
        }
        return PXW_OK;
    }
    band.height = rows_per_band(&band);
    TRY(with_error_of(reader->fault, sink->context,
                      pxw_image_allocate(sink->context, &band, PXW_PLANAR)));
    pxw_status status = read_planes(reader, sink, &band);
    pxw_image_free(sink->context, &band);
    return status;
}

static void write_header(writer *writer, const pxw_image *image, bool planar)
{
    const struct element *element = elements;
    while (element->type != image->type)
        element++;
    /* An array that is replaced keeps its axes of length 1. */
    int axes = writer->model ? writer->model->axis_count : 0;
    char shape[48], text[HEADER_SIZE];
    if (planar)
        (void)snprintf(shape, sizeof shape, "%d, %d, %d", image->channels, image->height,
                       image->width);
    else if (image->channels > 1 || axes > 2)
        (void)snprintf(shape, sizeof shape, "%d, %d, %d", image->height, image->width,
                       image->channels);
    else if (axes == 1 && image->height == 1)
        (void)snprintf(shape, sizeof shape, "%d,", image->width);
    else
        (void)snprintf(shape, sizeof shape, "%d, %d", image->height, image->width);
    (void)snprintf(text, sizeof text,
                   "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s%s), }",
                   element->size == 1 ? '|' : '<', element->code, axes == 4 ? "1, " : "", shape);
    static const uint8_t start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - 10, 0};
    writer_put(writer, start, sizeof start);
    writer_print(writer, "%-*s\n", (int)(HEADER_SIZE - sizeof start - 1), text);
}

static pxw_status write_npy(writer *writer)
{
    const pxw_image *image = &writer->source.image;
    write_header(writer, &writer->source.stored, writer->params.axes == PXW_AXES_CHW);
    if (writer->params.axes != PXW_AXES_CHW)
        return writer_put_rows(writer, &writer->source, AS_IN_MEMORY);
    for (int c = 0; c < image->channels; c++) {
        pxw_image plane = pxw_view_channel(image, c), stored = plane;
        stored.type = writer->source.stored.type;
        row_source source =
            row_source_make(writer->source.context, writer->fault, &plane, &stored, NULL);
        source.counted = writer->source.counted;
        pxw_status status = writer_put_rows(writer, &source, AS_IN_MEMORY);
        row_source_free(&source);
        TRY(status);
    }
    return PXW_OK;
}

const decoder npy_decoder = {.state_size = sizeof(npy_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .streams = true,
                             .header_finds_cut = true};
const encoder npy_encoder = {.types =
                                 HOLDS(PXW_U8) | HOLDS(PXW_U16) | HOLDS(PXW_F16) | HOLDS(PXW_F32),
                             .channels = {1, 2, 3, 4},
                             .colours = HOLDS_NUMBERS,
                             .holds_any_alpha = true,
                             .write = write_npy};
