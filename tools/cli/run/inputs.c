#include "tools/cli/run/inputs.h"

#include "tools/cli/run/remainder.h"
#include "tools/cli/video/containers.h"
#include <sys/stat.h>

pxw_status input_open(pxw_io *io, const char *input, const pxw_load_params *params,
                      pxw_image *shape)
{
    return is_standard_stream(input) ? pxw_open_stream(io, stdin, params, shape)
                                     : pxw_open(io, input, params, shape);
}

bool input_refuse(const pxw_io *io, const char *input, pxw_status status, const char *of_folder)
{
    struct stat found;
    if (!is_standard_stream(input) && stat(input, &found) == 0 && S_ISDIR(found.st_mode))
        return report_error(input, "this is a folder%s", of_folder);
    if (container_refused(io))
        return report_error(name_of_input(input), "this is a video, which is read only from a "
                                                  "file, and only as an input, a mask or a map; "
                                                  "-o frames/%%04d.png makes stills of it");
    return report_io(name_of_input(input), io, status, report_warning);
}

bool input_load(pxw_context *context, pxw_io *io, const char *input, const pxw_load_params *params,
                warner *warn, pxw_image *image)
{
    pxw_status status = input_open(io, input, params, image);
    if (status != PXW_OK)
        return input_refuse(io, input, status, "; name a file in it, or several by %04d or {}");
    if (pxw_image_allocate(context, image, params->layout) != PXW_OK)
        return report_error(name_of_input(input), "%s", pxw_error(context));
    if (!report_io(name_of_input(input), io, pxw_read_pixels(io, image), warn))
        return false;
    warn_of_remainder(io, input);
    return true;
}
