#include "tools/cli/options/chain.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <math.h>
#include <stdlib.h>

static const char *const channel_names[] = {"", "gray", "gray with alpha", "RGB", "RGBA"};

/* Gives each channel its value from the list; those without one keep what `values` holds. */
static bool spread(const chain *chain, const char *option, const numbers *list, double values[4])
{
    int channels = chain->result.channels, colours = channels < 3 ? 1 : 3;
    if (list->count > 1 && list->count != channels && (list->count < 3 || channels < 3))
        return report_error(chain->file, "%s has %d values, but the image is %s, which takes %s",
                            option, list->count, channel_names[channels],
                            channels == 1   ? "1; --channels rgb would load it as RGB"
                            : channels == 2 ? "1 or 2; --channels rgba would load it as RGBA"
                                            : "1, 3 or 4");
    for (int c = 0; c < (list->count == 1 ? colours : list->count); c++)
        values[c] = list->value[list->count == 1 ? 0 : c];
    return true;
}

static void warn_of_stored_units(const chain *chain, const char *option, bool suspect)
{
    if (suspect && !type_is_float(chain->result.type))
        report_warning_once(
            chain->file, "%s takes shares of full scale, from 0 to 1; divide stored values by %u",
            option, type_full_scale(chain->result.type));
}

static bool is_above_one(double level)
{
    return isfinite(level) && level > 1;
}

static void warn_of_scale(const chain *chain, const step *step, const pxw_scale_params *scale)
{
    bool mean = false, std = false, offset = false;
    for (int c = 0; c < 4; c++) {
        mean |= c < step->mean.count && is_above_one(step->mean.value[c]);
        std |= c < step->std.count && is_above_one(step->std.value[c]);
        /* A large offset is in order where the gain brings some samples back into range. */
        offset |= scale->offset[c] + fmin(scale->gain[c], 0) > 1 ||
                  scale->offset[c] + fmax(scale->gain[c], 0) < 0;
    }
    warn_of_stored_units(chain, mean ? "--mean" : "--std", mean || std);
    warn_of_stored_units(chain, "--offset",
                         offset && step->offset.count && !type_is_float(scale->type));
}

static void set_tones(pxw_scale_params *scale, const step *step)
{
    scale->from_srgb = step->from_srgb || step->linear;
    scale->to_srgb = step->to_srgb || step->linear;
    scale->fill_nan = first_given(step->given, "--fill-nan");
    scale->nan_fill = step->nan_fill;
    scale->levels = step->levels.count > 0;
    if (scale->levels) {
        scale->low_percent = step->levels.value[0];
        scale->high_percent = step->levels.value[1];
    }
}

bool add_scale(chain *chain, const step *step)
{
    pxw_scale_params *scale = &chain->scales[chain->params.step_count];
    chain->steps[chain->params.step_count++] = (pxw_step){PXW_STEP_SCALE, scale};
    pxw_scale_params_init(scale, sizeof *scale);
    bool normalises = step->mean.count || step->std.count;
    set_tones(scale, step);
    chain->recolours |= scale->from_srgb != scale->to_srgb;
    bool gives_light = scale->from_srgb && !scale->to_srgb;
    scale->type = step->type                  ? step->type
                  : normalises || gives_light ? PXW_F32
                                              : chain->result.type;
    double mean[4] = {0}, std[4] = {1, 1, 1, 1};
    if (!spread(chain, "--mean", &step->mean, mean) || !spread(chain, "--std", &step->std, std))
        return false;
    for (int c = 0; normalises && c < 4; c++) {
        scale->gain[c] = 1 / std[c];
        scale->offset[c] = -mean[c] / std[c];
    }
    if (!spread(chain, "--gain", &step->gain, scale->gain) ||
        !spread(chain, "--offset", &step->offset, scale->offset))
        return false;
    warn_of_scale(chain, step, scale);
    chain->result.type = scale->type;
    return true;
}

