#include "files.h"

#include "plans.h"
#include <cstdlib>

static const Choices MATRICES = {{"601", PXW_BT601}, {"709", PXW_BT709}, {"2020", PXW_BT2020}};

/* A handle for one file. `path` is None for one in memory. */
class File
{
  public:
    explicit File(nb::handle path) : path(path), io(pxw_io_create())
    {
        if (!io)
            throw std::bad_alloc();
        pxw_io_set_progress(io.get(), Unlocked::on_progress, &unlocked);
        PyObject *encoded = nullptr;
        if (!path.is_none() && !PyUnicode_FSConverter(path.ptr(), &encoded))
            throw nb::python_error();
        name = nb::steal<nb::bytes>(encoded);
    }

    /* Calls a function of the library with the handle, and raises its failure. */
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments... arguments)
    {
        if (pxw_status status = unlocked([&] { return function(io.get(), arguments...); }))
            fail(status, pxw_io_error(io.get()), path);
    }

    void pass_on_warnings() const
    {
        for (size_t i = 0; const char *warning = pxw_io_warning(io.get(), i); i++)
            path.is_none() ? warn("%s", warning) : warn("%S: %s", path.ptr(), warning);
    }

    const nb::handle path;
    nb::bytes name;
    const Owned<pxw_io, pxw_io_destroy> io;

  private:
    Unlocked unlocked;
};

static pxw_format read_format(const Value &value)
{
    pxw_format format = pxw_format_from_name(nb::str(value.object).c_str());
    if (!format)
        wrong_value("%s has %R, which is no format's extension", value.name, value.object.ptr());
    return format;
}

static pxw_load_params any_format()
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMATS_ALL;
    return params;
}

static nb::object load(nb::handle path, nb::bytes content, nb::dict options)
{
    Keywords keywords("load", options);
    pxw_load_params params = any_format();
    Settings settings;
    bool orient = true;
    settings.read_output(keywords);
    keywords.read("input_axes", params.input_axes, AXES);
    keywords.read("orient", orient);
    keywords.read("max_pixels", params.max_pixels);
    keywords.read("yuv_matrix", params.yuv_matrix, MATRICES);
    if (Value formats = keywords.take("formats")) {
        params.formats = 0;
        for (const Value &format : formats.items(1, SIZE_MAX))
            params.formats |= PXW_FORMAT_BIT(read_format(format));
    }
    keywords.finish();
    params.no_orient = !orient;
    params.channels = channels_of(settings.output.order);

    File file(path);
    pxw_image shape;
    if (path.is_none())
        file(pxw_open_memory, content.data(), content.size(), &params, &shape);
    else
        file(pxw_open, file.name.c_str(), &params, &shape);
    settings.output.channel_axis = false;
    Image image = Image::make(numpy_kind(), shape, settings.output);
    file(pxw_read_pixels, &image.view);
    file.pass_on_warnings();
    return image.object;
}

/* Files are written from plain pixels on the host. */
static Image on_host(Image image, const Settings &settings)
{
    if (image.view.memory != PXW_CUDA && !image.view.yuv.matrix)
        return image;
    pxw_image shape = image.view;
    shape.memory = PXW_HOST;
    Image room = Image::make(numpy_kind(), shape, settings.result_form(image));
    return run_steps(common_workers(), {}, settings, image, room.object);
}

/* Returns the file's content if there is no path. */
static nb::object save(nb::handle path, nb::handle given, nb::dict options)
{
    Keywords keywords("save", options);
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    Settings settings;
    settings.read_input(keywords);
    params.threads = settings.threads;
    if (Value format = keywords.take("format"))
        params.format = read_format(format);
    if (Value quality = keywords.take("quality")) {
        params.quality = quality.whole<int32_t>();
        params.lossy = true;
    }
    keywords.read("axes", params.axes, AXES);
    keywords.read("fps", params.fps);
    keywords.read("yuv_matrix", params.yuv_matrix, MATRICES);
    keywords.read("keep_metadata", params.keep_exif_and_xmp);
    Value like = keywords.take("like");
    keywords.finish();
    if (params.keep_exif_and_xmp && !like)
        wrong_value("keep_metadata needs like, the file to take it from");

    Image source = settings.source(given);
    source.require_single("save");
    Image image = on_host(std::move(source), settings);
    File file(path), model(like ? like.object : nb::none());
    if (like) {
        pxw_load_params loading = any_format();
        pxw_image shape;
        model(pxw_open, model.name.c_str(), &loading, &shape);
        params.metadata = pxw_input_metadata(model.io.get());
    }
    void *data = nullptr;
    size_t size;
    if (path.is_none())
        file(pxw_save_memory, &data, &size, &image.view, &params);
    else
        file(pxw_save, file.name.c_str(), &image.view, &params);
    Owned<void, free> content(data);
    file.pass_on_warnings();
    return content ? nb::object(nb::bytes(data, size)) : nb::none();
}

void define_files(nb::module_ &module)
{
    auto any = nb::arg().none();
    module.def("load", load, any, nb::arg(), nb::arg());
    module.def("save", save, any, any, nb::arg());
}
