/* Sorts the middle of a Cairo surface where it lies, with no copy. */
#include <cairo.h>
#include <pixweft/pixweft.h>
#include <stdio.h>

static bool sort_middle(cairo_surface_t *surface)
{
    /* On a little-endian machine a pixel is B, G, R and then alpha or a spare byte. */
    bool has_alpha = cairo_image_surface_get_format(surface) == CAIRO_FORMAT_ARGB32;
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    pxw_image whole = pxw_view_interleaved(cairo_image_surface_get_data(surface), width, height,
                                           cairo_image_surface_get_stride(surface),
                                           has_alpha ? PXW_BGRA : PXW_BGRX, PXW_U8, PXW_HOST);
    whole.alpha = PXW_ALPHA_PREMULTIPLIED;
    pxw_image middle = pxw_view_crop(&whole, width / 4, height / 4, width / 2, height / 2);
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = PXW_ALONG_ROWS;

    pxw_context *context = pxw_context_create();
    cairo_surface_flush(surface);
    bool done = pxw_sort(context, &middle, &middle, &params) == PXW_OK;
    cairo_surface_mark_dirty(surface);
    if (!done)
        (void)fprintf(stderr, "%s\n", pxw_error(context));
    pxw_context_destroy(context);
    return done;
}

int main(int argc, char *argv[])
{
    cairo_surface_t *surface = cairo_image_surface_create_from_png(argc == 3 ? argv[1] : "");
    cairo_format_t format = cairo_image_surface_get_format(surface);
    bool done = (format == CAIRO_FORMAT_RGB24 || format == CAIRO_FORMAT_ARGB32) &&
                sort_middle(surface) &&
                cairo_surface_write_to_png(surface, argv[2]) == CAIRO_STATUS_SUCCESS;
    if (!done)
        (void)fputs("cairo_crop INPUT.png OUTPUT.png\n", stderr);
    cairo_surface_destroy(surface);
    return !done;
}
