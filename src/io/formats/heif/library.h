/* libheif, loaded at first use: it brings several large codecs with it. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_LIBRARY_H
#define PIXWEFT_IO_FORMATS_HEIF_LIBRARY_H

#include "io/late_library.h"
#include <libheif/heif.h>

// clang-format off
#define LIBHEIF_FUNCTIONS(X) \
    X(heif_context_alloc) X(heif_context_free) X(heif_context_get_number_of_top_level_images) \
    X(heif_context_get_primary_image_handle) X(heif_context_read_from_reader) \
    X(heif_context_set_maximum_image_size_limit) X(heif_decode_image) \
    X(heif_image_get_bits_per_pixel_range) X(heif_image_get_height) \
    X(heif_image_get_plane_readonly) X(heif_image_get_width) X(heif_image_handle_get_height) \
    X(heif_image_handle_get_ispe_height) X(heif_image_handle_get_ispe_width) \
    X(heif_image_handle_get_list_of_metadata_block_IDs) \
    X(heif_image_handle_get_luma_bits_per_pixel) X(heif_image_handle_get_metadata) \
    X(heif_image_handle_get_metadata_content_type) X(heif_image_handle_get_metadata_size) \
    X(heif_image_handle_get_metadata_type) X(heif_image_handle_get_nclx_color_profile) \
    X(heif_image_handle_get_number_of_auxiliary_images) \
    X(heif_image_handle_get_raw_color_profile) X(heif_image_handle_get_raw_color_profile_size) \
    X(heif_image_handle_get_width) X(heif_image_handle_has_alpha_channel) \
    X(heif_image_handle_is_premultiplied_alpha) X(heif_image_handle_release) \
    X(heif_image_release) X(heif_init) X(heif_nclx_color_profile_free)
// clang-format on

extern struct libheif {
    LIBHEIF_FUNCTIONS(LATE_POINTER)
} libheif;

pxw_status libheif_load(fault *fault);

/* Passes on the outcome of a call to libheif. */
pxw_status libheif_check(fault *fault, struct heif_error error);

#endif
