/* What makes one value wrong, whatever the others are. */
#include "base/view.h"
#include "options/values.h"

static const char *const channel_names[] = {"", "gray", "gray with alpha", "RGB", "RGBA"};

static pxw_status check_choice(fault *fault, const char *name, const pxw_value *value)
{
    for (int32_t i = 0; value->option->names[i]; i++)
        if (i == value->choice && value->option->names[i][0])
            return PXW_OK;
    return REFUSE(fault, "%s is %d, which stands for none of its names", name, value->choice);
}

static pxw_status check_count(fault *fault, const char *name, const pxw_value *value, int least,
                              int most)
{
    if (value->count >= least && value->count <= most)
        return PXW_OK;
    if (least == most)
        return REFUSE(fault, "%s takes %d number%s, not %d", name, most, most == 1 ? "" : "s",
                      value->count);
    return REFUSE(fault, "%s takes %d to %d numbers, not %d", name, least, most, value->count);
}

pxw_status value_check_shape(fault *fault, const char *name, const pxw_value *value)
{
    const pxw_option *option = value->option;
    if (value->percents && option->percents == PXW_PERCENTS_NEVER)
        return REFUSE(fault, "%s takes no percentages", name);
    switch (option->kind) {
    case PXW_VALUE_FLAG:
        break;
    case PXW_VALUE_NUMBERS:
        return check_count(fault, name, value, option->count, option->count);
    case PXW_VALUE_SIZE:
        return check_count(fault, name, value, 1, 2);
    case PXW_VALUE_CHANNELS:
        return check_count(fault, name, value, 1, 4);
    case PXW_VALUE_NAME:
    case PXW_VALUE_TYPE:
    case PXW_VALUE_KEY_RANGE:
        TRY(check_count(fault, name, value, option->count, option->count));
        return check_choice(fault, name, value);
    case PXW_VALUE_NAME_OR_NUMBER:
        return value->count ? check_count(fault, name, value, 1, 1)
                            : check_choice(fault, name, value);
    case PXW_VALUE_IMAGE:
    case PXW_VALUE_INDICES:
        return value->image ? PXW_OK : REFUSE(fault, "%s has no image", name);
    case PXW_VALUE_PER_IMAGE:
        return value->rows && value->count > 0 ? PXW_OK : REFUSE(fault, "%s is empty", name);
    }
    return PXW_OK;
}

static pxw_status check_number(fault *fault, const char *name, const pxw_option *option, int place,
                               double number, bool from_c)
{
    place = option->range[1].name ? place : 0;
    const pxw_range *range = &option->range[place];
    const char *field = from_c ? row_of(option)->field_names[place] : NULL;
    const char *part = range->name && !field ? range->name : "", *whose = *part ? "'s " : "";
    name = field ? field : name;
    if (!(number >= range->low && number <= range->high)) {
        if (!isfinite(number) && isfinite(range->high))
            return REFUSE(fault, "%s%s%s must be finite", name, whose, part);
        return REFUSE(fault, "%s%s%s is %.10g, but must be from %.10g to %.10g", name, whose, part,
                      number, range->low, range->high);
    }
    if (option->whole && number != floor(number))
        return REFUSE(fault, "%s takes whole numbers, not %.10g", name, number);
    return option->nonzero && number == 0 ? REFUSE(fault, "%s cannot be zero", name) : PXW_OK;
}

pxw_status value_check_range(fault *fault, const char *name, const pxw_value *value, bool from_c)
{
    const pxw_option *option = value->option;
    if (option->kind == PXW_VALUE_PER_IMAGE) {
        for (size_t i = 0; i < (size_t)value->count * (size_t)option->count; i++)
            TRY(check_number(fault, name, option, 0, value->rows[i], from_c));
        return PXW_OK;
    }
    for (int32_t i = 0; i < value->count && i < 4; i++)
        TRY(check_number(fault, name, option, i > 0, value->number[i], from_c));
    double low = value->number[0], high = value->number[1];
    bool distinct = row_of(option)->distinct;
    bool wraps =
        option->kind == PXW_VALUE_KEY_RANGE && traits_of_key((pxw_key)value->choice).degrees;
    if (option->rising && !wraps && (distinct ? low >= high : low > high))
        return REFUSE(fault, "%s: low (%g) must be %s high (%g)", name, low,
                      distinct ? "below" : "at most", high);
    return PXW_OK;
}

pxw_status check_key_fits(fault *fault, const char *name, pxw_key key, const pxw_image *input)
{
    if (!input || key != PXW_KEY_ALPHA || view_alpha(input) != PXW_ALPHA_NONE)
        return PXW_OK;
    return REFUSE(fault, "%s alpha needs an alpha channel, but the image has no alpha", name);
}

/* Three values leave a fourth channel alone, and a fourth value waits for one. */
static pxw_status check_channels(fault *fault, const char *name, int count, int channels)
{
    if (count == 1 || count == channels || (count >= 3 && channels >= 3))
        return PXW_OK;
    return REFUSE(fault, "%s has %d values, but the image is %s, which takes %s", name, count,
                  channel_names[channels],
                  channels == 1   ? "1; --channels rgb would make it RGB"
                  : channels == 2 ? "1 or 2; --channels rgba would make it RGBA"
                                  : "1, 3 or 4");
}

pxw_status value_check_input(fault *fault, const char *name, const pxw_value *value,
                             const pxw_image *input)
{
    pxw_value_kind kind = value->option->kind;
    const pxw_image *image = value->image;
    if (kind == PXW_VALUE_CHANNELS)
        return check_channels(fault, name, value->count, input->channels);
    if (kind != PXW_VALUE_IMAGE && kind != PXW_VALUE_INDICES)
        return PXW_OK;
    bool resized = kind == PXW_VALUE_IMAGE;
    if (resized ? !views_have_one_aspect(image, input)
                : image->width != input->width || image->height != input->height)
        return REFUSE(fault, "the image is %dx%d, but that of %s is %dx%d%s", input->width,
                      input->height, name, image->width, image->height,
                      resized ? ", which has other proportions" : "");
    if (kind == PXW_VALUE_INDICES && view_count(image) != view_count(input))
        return REFUSE(fault, "%s has room for %d images, but there are %d", name, view_count(image),
                      view_count(input));
    return PXW_OK;
}
