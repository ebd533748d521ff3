#include "image.h"

const Choices AXES = {{"hwc", PXW_AXES_HWC}, {"chw", PXW_AXES_CHW}};
const Choices ORDERS = {{"gray", PXW_GRAY}, {"gray_alpha", PXW_GRAY_ALPHA},
                        {"rgb", PXW_RGB},   {"rgba", PXW_RGBA},
                        {"bgr", PXW_BGR},   {"bgra", PXW_BGRA},
                        {"argb", PXW_ARGB}, {"abgr", PXW_ABGR},
                        {"gbr", PXW_GBR}};

static const struct SampleType : Element {
    pxw_type type;
} SAMPLE_TYPES[] = {{{Array::Code::UInt, 1, "uint8"}, PXW_U8},
                    {{Array::Code::UInt, 2, "uint16"}, PXW_U16},
                    {{Array::Code::Float, 2, "float16"}, PXW_F16},
                    {{Array::Code::Bfloat, 2, "bfloat16"}, PXW_BF16},
                    {{Array::Code::Float, 4, "float32"}, PXW_F32}};

pxw_type type_of_dtype(const Value &value)
{
    if (value.is_text())
        return PXW_TYPE_AUTO;
    nb::str text(nb::getattr(value.object, "__name__", value.object));
    nb::str dtype(text.attr("removeprefix")("torch."));
    for (const SampleType &type : SAMPLE_TYPES)
        if (dtype.equal(nb::str(type.dtype)))
            return type.type;
    return PXW_TYPE_AUTO;
}

bool has_several_sizes(const pxw_image &view)
{
    for (int32_t i = 0; view.images && i < view.count; i++)
        if (view.images[i].width != view.width || view.images[i].height != view.height)
            return true;
    return false;
}

pxw_image image_of(const pxw_image &batch, int32_t index)
{
    if (batch.images)
        return batch.images[index];
    pxw_image image = batch;
    for (int c = 0; c < image.channels; c++)
        image.channel[c].data =
            static_cast<char *>(image.channel[c].data) + index * batch.image_stride;
    image.count = 1;
    image.image_stride = 0;
    return image;
}

static pxw_type sample_type_of(const Array &array)
{
    for (const SampleType &type : SAMPLE_TYPES)
        if (array.holds(type.code, type.size))
            return type.type;
    array.refuse_type("uint8, uint16, float16, bfloat16 or float32");
}

static const Element *element_of(pxw_type wanted)
{
    const SampleType *type = SAMPLE_TYPES;
    while (type->type != wanted)
        type++;
    return type;
}

/* Where each order puts its channels, as a view of one pixel shows. */
struct Slots {
    int channels, of[4];
};

static const auto SLOTS = [] {
    std::array<Slots, PXW_GBR + 1> all = {};
    char pixel[4];
    for (const Choice &order : ORDERS) {
        pxw_image view =
            pxw_view_interleaved(pixel, 1, 1, 0, pxw_order(order.value), PXW_U8, PXW_HOST);
        Slots &slots = all[size_t(order.value)];
        for (; slots.channels < view.channels; slots.channels++)
            slots.of[slots.channels] =
                int(static_cast<char *>(view.channel[slots.channels].data) - pixel);
    }
    return all;
}();

int channels_of(pxw_order order)
{
    return SLOTS[order].channels;
}

static pxw_order nearest_order(pxw_order wanted, int channels)
{
    if (channels_of(wanted) == channels)
        return wanted;
    bool blue_first = wanted == PXW_BGR || wanted == PXW_BGRA;
    const pxw_order usual[] = {PXW_GRAY, PXW_GRAY_ALPHA, blue_first ? PXW_BGR : PXW_RGB,
                               blue_first ? PXW_BGRA : PXW_RGBA};
    return usual[channels - 1];
}

static pxw_axes find_axes(const Array &array, pxw_axes given)
{
    bool first = array.size(array.axes - 3) <= 4 && given != PXW_AXES_HWC;
    bool last = array.size(array.axes - 1) <= 4 && given != PXW_AXES_CHW;
    if (first == last)
        wrong_value("%s has the shape %R, which %s", array.name, array.shape().ptr(),
                    first                   ? "could be HWC or CHW; say which with input_axes"
                    : given == PXW_AXES_HWC ? "has more than 4 channels if its axes are HWC"
                    : given == PXW_AXES_CHW
                        ? "has more than 4 channels if its axes are CHW"
                        : "has no axis of 1 to 4 channels; a batch of gray images needs one");
    return first ? PXW_AXES_CHW : PXW_AXES_HWC;
}

