#include "loading.h"

#include "file.h"
#include "picture.h"
#include <exception>
#include <pixweft/loader.h>

class Loader
{
  public:
    explicit Loader(Keywords &keywords)
    {
        bool orient = true;
        settings.read_output(keywords);
        settings.read_device(keywords);
        keywords.read("input_axes", params.input_axes, AXES);
        keywords.read("orient", orient);
        keywords.read("srgb", params.srgb);
        keywords.read("max_pixels", params.max_pixels);
        keywords.read("yuv_matrix", params.yuv_matrix, MATRICES);
        if (Value formats = keywords.take("formats")) {
            params.formats = 0;
            for (const Value &format : formats.items(1, SIZE_MAX))
                params.formats |= PXW_FORMAT_BIT(read_format(format));
        }
        bool cuda = read_cuda_codec(keywords);
        Value library = keywords.take("library");
        keywords.finish();
        params.no_orient = !orient;
        params.channels = channels_of(settings.output.order);
        settings.output.channel_axis = false;
        if (settings.device == (cuda ? PXW_DEVICE_CPU : PXW_DEVICE_CUDA))
            wrong_value("device must be a GPU with codec='cuda', and only then");
        kind = &kind_named(library ? library.object : nb::none(), cuda);
        if (cuda)
            start_codec();
    }

    pxw_load_params params = any_format();
    Codec codec;

    Image room_for(pxw_image shape) const
    {
        shape.memory = codec.shared ? PXW_CUDA : PXW_HOST;
        shape.gpu = settings.gpu;
        return Image::make(*kind, shape, settings.output);
    }

    /* Waits until no queued work uses the memory of new arrays. */
    void wait_for_room() const
    {
        if (codec.shared)
            Call(common_workers(), settings, queue)(pxw_synchronize);
    }

  private:
    Settings settings;
    Queue queue;
    const Kind *kind;

    void start_codec()
    {
        if (settings.gpu < 0)
            settings.gpu = nb::cast<int>(kind->described.attr("current_gpu")());
        auto stream = nb::cast<uintptr_t>(kind->stream(settings.gpu));
        settings.device = PXW_DEVICE_CUDA;
        queue = {kind, settings.gpu, reinterpret_cast<void *>(stream)};
        codec = cuda_codec(queue);
    }
};

/* From a path, or a memoryview of a file's bytes. It is opened without the GIL. */
struct Input {
    explicit Input(nb::handle given) : path(PyMemoryView_Check(given.ptr()) ? nb::none() : given)
    {
        if (path.object.is_none()) {
            content = nb::bytes(given.attr("obj"));
            source = {nullptr, content.c_str(), content.size()};
        } else {
            source = {path.encoded.c_str(), nullptr, 0};
        }
    }

    Path path;
    nb::bytes content;
    pxw_source source;
};

static nb::object load(nb::handle given, nb::dict options)
{
    Keywords keywords("load", options);
    Loader loader(keywords);
    Input input(given);
    File file(input.path.object, loader.codec);
    pxw_image shape;
    if (input.source.path)
        file(pxw_open, input.source.path, &loader.params, &shape);
    else
        file(pxw_open_memory, input.source.data, input.source.size, &loader.params, &shape);
    Image image = loader.room_for(shape);
    file(pxw_read_pixels, &image.view);
    file.pass_on_warnings();
    return as_picture(image.object, *pxw_input_colour(file.io.get()), shape.alpha);
}

/* Gives a pxw_loader arrays to fill, and its failures and warnings to Python. */
class Listing
{
  public:
    Listing(const Loader &loader, nb::list given, bool return_exceptions)
        : loader(loader), return_exceptions(return_exceptions), arrays(given.size())
    {
        if (!files)
            throw std::bad_alloc();
        for (nb::handle file : given)
            sources.push_back(inputs.emplace_back(file).source);
    }

    nb::list read(int threads)
    {
        pxw_loader_params params;
        pxw_loader_params_init(&params, sizeof params);
        params.load = &loader.params;
        params.threads = threads;
        params.codec = loader.codec.shared.get();
        params.user = this;
        params.allocate = allocate;
        params.progress = [](void *self, double share) {
            return Unlocked::on_progress(&static_cast<Listing *>(self)->unlocked, share);
        };
        pxw_status status = unlocked(
            [&] { return pxw_loader_run(files.get(), sources.data(), sources.size(), &params); });
        if (raised)
            std::rethrow_exception(raised);
        if (status)
            fail(status, pxw_loader_error(files.get()));
        nb::list results;
        for (size_t file = 0; file < inputs.size(); file++)
            results.append(result_of(file));
        return results;
    }

  private:
    const Loader &loader;
    const bool return_exceptions;
    const Owned<pxw_loader, pxw_loader_destroy> files{pxw_loader_create()};
    std::vector<Input> inputs;
    std::vector<pxw_source> sources;
    std::vector<nb::object> arrays;
    Unlocked unlocked;
    std::exception_ptr raised; /* It cannot pass through C. */

    static bool allocate(void *self, size_t first, size_t count, pxw_image *images)
    {
        Listing &listing = *static_cast<Listing *>(self);
        listing.unlocked.locked([&] {
            try {
                for (size_t i = 0; i < count; i++)
                    listing.make_room(first + i, images[i]);
                listing.loader.wait_for_room();
            } catch (const std::exception &) {
                listing.raised = std::current_exception();
            }
        });
        return !listing.raised;
    }

    void make_room(size_t file, pxw_image &shape)
    {
        /* A bad header need not wait for the other files to raise its error. */
        if (!shape.width) {
            result_of(file);
            return;
        }
        pxw_alpha alpha = shape.alpha;
        Image image = loader.room_for(shape);
        shape = image.view;
        arrays[file] = as_picture(image.object, *pxw_loader_colour(files.get(), file), alpha);
    }

    nb::object result_of(size_t file) const
    {
        const Path &path = inputs[file].path;
        try {
            const char *message;
            if (pxw_status status = pxw_loader_status(files.get(), file, &message))
                path.fail(status, message);
        } catch (const nb::python_error &error) {
            if (!return_exceptions)
                throw;
            return nb::borrow(error.value());
        }
        for (size_t i = 0; const char *warning = pxw_loader_warning(files.get(), file, i); i++)
            path.warn(warning);
        return arrays[file];
    }
};

static nb::list load_all(nb::list given, bool return_exceptions, nb::dict options)
{
    Keywords keywords("load_all", options);
    int32_t threads = 0;
    keywords.read("threads", threads);
    Loader loader(keywords);
    return Listing(loader, given, return_exceptions).read(threads);
}

void define_loading(nb::module_ &module)
{
    module.def("load", load);
    module.def("load_all", load_all);
}