bool add_convert(chain *chain, const step *step)
{
    chain->may_clip[chain->params.step_count] =
        type_is_float(chain->result.type) && type_full_scale(step->type) > 1;
    return add_scale(chain, step);
}

static bool key_fits(const chain *chain, const char *option, pxw_key key)
{
    if (key != PXW_KEY_ALPHA || chain->result.channels % 2 == 0)
        return true;
    return report_error(chain->file, "%s alpha needs an alpha channel, but the image is %s", option,
                        channel_names[chain->result.channels]);
}

static bool add_selecting(chain *chain, pxw_step_kind kind, const pxw_sort_params *sort)
{
    chain->steps[chain->params.step_count++] = (pxw_step){kind, sort};
    warn_of_stored_units(chain, "--threshold", is_above_one(sort->low) || is_above_one(sort->high));
    for (const pxw_key_range *range = sort->select; range < sort->select + sort->select_count;
         range++) {
        if (!key_fits(chain, "--select", range->key))
            return false;
        bool large = is_above_one(range->low) || is_above_one(range->high);
        warn_of_stored_units(chain, "--select", large && range->key != PXW_KEY_HUE);
    }
    return true;
}

bool add_sort(chain *chain, const step *step)
{
    warn_of_stored_units(chain, "--edges", is_above_one(step->sort.edges));
    return add_selecting(chain, PXW_STEP_SORT, &step->sort) &&
           key_fits(chain, "--key", step->sort.key);
}

bool add_mask(chain *chain, const step *step)
{
    bool fits = add_selecting(chain, PXW_STEP_MASK, &step->sort);
    chain->result.channels = 1;
    chain->result.type = PXW_U8;
    chain->recolours = true;
    return fits;
}

bool add_unique(chain *chain, const step *step)
{
    pxw_unique_params_init(&chain->unique, sizeof chain->unique);
    chain->unique.key = step->sort.key;
    chain->unique.descending = step->sort.descending;
    return key_fits(chain, "--key", step->sort.key);
}

static bool guide_fits(const guide *guide, const pxw_image *shape, const char *file)
{
    if (guide->image.width == shape->width && guide->image.height == shape->height)
        return true;
    return report_error(file, "the image is %dx%d, but that of %s is %dx%d", shape->width,
                        shape->height, guide->option, guide->image.width, guide->image.height);
}

bool chain_make(chain *chain, const command *command, const guide *guides, place place,
                const pxw_image *shape, const char *file)
{
    *chain = (struct chain){.file = file,
                            .result = *shape,
                            .moved = calloc(command->step_count, sizeof *chain->moved),
                            .steps = calloc(command->step_count, sizeof *chain->steps),
                            .scales = calloc(command->step_count, sizeof *chain->scales),
                            .may_clip = calloc(command->step_count, sizeof *chain->may_clip)};
    pxw_plan_params_init(&chain->params, sizeof chain->params);
    chain->params.steps = chain->steps;
    chain->params.layout = command->load.layout;
    if (!chain->moved || !chain->steps || !chain->scales || !chain->may_clip)
        return report_error(file, "out of memory");
    bool fits = true;
    for (size_t i = 0; fits && i < command->step_count; i++)
        fits =
            step_at(moment_of(command, place), &command->steps[i], &chain->moved[i]) &&
            (!command->steps[i].kind->add || command->steps[i].kind->add(chain, &chain->moved[i]));
    for (size_t i = 0; fits && i < command->guide_count; i++) {
        *(const pxw_image **)(void *)((char *)chain->moved + guides[i].field) = &guides[i].image;
        pxw_sort_params *sort = &chain->moved[guides[i].field / sizeof *chain->moved].sort;
        sort->same_bend |= sort->bend == &guides[i].image && !guides[i].changes;
        fits = guide_fits(&guides[i], shape, file);
    }
    return fits;
}

void chain_free(chain *chain)
{
    free(chain->moved);
    free(chain->steps);
    free(chain->scales);
    free(chain->may_clip);
    *chain = (struct chain){0};
}
