/* The entry point that converts a caller's pixels. */
#include "base/float_mode.h"
#include "io/colour/conversion.h"
#include "io/handle.h"

static pxw_status convert(pxw_io *io, pxw_image from, const pxw_colour *colour, pxw_image to)
{
    conversion_request request = {*colour,
                                  colour->transfer ? PXW_TRANSFER_SRGB : PXW_TRANSFER_NONE,
                                  from.type,
                                  to.type,
                                  from.channels,
                                  from.alpha == PXW_ALPHA_PREMULTIPLIED,
                                  to.alpha == PXW_ALPHA_PREMULTIPLIED};
    conversion *conversion;
    TRY(conversion_make(request, &conversion, &io->warnings, &io->fault));
    to.alpha = from.alpha;
    if (!conversion)
        return with_error_of(&io->fault, io->context, pxw_convert(io->context, &from, &to));
    conversion_run(conversion, &from, &to);
    conversion_free(conversion);
    return PXW_OK;
}

pxw_status pxw_convert_to_srgb(pxw_io *io, const pxw_image *image, const pxw_colour *colour,
                               const pxw_image *destination)
{
    if (!io || !colour)
        return io ? REFUSE(&io->fault, "colour is NULL") : PXW_ERROR_ARGUMENT;
    io->warnings.count = 0;
    pxw_image from, to;
    TRY(colour_check(colour, &io->fault));
    TRY(io_check_view(io, TO_READ, image, &from));
    TRY(io_check_view(io, TO_WRITE, destination, &to));
    if (from.memory == PXW_CUDA || to.memory == PXW_CUDA)
        return REFUSE(&io->fault, "colours are converted in host or pinned memory only");
    if (from.width != to.width || from.height != to.height || from.channels != to.channels)
        return REFUSE(&io->fault,
                      "destination is %dx%d with %d channels, but image is %dx%d with %d", to.width,
                      to.height, to.channels, from.width, from.height, from.channels);
    from.alpha = image->alpha;
    to.alpha = destination->alpha;
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = convert(io, from, colour, to));
    return status;
}
