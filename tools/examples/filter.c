/* Loads a picture, sorts its middle tones down the columns, and saves it with its profile. */
#include <pixweft/io.h>
#include <pixweft/pixweft.h>

int main(int argc, char *argv[])
{
    pxw_context *context = pxw_context_create();
    pxw_io *io = pxw_io_create();
    pxw_image image = {0};
    pxw_sort_params melt;
    pxw_sort_params_init(&melt, sizeof melt);
    melt.along = PXW_ALONG_COLUMNS;
    melt.threshold = true;
    melt.low = 0.25;
    melt.high = 0.8;

    bool done = argc == 3 && pxw_load(io, argv[1], NULL, &image) == PXW_OK &&
                pxw_sort(context, &image, &image, &melt) == PXW_OK;
    pxw_save_params save;
    pxw_save_params_init(&save, sizeof save);
    save.profile = pxw_input_profile(io, &save.profile_size);
    done = done && pxw_save(io, argv[2], &image, &save) == PXW_OK;
    if (!done)
        (void)fprintf(stderr, "filter INPUT OUTPUT: %s%s\n", pxw_io_error(io), pxw_error(context));
    pxw_image_free(context, &image);
    pxw_io_destroy(io);
    pxw_context_destroy(context);
    return !done;
}
