#include "cpu/kernels/target.h"

void TARGETED(kernels_fill)(kernels *table)
{
    TARGETED(add_layout_kernels)(table);
    TARGETED(add_sample_kernels)(table);
    TARGETED(add_mean_kernels)(table);
    TARGETED(add_colour_kernels)(table);
    TARGETED(add_yuv_kernels)(table);
    TARGETED(add_packed_kernels)(table);
    TARGETED(add_look_up_kernel)(table);
    TARGETED(add_statistics_kernels)(table);
    TARGETED(add_bare_key_kernels)(table);
    TARGETED(add_filter_kernels)(table);
    TARGETED(add_byte_kernels)(table);
    TARGETED(add_straightening_kernels)(table);
    TARGETED(add_key_kernels)(table);
    TARGETED(add_digit_kernels)(table);
    TARGETED(add_sort_kernel)(table);
    TARGETED(add_short_span_kernel)(table);
}