static void check_axes(const Array &array, size_t most)
{
    if (array.axes < 2 || array.axes > most)
        wrong_value("%s has the shape %R, but must have from 2 to %zu axes", array.name,
                    array.shape().ptr(), most);
    for (size_t axis = 0; axis < array.axes; axis++)
        if (array.size(axis) == 0)
            wrong_value("%s is empty, with the shape %R", array.name, array.shape().ptr());
}

/* All but the channels. */
static pxw_image outline_of(const Array &array, bool batch, size_t row_axis)
{
    pxw_image view = {};
    view.width = array.size(row_axis + 1);
    view.height = array.size(row_axis);
    if (int64_t(view.width) * view.height > INT32_MAX) /* Before a result is allocated. */
        wrong_value("%s has more than 2^31 - 1 pixels", array.name);
    view.type = sample_type_of(array);
    view.memory = array.memory;
    view.gpu = std::max(array.gpu, 0);
    view.count = batch ? array.size(0) : 1;
    view.image_stride = batch ? array.stride(0) : 0;
    return view;
}

pxw_image Image::add_array(Array array, const Form &expected)
{
    check_axes(array, 4);
    form.batch = array.axes == 4;
    form.channel_axis = array.axes > 2;
    form.axes = form.channel_axis ? find_axes(array, expected.axes) : expected.axes;
    bool planes = form.channel_axis && form.axes == PXW_AXES_CHW;
    size_t rows = size_t(form.batch) + planes, channels = array.axes - (planes ? 3 : 1);

    pxw_image view = outline_of(array, form.batch, rows);
    view.channels = form.channel_axis ? array.size(channels) : 1;
    view.alpha = form.alpha = expected.alpha;
    form.order = nearest_order(expected.order, view.channels);
    for (int c = 0; c < view.channels; c++) {
        ptrdiff_t slot = SLOTS[form.order].of[c];
        view.channel[c] = {array.data + slot * array.stride(channels), array.stride(rows + 1),
                           array.stride(rows)};
    }
    arrays.push_back(std::move(array));
    return view;
}

static void describe_chroma(const Array &luma, const Array &u, const Array &v, pxw_yuv &yuv)
{
    size_t rows = luma.axes - 2;
    bool fits = u.axes == luma.axes && u.shape().equal(v.shape()) &&
                (rows == 0 || u.size(0) == luma.size(0));
    auto halved = [&](size_t axis) {
        bool smaller = fits && u.size(axis) != luma.size(axis);
        fits &= !smaller || u.size(axis) == (luma.size(axis) - 1) / 2 + 1;
        return smaller;
    };
    yuv.half_height = halved(rows);
    yuv.half_width = halved(rows + 1);
    if (!fits)
        wrong_value("%s has u and v of the shapes %R and %R, which do not fit y's %R", luma.name,
                    u.shape().ptr(), v.shape().ptr(), luma.shape().ptr());
    for (const Array *plane : {&u, &v})
        if (sample_type_of(*plane) != sample_type_of(luma) || plane->gpu != luma.gpu)
            wrong_value("%s has planes of different types or devices", luma.name);
}

pxw_image Image::add_frame(const char *name, nb::handle frame, Access access)
{
    size_t first = arrays.size();
    for (const char *plane : {"y", "u", "v"})
        if (nb::object samples = frame.attr(plane); !samples.is_none() || arrays.size() == first)
            arrays.emplace_back(name, samples, access);
    const Array *planes = &arrays[first];
    check_axes(planes[0], 3);
    size_t rows = planes[0].axes - 2;
    pxw_image view = outline_of(planes[0], rows > 0, rows);
    view.channels = int32_t(arrays.size() - first);
    if (view.channels == 2)
        wrong_value("%s needs both u and v, or neither", name);
    if (view.channels == 3)
        describe_chroma(planes[0], planes[1], planes[2], view.yuv);
    for (int c = 0; c < view.channels; c++) {
        view.channel[c] = {planes[c].data, planes[c].stride(rows + 1), planes[c].stride(rows)};
        if (view.count > 1 && planes[c].stride(0) != view.image_stride)
            wrong_value("%s is a batch whose planes lie in separate arrays; give a list", name);
    }
    auto field = [&](const char *name) { return Value{name, frame.attr(name)}; };
    view.yuv.matrix = pxw_matrix(field("matrix").whole<uint16_t>());
    view.yuv.full_range = field("full_range").flag();
    view.yuv.bits = field("bits").whole<uint8_t>();
    view.yuv.low_zeros = field("low_zeros").whole<uint8_t>();
    form = {PXW_AXES_HWC, nearest_order({}, view.channels), rows > 0, true};
    return view;
}

