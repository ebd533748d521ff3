#include "calls.h"

#include "picture.h"
#include "plans.h"

/* Of the pixels in a single row. */
static nb::object first_of(const Image &row, int32_t count)
{
    nb::slice first(count), all(INT32_MAX);
    if (count == row.view.width)
        return row.object;
    return row.form.channel_axis && row.form.axes == PXW_AXES_CHW
               ? row.object[nb::make_tuple(all, all, first)]
               : row.object[nb::make_tuple(all, first)];
}

static nb::object unique(nb::handle image, nb::handle out, nb::dict options)
{
    Keywords keywords("unique", options);
    std::vector<Step> steps;
    steps.emplace_back("unique", keywords);
    Settings settings;
    settings.read_input(keywords);
    settings.read_output(keywords);
    settings.read_device(keywords);
    keywords.finish();

    Image given = settings.source(image);
    given.require_single("unique");
    Form form = settings.result_form(given);
    bool converts = channels_of(form.order) != given.view.channels || given.view.yuv.matrix;
    Image source =
        converts ? run_steps(common_workers(), {}, settings, given, nb::none()) : std::move(given);
    pxw_image shape = source.view;
    shape.width *= shape.height;
    shape.height = 1;
    Image row = Image::make(source.kind(), shape, form);

    Queue queue;
    source.join(queue);
    int32_t dropped;
    {
        Chain chain(steps, source, source.form, nullptr, queue);
        Call call(common_workers(), settings, queue);
        call(pxw_unique, &source.view, &row.view, call.fit(chain).unique, &shape.width, &dropped);
    }
    if (shape.width == 0)
        wrong_value("unique leaves nothing of image: every pixel has a NaN");
    if (dropped > 0)
        warn("unique dropped %d pixel%s with a NaN", dropped, dropped > 1 ? "s" : "");

    Image result = out.is_none() ? Image::make(source.kind(), shape, form)
                                 : Image("out", out, Access::write, form);
    const pxw_image &room = result.view;
    if (room.height != 1 || room.width < shape.width || room.channels != shape.channels ||
        room.type != shape.type || result.form.batch || room.yuv.matrix)
        wrong_value(
            "out must be one row with the image's type and channels, and room for %d pixels",
            shape.width);
    result.join(queue);
    pxw_image from = pxw_view_crop(&row.view, 0, 0, shape.width, 1);
    pxw_image to = pxw_view_crop(&room, 0, 0, shape.width, 1);
    Call(common_workers(), settings, queue)(pxw_convert, &from, &to);
    return inherit(first_of(result, shape.width), image, from.alpha, {false, true}, !out.is_none());
}

/* An image that is only looked at, where it lies. */
struct Examined {
    Settings settings;
    Image image;
    Queue queue;

    Examined(const char *function, nb::handle given, const nb::dict &options)
        : settings(read(function, options)), image(settings.source(given))
    {
        image.join(queue);
    }

    static Settings read(const char *function, const nb::dict &options)
    {
        Keywords keywords(function, options);
        Settings settings;
        settings.read_input(keywords);
        keywords.finish();
        return settings;
    }
};

/* A new NumPy array of (C, size), or (N, C, size) for a batch. */
static Array table_for(const Image &image, size_t size)
{
    static const Element real = {Array::Code::Float, sizeof(double), "float64"};
    Layout layout = {&real, -1};
    if (image.form.batch)
        layout.add_axis(size_t(image.view.count));
    layout.add_axis(size_t(image.view.channels));
    layout.add_axis(size);
    return Array(numpy_kind(), layout);
}

/* For each channel the fields of a Statistics, the last as x and y. */
static nb::object measure(nb::handle given, nb::dict options)
{
    auto [settings, image, queue] = Examined("measure", given, options);
    std::vector<pxw_statistics> found(size_t(image.view.count));
    Call(common_workers(), settings, queue)(pxw_measure_batch, &image.view, found.data(),
                                            image.view.count);
    using Row = std::array<double, 7>;
    Array table = table_for(image, Row().size());
    Row *row = reinterpret_cast<Row *>(table.data);
    for (const pxw_statistics &one : found)
        for (int c = 0; c < image.view.channels; c++) {
            const auto &[min, max, mean, nans, infinities] = one.channel[c];
            *row++ = {min,
                      max,
                      mean,
                      double(nans),
                      double(infinities),
                      double(one.first_nonfinite_x),
                      double(one.first_nonfinite_y)};
        }
    return table.object;
}

