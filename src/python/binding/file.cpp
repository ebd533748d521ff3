#include "file.h"

#include <map>

const Choices MATRICES = {{"601", PXW_BT601}, {"709", PXW_BT709}, {"2020", PXW_BT2020}};

Path::Path(nb::handle given) : object(nb::borrow(given))
{
    PyObject *bytes = nullptr;
    if (!given.is_none() && !PyUnicode_FSConverter(given.ptr(), &bytes))
        throw nb::python_error();
    encoded = nb::steal<nb::bytes>(bytes);
}

void Path::fail(pxw_status status, const char *message) const
{
    ::fail(status, message, object);
}

void Path::warn(const char *warning) const
{
    object.is_none() ? ::warn("%s", warning) : ::warn("%S: %s", object.ptr(), warning);
}

Input::Input(nb::handle given) : path(PyMemoryView_Check(given.ptr()) ? nb::none() : given)
{
    if (path.object.is_none()) {
        content = nb::bytes(given.attr("obj"));
        source = {nullptr, content.c_str(), content.size()};
    } else {
        source = {path.encoded.c_str(), nullptr, 0};
    }
}

bool read_cuda_codec(Keywords &keywords)
{
    bool cuda = false;
    keywords.read("codec", cuda, {{"cpu", false}, {"cuda", true}});
    return cuda;
}

/* By their GPU, and whether they have nvJPEG. Never destroyed: at exit, CUDA may be gone. */
static auto &codecs = *new std::map<std::pair<int, bool>, std::shared_ptr<pxw_cuda_codec>>;

Codec cuda_codec(const Queue &queue, bool with_nvjpeg)
{
    std::pair key = {queue.gpu, with_nvjpeg};
    if (!codecs.count(key)) {
        pxw_cuda_codec *made;
        File(nb::none())(with_nvjpeg ? pxw_cuda_codec_create : pxw_cuda_codec_create_exact,
                         queue.gpu, &made);
        /* Another thread may have been quicker. */
        codecs.emplace(key, std::shared_ptr<pxw_cuda_codec>(made, pxw_cuda_codec_destroy));
    }
    return {codecs.at(key), queue.stream};
}

void release_codecs()
{
    codecs.clear();
}

File::File(nb::handle path, Codec codec) : path(path), codec(codec), io(pxw_io_create())
{
    if (!io)
        throw std::bad_alloc();
    pxw_io_set_progress(io.get(), Unlocked::on_progress, &unlocked);
    pxw_io_set_cuda_codec(io.get(), codec.shared.get(), codec.stream);
}

pxw_image File::open(const Input &input, const pxw_load_params &params)
{
    pxw_image shape;
    if (input.source.path)
        (*this)(pxw_open, input.source.path, &params, &shape);
    else
        (*this)(pxw_open_memory, input.source.data, input.source.size, &params, &shape);
    return shape;
}

void File::pass_on_warnings() const
{
    for (size_t i = 0; const char *warning = pxw_io_warning(io.get(), i); i++)
        path.warn(warning);
}

pxw_format read_format(const Value &value)
{
    pxw_format format = pxw_format_from_name(nb::str(value.object).c_str());
    if (!format)
        wrong_value("%s has %R, which is no format's extension", value.name, value.object.ptr());
    return format;
}

pxw_load_params read_load_params(Keywords &keywords)
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMATS_ALL;
    bool orient = true;
    keywords.read("input_axes", params.input_axes, AXES);
    keywords.read("orient", orient);
    params.no_orient = !orient;
    keywords.read("srgb", params.srgb);
    keywords.read("max_pixels", params.max_pixels);
    keywords.read("yuv_matrix", params.yuv_matrix, MATRICES);
    if (Value formats = keywords.take("formats")) {
        params.formats = 0;
        for (const Value &format : formats.items(1, SIZE_MAX))
            params.formats |= PXW_FORMAT_BIT(read_format(format));
    }
    return params;
}