pxw_image Image::add(const char *name, nb::handle object, Access access, const Form &expected)
{
    pxw_image view = PyType_IsSubtype(Py_TYPE(object.ptr()), (PyTypeObject *)package.Yuv.ptr())
                         ? add_frame(name, object, access)
                         : add_array(Array(name, object, access), expected);
    return access == Access::read ? pxw_view_read_only(&view) : view;
}

Image::Image(const char *name, nb::handle given, Access access, const Form &expected)
    : object(nb::borrow(given))
{
    if (!is_list(given)) {
        view = add(name, given, access, expected);
        return;
    }
    for (nb::handle item : given) {
        listed.push_back(add(name, item, access, expected));
        if (form.batch)
            wrong_value("%s is a list, and so must hold single images, not batches", name);
    }
    if (listed.empty())
        wrong_value("%s is an empty list", name);
    view = pxw_view_batch(listed.data(), int32_t(listed.size()));
    if (view.width == 0)
        wrong_value("%s is a list of %zu images, which is too long", name, listed.size());
    form.batch = true;
}

Image::Image(Array array, const Form &expected) : object(array.object)
{
    view = add_array(std::move(array), expected);
}

Image Image::guide(const char *name, nb::handle object, const Image &guided)
{
    Array array(name, object, Access::read);
    if (array.holds(Array::Code::Bool, 1))
        array = Array(name, array.kind->from_bool(object), Access::read);
    Form expected = guided.form;
    expected.alpha = {};
    if (array.axes == 3 && guided.view.count > 1 && array.size(0) == guided.view.count &&
        (array.size(2) > 4 ||
         (array.size(1) == guided.view.height && array.size(2) == guided.view.width)))
        wrong_value("%s has the shape %R; give it a channel axis if it is one for each image", name,
                    array.shape().ptr());
    /* Its own shape tells its axes, if it can. */
    if (array.axes > 2 && std::max(array.size(array.axes - 3), array.size(array.axes - 1)) > 4)
        expected.axes = PXW_AXES_AUTO;
    Image guide(std::move(array), expected);
    guide.view = pxw_view_read_only(&guide.view);
    return guide;
}

Image Image::make(const Kind &kind, const pxw_image &shape, const Form &form)
{
    bool planes = form.axes == PXW_AXES_CHW;
    Layout layout = {element_of(shape.type), gpu_of(shape)};
    if (form.batch)
        layout.add_axis(size_t(shape.count));
    if (planes)
        layout.add_axis(size_t(shape.channels));
    layout.add_axis(size_t(shape.height));
    layout.add_axis(size_t(shape.width));
    if (!planes && (form.channel_axis || form.batch || shape.channels > 1))
        layout.add_axis(size_t(shape.channels));
    Form expected = {planes ? PXW_AXES_CHW : PXW_AXES_HWC, form.order};
    expected.alpha = shape.alpha;
    return Image(Array(kind, layout), expected);
}

Image Image::make(const Kind &kind, const std::vector<pxw_image> &shapes, Form form)
{
    pxw_image all = shapes.front();
    all.images = shapes.data();
    all.count = int32_t(shapes.size());
    if (!has_several_sizes(all))
        return make(kind, all, form);
    form.batch = false;
    nb::list objects;
    Image list;
    for (const pxw_image &shape : shapes) {
        Image one = make(kind, shape, form);
        objects.append(one.object);
        list.listed.push_back(one.view);
        list.arrays.push_back(std::move(one.arrays.front()));
        list.form = one.form;
    }
    list.object = objects;
    list.view = pxw_view_batch(list.listed.data(), all.count);
    list.form.batch = true;
    return list;
}

void Image::join(Queue &queue) const
{
    for (const Array &array : arrays)
        queue.add(array);
}

void Image::require_single(const char *function) const
{
    if (form.batch)
        wrong_value("%s is a batch, but %s takes one image", arrays.front().name, function);
}
