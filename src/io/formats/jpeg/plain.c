/* The header is written anew from what libjpeg has understood, so that no other parser can read
 * another size into it. */
#include "io/formats/jpeg/plain.h"

#include "base/sizes.h"
#include "io/formats/jpeg/scan.h"
#include <stdlib.h>

#define BASELINE_TABLES 2
#define LEAST_WIDTH 3 /* libjpeg interpolates no narrower chroma, and nvJPEG would. */
/* Noise at quality 100 takes less. This much may be read of whatever follows the image. */
#define MOST_BYTES_A_BLOCK 128

static bool is_plain(const jpeg_component_info *component)
{
    int across = component->h_samp_factor, down = component->v_samp_factor;
    bool plain = component->component_index == 0 ? across != 3 && down <= 2 : across * down == 1;
    plain &= component->downsampled_width >= LEAST_WIDTH;
    for (int i = 0; i < DCTSIZE2; i++)
        plain &= component->quant_table->quantval[i] <= UINT8_MAX;
    return plain && component->dc_tbl_no < BASELINE_TABLES &&
           component->ac_tbl_no < BASELINE_TABLES;
}

static bool has_plain_header(j_decompress_ptr jpeg)
{
    bool plain = !jpeg->arith_code && !jpeg_has_multiple_scans(jpeg) &&
                 (jpeg->jpeg_color_space == JCS_GRAYSCALE || jpeg->jpeg_color_space == JCS_YCbCr);
    for (int c = 0; plain && c < jpeg->num_components; c++)
        plain = jpeg->cur_comp_info[c] == &jpeg->comp_info[c] && is_plain(&jpeg->comp_info[c]);
    return plain;
}

static void put(blob *file, int byte)
{
    file->bytes[file->size++] = (uint8_t)byte;
}

static void put_pair(blob *file, unsigned value)
{
    put(file, (int)(value >> 8));
    put(file, (int)value);
}

static void begin_segment(blob *file, enum jpeg_marker marker, int size)
{
    put_pair(file, 0xFF00 | marker);
    put_pair(file, (unsigned)size + 2);
}

/* In zigzag order. */
static void put_quantisers(blob *file, int number, const JQUANT_TBL *table)
{
    begin_segment(file, QUANTISERS, 1 + DCTSIZE2);
    put(file, number);
    for (int diagonal = 0; diagonal < 2 * DCTSIZE - 1; diagonal++) {
        for (int i = 0; i <= diagonal; i++) {
            int y = diagonal % 2 ? i : diagonal - i, x = diagonal - y;
            if (x < DCTSIZE && y < DCTSIZE)
                put(file, table->quantval[y * DCTSIZE + x]);
        }
    }
}

static void put_codes(blob *file, int name, const JHUFF_TBL *table)
{
    int count = 0, lengths = sizeof table->bits - 1;
    for (int length = 1; length <= lengths; length++)
        count += table->bits[length];
    begin_segment(file, HUFFMAN_TABLES, 1 + lengths + count);
    put(file, name);
    for (int i = 0; i < lengths + count; i++)
        put(file, i < lengths ? table->bits[i + 1] : table->huffval[i - lengths]);
}

static void put_tables(blob *file, j_decompress_ptr jpeg)
{
    bool has_dc[BASELINE_TABLES] = {false}, has_ac[BASELINE_TABLES] = {false};
    for (int c = 0; c < jpeg->num_components; c++) {
        int dc = jpeg->comp_info[c].dc_tbl_no, ac = jpeg->comp_info[c].ac_tbl_no;
        put_quantisers(file, c, jpeg->comp_info[c].quant_table);
        if (!has_dc[dc])
            put_codes(file, dc, jpeg->dc_huff_tbl_ptrs[dc]);
        if (!has_ac[ac])
            put_codes(file, 16 + ac, jpeg->ac_huff_tbl_ptrs[ac]);
        has_dc[dc] = has_ac[ac] = true;
    }
}

static void put_header(blob *file, j_decompress_ptr jpeg)
{
    int count = jpeg->num_components;
    put_pair(file, 0xFF00 | START_OF_IMAGE);
    put_tables(file, jpeg);
    begin_segment(file, START_OF_FRAME, 6 + 3 * count);
    put(file, jpeg->data_precision);
    put_pair(file, jpeg->image_height);
    put_pair(file, jpeg->image_width);
    put(file, count);
    for (int c = 0; c < count; c++) {
        put(file, c + 1);
        put(file, 16 * jpeg->comp_info[c].MCU_width + jpeg->comp_info[c].MCU_height);
        put(file, c);
    }
    if (jpeg->restart_interval) {
        begin_segment(file, RESTART_INTERVAL, 2);
        put_pair(file, jpeg->restart_interval);
    }
    begin_segment(file, START_OF_SCAN, 4 + 2 * count);
    put(file, count);
    for (int c = 0; c < count; c++) {
        put(file, c + 1);
        put(file, 16 * jpeg->comp_info[c].dc_tbl_no + jpeg->comp_info[c].ac_tbl_no);
    }
    put_pair(file, DCTSIZE2 - 1);
    put(file, 0);
}

plain_jpeg jpeg_make_plain(j_decompress_ptr jpeg, input *input, int64_t start)
{
    if (input->size < start || !has_plain_header(jpeg))
        return (plain_jpeg){0};
    size_t blocks =
        (size_t)jpeg->MCUs_per_row * jpeg->MCU_rows_in_scan * (size_t)jpeg->blocks_in_MCU;
    size_t size = smaller((size_t)(input->size - start), blocks * MOST_BYTES_A_BLOCK);
    blob file = {.bytes = malloc(PLAIN_HEADER_ROOM + size)};
    if (!file.bytes)
        return (plain_jpeg){0};
    put_header(&file, jpeg);
    int64_t position = input->position;
    input_seek(input, start);
    size = input_read(input, file.bytes + file.size, size);
    input_seek(input, position);
    size = jpeg_flawless_scan_size(jpeg, file.bytes + file.size, size);
    if (size > 0)
        return (plain_jpeg){{file.bytes, file.size + size}, start + (int64_t)size};
    free(file.bytes);
    return (plain_jpeg){0};
}