static nb::object quantiles(nb::handle given, nb::handle wanted, nb::dict options)
{
    auto [settings, image, queue] = Examined("quantiles", given, options);
    std::vector<double> percents;
    for (const Value &percent : Value{"percents", nb::borrow(wanted)}.items(0, SIZE_MAX))
        percents.push_back(percent.real());
    Array values = table_for(image, percents.size());
    Call(common_workers(), settings, queue)(pxw_quantiles, &image.view, percents.data(),
                                            percents.size(),
                                            reinterpret_cast<double *>(values.data));
    return values.object;
}

static pxw_key_type key_type_of(const Array &keys)
{
    using Code = Array::Code;
    for (auto [code, narrow, wide] : {std::tuple(Code::Int, PXW_KEYS_I32, PXW_KEYS_I64),
                                      std::tuple(Code::UInt, PXW_KEYS_U32, PXW_KEYS_U64),
                                      std::tuple(Code::Float, PXW_KEYS_F32, PXW_KEYS_F64)})
        if (keys.holds(code, 4) || keys.holds(code, 8))
            return keys.element_size == 4 ? narrow : wide;
    keys.refuse_type("integers or floats of 32 or 64 bits");
}

/* What lies along its other axes counts as one element. */
static pxw_array as_companion(const Array &array, const Array &keys, Queue &queue)
{
    if (array.axes == 0 || array.size(0) != keys.size(0))
        wrong_value("%s has the shape %R, but there are %d keys", array.name, array.shape().ptr(),
                    keys.size(0));
    if (array.gpu != keys.gpu)
        wrong_value("%s must be on the device of keys", array.name);
    array.require_contiguous();
    queue.add(array);
    size_t element_size = array.element_size;
    for (size_t axis = 1; axis < array.axes; axis++)
        element_size *= size_t(array.size(axis));
    return {array.data, element_size};
}

static void sort_arrays(nb::handle given_keys, nb::tuple given_companions, nb::dict options)
{
    Keywords keywords("sort_arrays", options);
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    Settings settings;
    keywords.read("descending", params.descending);
    keywords.read("nan", params.nan, {{"last", PXW_NAN_LAST}, {"first", PXW_NAN_FIRST}});
    keywords.read("threads", settings.threads);
    Value permutation = keywords.take("permutation");
    keywords.finish();

    Array keys("keys", given_keys, Access::write);
    if (keys.axes != 1)
        wrong_value("keys has the shape %R, but must have one axis", keys.shape().ptr());
    Queue queue;
    as_companion(keys, keys, queue);
    std::list<Array> held;
    std::vector<pxw_array> companions;
    for (nb::handle given : given_companions)
        companions.push_back(as_companion(
            held.emplace_back("one of companions", given, Access::write), keys, queue));
    if (permutation) {
        const Array &indices = held.emplace_back("permutation", permutation.object, Access::write);
        params.permutation = indices.as_indices(keys.shape(), keys.gpu);
        queue.add(indices);
    }
    params.companions = companions.data();
    params.companion_count = companions.size();
    params.memory = keys.memory;
    params.gpu = std::max(keys.gpu, 0);
    Call(common_workers(), settings, queue)(pxw_sort_arrays, keys.data, key_type_of(keys),
                                            size_t(keys.size(0)), &params);
}

void define_calls(nb::module_ &module)
{
    auto any = nb::arg().none();
    module.def("unique", unique, any, any, nb::arg());
    module.def("measure", measure, any, nb::arg());
    module.def("quantiles", quantiles, any, any, nb::arg());
    module.def("sort_arrays", sort_arrays, any, nb::arg(), nb::arg());
}
