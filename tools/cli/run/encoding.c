#include "tools/cli/run/encoding.h"

#include "tools/cli/run/colour.h"
#include "tools/cli/video/colours.h"
#include <stdlib.h>
#include <string.h>

static bool is_hdr(const pxw_colour *colour)
{
    return colour->transfer == PXW_TRANSFER_PQ || colour->transfer == PXW_TRANSFER_HLG;
}

/* By way of a file's bytes, since the result may have any type and lie in any memory. */
static bool is_translucent(const worker *worker)
{
    const pxw_image *result = &worker->result;
    if (result->channels % 2 || result->alpha == PXW_ALPHA_NONE)
        return false;
    pxw_image alpha = pxw_view_channel(result, result->channels - 1);
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = PXW_FORMAT_PGM;
    params.type = PXW_U8;
    void *saved;
    size_t size;
    bool opaque = pxw_save_memory(worker->io, &saved, &size, &alpha, &params) == PXW_OK;
    for (size_t i = 1; opaque && i <= (size_t)alpha.width * (size_t)alpha.height; i++)
        opaque = ((uint8_t *)saved)[size - i] == UINT8_MAX;
    free(saved);
    return !opaque;
}

static const video_codec *choose_codec(const encoding *how, const command *command)
{
    const container *container = how->container;
    const char *master = container->master_codec;
    if (!container->codecs || command_video_codec(command))
        return video_codec_named(command_video_codec(command));
    if (master && (how->has_alpha || strcmp(how->footage.codec, master) == 0))
        return video_codec_named(master);
    return video_codec_named(footage_is_hdr(&how->footage) ? container->hdr_codec
                                                           : container->usual_codec);
}

static void fit_geometry(footage *footage, const worker *first)
{
    footage->aspect = chain_turn_aspect(first->chain, footage->aspect);
    if (footage->first_field && first->chain->moves) {
        first->warn(first->input,
                    "it is interlaced, but the result cannot say so once its rows have moved");
        footage->first_field = NULL;
    }
}

bool encoding_fit(encoding *how, const worker *first, const output *output)
{
    const command *command = first->command;
    footage *footage = &how->footage;
    if (!output_takes_codec(command, output))
        return false;
    pxw_save_params params = colour_save_params(first, output);
    if (!first->video)
        (void)footage_set_hdr(footage, params.colour);
    how->has_alpha = is_translucent(first);
    how->is_deep = (params.type ? params.type : first->result.type) != PXW_U8;
    how->plays = command_plays(command, footage->plays);
    how->codec = choose_codec(how, command);
    bool holds_hdr = how->codec && how->codec->hdr_pixels;
    if (footage_is_hdr(footage) && is_hdr(params.colour) && !holds_hdr &&
        !command->save.as_stored) {
        footage_set_srgb(footage);
        footage_set_matrix(footage, PXW_BT709);
    }
    if (!footage_is_hdr(footage))
        footage->mastering = (mastering){0};
    fit_geometry(footage, first);
    return true;
}

bool encoding_save_params(const encoding *how, const worker *worker, const output *output,
                          pxw_save_params *params)
{
    *params = colour_save_params(worker, output);
    bool stays_hdr = footage_is_hdr(&how->footage), as_stored = worker->command->save.as_stored;
    if (is_hdr(params->colour))
        params->as_stored = stays_hdr || as_stored;
    if (!stays_hdr || as_stored || worker->video || !params->colour->transfer)
        return true;
    footage own = {0};
    return (footage_set_hdr(&own, params->colour) &&
            strcmp(own.transfer, how->footage.transfer) == 0 &&
            strcmp(own.primaries, how->footage.primaries) == 0) ||
           report_error(
               worker->name,
               "its colour space is not the HDR of the first frame; add --srgb to join them");
}
