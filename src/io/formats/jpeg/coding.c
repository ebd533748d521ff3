#include "io/formats/jpeg/coding.h"

#include <string.h>

jpeg_coding jpeg_coding_of(j_decompress_ptr jpeg)
{
    if (jpeg->num_components != 1 && jpeg->num_components != 3)
        return (jpeg_coding){0};
    jpeg_coding coding = {jpeg->num_components, .is_rgb = jpeg->jpeg_color_space == JCS_RGB};
    int blocks = 0;
    for (int c = 0; c < coding.components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        int number = component->quant_tbl_no;
        if (number >= NUM_QUANT_TBLS || !jpeg->quant_tbl_ptrs[number])
            return (jpeg_coding){0};
        coding.component[c].across = (uint8_t)component->h_samp_factor;
        coding.component[c].down = (uint8_t)component->v_samp_factor;
        coding.component[c].table_number = (uint8_t)number;
        memcpy(coding.component[c].table, jpeg->quant_tbl_ptrs[number]->quantval,
               sizeof coding.component[c].table);
        blocks += component->h_samp_factor * component->v_samp_factor;
    }
    return coding.components == 1 || blocks <= C_MAX_BLOCKS_IN_MCU ? coding : (jpeg_coding){0};
}

void jpeg_coding_repeat(const jpeg_coding *coding, j_compress_ptr jpeg)
{
    /* Gray has nothing to subsample, and lends its table to all colours. */
    bool in_colour = coding->components > 1 && jpeg->num_components > 1;
    if (in_colour && coding->is_rgb)
        jpeg_set_colorspace(jpeg, JCS_RGB);
    for (int c = 0; c < jpeg->num_components; c++) {
        jpeg_component_info *component = &jpeg->comp_info[c];
        int from = in_colour ? c : 0;
        unsigned table[DCTSIZE2];
        for (int i = 0; i < DCTSIZE2; i++)
            table[i] = coding->component[from].table[i];
        component->h_samp_factor = in_colour ? coding->component[c].across : 1;
        component->v_samp_factor = in_colour ? coding->component[c].down : 1;
        component->quant_tbl_no = coding->component[from].table_number;
        jpeg_add_quant_table(jpeg, component->quant_tbl_no, table, 100, FALSE);
    }
}
