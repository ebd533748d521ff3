/* A coded row starts with 2, 2 and its width. Each of its four planes follows as packets: a count
 * and that many bytes, or 128 more than a count and one byte to repeat. */
#include "io/formats/hdr/rgbe.h"

#include "base/sizes.h"
#include <math.h>

#define RUN 128
#define EXPONENT_BIAS 128
#define LARGEST 0x1.FEp126F /* 255 / 256 * 2^127 */
#define SMALLEST 1e-32F     /* Radiance writes anything darker as black. */

static bool can_have_runs(size_t width)
{
    return width >= 8 && width <= INT16_MAX;
}

static pxw_status read_plane(reader *reader, uint8_t *plane, size_t width)
{
    for (size_t x = 0, count; x < width; x += count) {
        uint8_t packet[2];
        TRY(input_need(&reader->input, packet, sizeof packet, reader->fault));
        count = packet[0] > RUN ? packet[0] - RUN : packet[0];
        if (count == 0 || count > width - x)
            return DAMAGED(reader, "damaged HDR: a run does not fit its row");
        memset(plane + x, packet[1], count);
        if (packet[0] <= RUN)
            TRY(input_need(&reader->input, plane + x + 1, count - 1, reader->fault));
    }
    return PXW_OK;
}

static pxw_status read_bytes(reader *reader, rgbe_state *state, uint8_t *bytes, size_t width)
{
    input *input = &reader->input;
    TRY(input_need(input, bytes, 4, reader->fault));
    bool marked = can_have_runs(width) && bytes[0] == 2 && bytes[1] == 2 && bytes[2] < RUN;
    state->has_runs |= marked && !state->started;
    state->started = true;
    if (!state->has_runs)
        return input_need(input, bytes + 4, 4 * (width - 1), reader->fault);
    if (!marked || big_endian(bytes + 2, 2) != width)
        return DAMAGED(reader, "damaged HDR: a row does not start with its width");
    for (size_t c = 0; c < 4; c++)
        TRY(read_plane(reader, bytes + c * width, width));
    return PXW_OK;
}

pxw_status rgbe_read_row(reader *reader, uint8_t *scratch, uint8_t *row)
{
    rgbe_state *state = reader->state;
    size_t width = (size_t)reader->stored.width;
    pxw_status status = read_bytes(reader, state, scratch, width);
    if (status == PXW_ERROR_DAMAGED && !state->has_runs)
        return DAMAGED(reader, "the file ends early, or has HDR's old run-length coding, which is "
                               "not supported");
    TRY(status);
    size_t pixel_step = state->has_runs ? 1 : 4, plane_step = state->has_runs ? width : 1;
    for (size_t x = 0; x < width; x++) {
        const uint8_t *pixel = scratch + x * pixel_step;
        int exponent = pixel[3 * plane_step];
        float step = exponent ? ldexpf(1, exponent - EXPONENT_BIAS - 8) : 0;
        for (size_t c = 0; c < 3; c++)
            ((float *)row)[3 * x + c] = (float)pixel[c * plane_step] * step;
    }
    return PXW_OK;
}

/* Rounds to nearest. Returns whether a value lay outside what RGBE holds. */
static bool pack(const float *pixel, uint8_t *bytes, size_t plane_step)
{
    bool changed = false;
    float held[3], brightest = 0;
    for (int c = 0; c < 3; c++) {
        held[c] = pixel[c] > LARGEST ? LARGEST : pixel[c] > 0 ? pixel[c] : 0;
        changed |= held[c] != pixel[c];
        brightest = held[c] > brightest ? held[c] : brightest;
    }
    int exponent;
    if (frexpf(brightest, &exponent) >= 255.5F / 256)
        exponent++;
    double step = ldexp(1, exponent - 8);
    bool black = rint(brightest / step) * step < SMALLEST;
    for (size_t c = 0; c < 3; c++)
        bytes[c * plane_step] = black ? 0 : (uint8_t)rint(held[c] / step);
    bytes[3 * plane_step] = black ? 0 : (uint8_t)(exponent + EXPONENT_BIAS);
    return changed;
}

/* Where three equal bytes begin, or the end. */
static size_t next_run(const uint8_t *plane, size_t x, size_t width)
{
    while (x + 2 < width && (plane[x] != plane[x + 1] || plane[x] != plane[x + 2]))
        x++;
    return x + 2 < width ? x : width;
}

static void write_plane(writer *writer, const uint8_t *plane, size_t width)
{
    for (size_t x = 0, count; x < width;) {
        size_t end = next_run(plane, x, width);
        for (; x < end; x += count) {
            count = smaller(end - x, RUN);
            writer_put(writer, &(uint8_t){(uint8_t)count}, 1);
            writer_put(writer, plane + x, count);
        }
        while (end < width && plane[end] == plane[x])
            end++;
        for (; x < end; x += count) {
            count = smaller(end - x, RGBE_LONGEST_RUN);
            writer_put(writer, (uint8_t[]){(uint8_t)(RUN + count), plane[x]}, 2);
        }
    }
}

void rgbe_write_row(writer *writer, uint8_t *scratch, const uint8_t *row)
{
    size_t width = (size_t)writer->source.stored.width;
    bool has_runs = can_have_runs(width), changed = false;
    for (size_t x = 0; x < width; x++)
        changed |= pack((const float *)row + 3 * x, scratch + (has_runs ? x : 4 * x),
                        has_runs ? width : 1);
    if (changed)
        warnings_add(writer->warnings,
                     "negative values and NaNs became 0, and infinities the largest value, "
                     "since hdr holds none");
    if (!has_runs) {
        writer_put(writer, scratch, 4 * width);
        return;
    }
    writer_put(writer, (uint8_t[]){2, 2, (uint8_t)(width >> 8), (uint8_t)width}, 4);
    for (size_t c = 0; c < 4; c++)
        write_plane(writer, scratch + c * width, width);
}
