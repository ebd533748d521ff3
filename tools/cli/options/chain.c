#include "tools/cli/options/chain.h"

#include "tools/cli/report/messages.h"
#include <stdlib.h>

static const char *const channel_names[] = {"", "gray", "gray with alpha", "RGB", "RGBA"};

/* Gives each channel its value from the list; those without one keep what `values` holds. */
static bool spread(const char *option, const list *list, int channels, const char *file,
                   double values[4])
{
    int colours = channels < 3 ? 1 : 3;
    if (list->count > 1 && list->count != channels && (list->count < 3 || channels < 3)) {
        report_error(file, "%s has %d values, but the image is %s, which takes %s", option,
                     list->count, channel_names[channels],
                     channels == 1   ? "1; --channels rgb would load it as RGB"
                     : channels == 2 ? "1 or 2; --channels rgba would load it as RGBA"
                                     : "1, 3 or 4");
        return false;
    }
    for (int c = 0; c < (list->count == 1 ? colours : list->count); c++)
        values[c] = list->value[list->count == 1 ? 0 : c];
    return true;
}

static bool fit_scale(const step *step, int channels, const char *file, pxw_scale_params *scale)
{
    pxw_scale_params_init(scale, sizeof *scale);
    scale->type = step->type;
    if (!step->mean.count && !step->std.count)
        return spread("--gain", &step->gain, channels, file, scale->gain) &&
               spread("--offset", &step->offset, channels, file, scale->offset);
    double mean[4] = {0}, std[4] = {1, 1, 1, 1};
    if (!spread("--mean", &step->mean, channels, file, mean) ||
        !spread("--std", &step->std, channels, file, std))
        return false;
    scale->type = step->type ? step->type : PXW_F32;
    for (int c = 0; c < 4; c++) {
        scale->gain[c] = 1 / std[c];
        scale->offset[c] = -mean[c] / std[c];
    }
    return true;
}

static bool guide_fits(const char *option, const pxw_image *guide, const pxw_image *shape,
                       const char *file)
{
    if (!guide || (guide->width == shape->width && guide->height == shape->height))
        return true;
    report_error(file, "the image is %dx%d, but that of %s is %dx%d", shape->width, shape->height,
                 option, guide->width, guide->height);
    return false;
}

static bool sort_fits(const pxw_sort_params *sort, const pxw_image *shape, const char *file)
{
    if (sort->key == PXW_KEY_ALPHA && shape->channels % 2 != 0) {
        report_error(file, "--key alpha needs an alpha channel, but the image is %s",
                     channel_names[shape->channels]);
        return false;
    }
    return guide_fits("--mask", sort->mask, shape, file) &&
           guide_fits("--key-image", sort->key_image, shape, file);
}

bool chain_make(chain *chain, const command *command, const pxw_image *shape, const char *file)
{
    *chain = (struct chain){.steps = calloc(command->step_count, sizeof *chain->steps),
                            .scales = calloc(command->step_count, sizeof *chain->scales),
                            .type = shape->type};
    if (!chain->steps || !chain->scales) {
        report_error(file, "out of memory");
        return false;
    }
    pxw_plan_params_init(&chain->params, sizeof chain->params);
    chain->params.steps = chain->steps;
    chain->params.layout = command->load.layout;
    for (size_t i = 0; i < command->step_count; i++) {
        const step *step = &command->steps[i];
        pxw_scale_params *scale = &chain->scales[i];
        if (step->kind & (SCALE | CONVERT)) {
            if (!fit_scale(step, shape->channels, file, scale))
                return false;
            chain->type = scale->type = scale->type ? scale->type : chain->type;
            chain->steps[chain->params.step_count++] = (pxw_step){PXW_STEP_SCALE, scale};
        } else if (!sort_fits(&step->sort, shape, file)) {
            return false;
        } else if (step->kind == SORT) {
            chain->steps[chain->params.step_count++] = (pxw_step){PXW_STEP_SORT, &step->sort};
        }
    }
    return true;
}

void chain_free(chain *chain)
{
    free(chain->steps);
    free(chain->scales);
}
