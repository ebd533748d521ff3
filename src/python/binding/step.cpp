#include "step.h"

#include "image.h"
#include <string_view>

const Choices KEYS = {{"luminance", PXW_KEY_LUMINANCE},
                      {"lightness", PXW_KEY_LIGHTNESS},
                      {"value", PXW_KEY_VALUE},
                      {"minimum", PXW_KEY_MINIMUM},
                      {"intensity", PXW_KEY_INTENSITY},
                      {"saturation", PXW_KEY_SATURATION},
                      {"hue", PXW_KEY_HUE},
                      {"red", PXW_KEY_RED},
                      {"green", PXW_KEY_GREEN},
                      {"blue", PXW_KEY_BLUE},
                      {"alpha", PXW_KEY_ALPHA}};

/* Returns whether it was given. */
static bool read_pair(Keywords &keywords, const char *name, double &first, double &second)
{
    Value value = keywords.take(name);
    if (value) {
        std::array<double, 2> pair = value.pair();
        first = pair[0];
        second = pair[1];
    }
    return bool(value);
}

static ChannelList read_list(Keywords &keywords, const char *name)
{
    ChannelList list = {name, 0, {}};
    if (Value value = keywords.take(name))
        for (const Value &item : value.items(1, 4))
            list.value[list.count++] = item.real();
    return list;
}

static void read_conversion(Keywords &keywords, pxw_scale_params &scale)
{
    if (Value type = keywords.take("type"))
        scale.type = read_sample_type(type);
    if (Value fill = keywords.take("fill_nan")) {
        scale.fill_nan = true;
        scale.nan_fill = fill.real();
    }
    keywords.read("from_srgb", scale.from_srgb);
    keywords.read("to_srgb", scale.to_srgb);
}

static void read_gains(Keywords &keywords, Step &step)
{
    pxw_scale_params &scale = step.scale;
    step.gain = read_list(keywords, "gain");
    step.offset = read_list(keywords, "offset");
    step.mean = read_list(keywords, "mean");
    step.std = read_list(keywords, "std");
    scale.levels = read_pair(keywords, "levels", scale.low_percent, scale.high_percent);
    if ((step.mean.count || step.std.count) &&
        (step.gain.count || step.offset.count || scale.levels))
        wrong_value("mean and std take the place of gain, offset and levels");
    bool linear = false;
    keywords.read("linear", linear);
    scale.from_srgb |= linear;
    scale.to_srgb |= linear;
}

static void read_selection(Keywords &keywords, Step &step)
{
    pxw_sort_params &sort = step.sort;
    sort.threshold = read_pair(keywords, "threshold", sort.low, sort.high);
    sort.percentiles = read_pair(keywords, "percentiles", sort.low_percent, sort.high_percent);
    if (Value ranges = keywords.take("select"))
        for (const Value &range : ranges.items(0, PXW_MAX_KEY_RANGES)) {
            std::vector<Value> parts = Value{"each range of select", range.object}.items(3, 3);
            sort.select[sort.select_count++] = {
                parts[1].real(),
                parts[2].real(),
                Value{"a key of select", parts[0].object}.choice<pxw_key>(KEYS),
                {}};
        }
    step.mask = keywords.take("mask");
    keywords.read("invert", sort.invert);
}

static void read_lines(Keywords &keywords, Step &step)
{
    pxw_sort_params &sort = step.sort;
    if (Value along = keywords.take("along"); along && along.is_text()) {
        sort.along = along.choice<pxw_along>({{"image", PXW_ALONG_IMAGE},
                                              {"rows", PXW_ALONG_ROWS},
                                              {"columns", PXW_ALONG_COLUMNS},
                                              {"rays", PXW_ALONG_RAYS},
                                              {"circles", PXW_ALONG_CIRCLES},
                                              {"spiral", PXW_ALONG_SPIRAL}});
    } else if (along) {
        sort.along = PXW_ALONG_ANGLE;
        sort.degrees = along.real();
    }
    read_pair(keywords, "center", sort.center_x, sort.center_y);
    keywords.read("seam", sort.seam);
    if (Value wave = keywords.take("wave")) {
        std::vector<Value> parts = wave.items(2, 2);
        sort.wave_size = parts[0].whole<int32_t>();
        sort.wave_period = parts[1].whole<int32_t>();
    }
    step.bend = keywords.take("bend");
    keywords.read("bend_by", sort.bend_by);
}

static void read_spans(Keywords &keywords, pxw_sort_params &sort)
{
    keywords.read("edges", sort.edges);
    keywords.read("length", sort.length);
    keywords.read("jitter", sort.jitter);
    keywords.read("skip", sort.skip);
    keywords.read("seed", sort.seed);
    keywords.read("min_length", sort.min_length);
    keywords.read("amount", sort.amount);
}

static void read_order(Keywords &keywords, Step &step)
{
    keywords.read("key", step.sort.key, KEYS);
    step.key_image = keywords.take("key_image");
    keywords.read("descending", step.sort.descending);
    keywords.read("each_channel", step.sort.each_channel);
    keywords.read("nan", step.sort.nan,
                  {{"last", PXW_NAN_LAST}, {"first", PXW_NAN_FIRST}, {"keep", PXW_NAN_KEEP}});
    step.permutation = keywords.take("permutation");
}

Step::Step(const char *given_name, Keywords &keywords)
{
    static uint64_t steps_read;
    serial = ++steps_read;
    pxw_scale_params_init(&scale, sizeof scale);
    pxw_sort_params_init(&sort, sizeof sort);
    std::string_view name = given_name;
    kind = name == "sort" ? PXW_STEP_SORT : name == "mask" ? PXW_STEP_MASK : PXW_STEP_SCALE;
    if (kind == PXW_STEP_SCALE)
        read_conversion(keywords, scale);
    else
        read_selection(keywords, *this);
    if (name == "scale")
        read_gains(keywords, *this);
    if (kind == PXW_STEP_SORT) {
        read_lines(keywords, *this);
        read_spans(keywords, sort);
        read_order(keywords, *this);
    }
}
