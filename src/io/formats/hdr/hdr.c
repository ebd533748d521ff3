/* Radiance HDR in any orientation. XYZE and the old run-length coding are refused. */
#include "io/formats/hdr/rgbe.h"
#include "io/formats/scanlines.h"
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "#?RADIANCE\n"
#define HEADER "FORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n"
#define LINE_SIZE 4096

/* Keeps the start of a long line. */
static pxw_status read_line(reader *reader, char line[LINE_SIZE])
{
    size_t length = 0;
    for (int byte; (byte = input_byte(&reader->input)) != '\n';) {
        if (byte == EOF)
            return input_ended(&reader->input, reader->fault);
        if (reader->input.position > MAX_TEXT_HEADER)
            return reader_refuse_header(reader, MAX_TEXT_HEADER);
        if (length < LINE_SIZE - 1 && byte != '\r')
            line[length++] = (char)byte;
        else if (byte != '\r')
            reader_pass_over(reader, "a line of its header that is too long");
    }
    line[length] = '\0';
    return PXW_OK;
}

/* Reads such as "-Y 480". Y counts upwards. */
static bool take_axis(char **text, char *name, bool *flipped, int64_t *length)
{
    char *at = *text + strspn(*text, " ");
    if ((at[0] != '+' && at[0] != '-') || (at[1] != 'X' && at[1] != 'Y'))
        return false;
    *name = at[1];
    *flipped = (at[0] == '-') == (at[1] == 'X');
    *length = strtoll(at + 2, text, 10);
    return true;
}

/* Beside comments, a header has variables such as EXPOSURE, and the commands that made the file. */
static pxw_status take_line(reader *reader, const char *line)
{
    size_t length = strlen(line), mark = STARTS_WITH(line, length, "# ") ? 2 : 1;
    if (STARTS_WITH(line, length, "FORMAT="))
        return strstr(line, "32-bit_rle_rgbe")
                   ? PXW_OK
                   : UNSUPPORTED(reader, "HDR with %s is not supported", line);
    if (length == 0 || STARTS_WITH(line, length, "#?"))
        return PXW_OK;
    if (*line == '#')
        return metadata_add_comment(&reader->metadata, (const uint8_t *)line + mark, length - mark,
                                    reader->fault);
    return metadata_add_note(&reader->metadata, 0, line, length + 1, reader->fault);
}

static pxw_status read_header(reader *reader)
{
    char line[LINE_SIZE] = "", *text = line, slow, fast;
    do {
        TRY(read_line(reader, line));
        TRY(take_line(reader, line));
    } while (line[0]);
    TRY(read_line(reader, line));
    int64_t width, height;
    if (!take_axis(&text, &slow, &reader->orientation.flip_y, &height) ||
        !take_axis(&text, &fast, &reader->orientation.flip_x, &width) || slow == fast)
        return DAMAGED(reader, "damaged HDR: '%s' is not a size", line);
    reader->orientation.transpose = slow == 'X';
    TRY(reader_set_size(reader, width, height));
    reader->stored.channels = 3;
    reader->stored.type = PXW_F32;
    return scanlines_check_input(reader, height * (4 + width / RGBE_LONGEST_RUN * 8));
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    return scanlines_read(reader, sink, &(scanlines){.read_row = rgbe_read_row});
}

static pxw_status write_hdr(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    TRY(scanlines_check_size(writer->fault, shape));
    uint8_t *scratch = malloc(4 * (size_t)shape->width);
    if (!scratch)
        return OUT_OF_MEMORY(writer->fault);
    writer_print(writer, SIGNATURE);
    writer_put_comment(writer);
    for (const note *note = writer->metadata.notes; note; note = note->next)
        writer_print(writer, "%s\n", (const char *)note->bytes);
    writer_print(writer, HEADER, shape->height, shape->width);
    pxw_status status = PXW_OK;
    for (int32_t y = 0; y < shape->height && !writer->error; y++) {
        const uint8_t *row;
        status = row_source_get(&writer->source, y, &row);
        if (status != PXW_OK)
            break;
        rgbe_write_row(writer, scratch, row);
    }
    free(scratch);
    return status;
}

const decoder hdr_decoder = {
    .state_size = sizeof(rgbe_state), .read_header = read_header, .read_pixels = read_pixels};
const encoder hdr_encoder = {.types = HOLDS(PXW_F32),
                             .channels = {3, 3, 3, 3},
                             .colours = HOLDS_SRGB_LIGHT,
                             .holds_comment = true,
                             .write = write_hdr};
