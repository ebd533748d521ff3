/* Sorts the middle of a Cairo surface where it lies, with no copy. */
#include <cairo.h>
#include <pixweft/pixweft.h>
#include <stdio.h>

static bool sort_middle(cairo_surface_t *surface)
{
    /* RGB24 is B, G, R and a spare byte on a little-endian machine. ARGB32 would be PXW_BGRA, but
     * its colours are premultiplied, and pixweft takes them as straight. */
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    pxw_image whole =
        pxw_view_interleaved(cairo_image_surface_get_data(surface), width, height,
                             cairo_image_surface_get_stride(surface), PXW_BGRX, PXW_U8, PXW_HOST);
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
    bool done = cairo_image_surface_get_format(surface) == CAIRO_FORMAT_RGB24 &&
                sort_middle(surface) &&
                cairo_surface_write_to_png(surface, argv[2]) == CAIRO_STATUS_SUCCESS;
    if (!done)
        (void)fputs("cairo_crop OPAQUE.png OUTPUT.png\n", stderr);
    cairo_surface_destroy(surface);
    return !done;
}
