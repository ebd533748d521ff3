#include "loader.h"

#include "picture.h"

Loading::Loading(Keywords &keywords) : params(read_load_params(keywords))
{
    settings.read_output(keywords);
    settings.read_device(keywords);
    uses_nvjpeg = read_cuda_codec(keywords);
    Value library = keywords.take("library");
    keywords.finish();
    params.channels = channels_of(settings.output.order);
    settings.output.channel_axis = false;
    if (uses_nvjpeg && settings.device == PXW_DEVICE_CPU)
        wrong_value("device must be a GPU with codec='cuda'");
    bool on_gpu = uses_nvjpeg || settings.device == PXW_DEVICE_CUDA;
    kind = &kind_named(library ? library.object : nb::none(), on_gpu);
    if (on_gpu && settings.gpu < 0)
        settings.gpu = nb::cast<int>(kind->described.attr("current_gpu")());
    if (on_gpu)
        codec = cuda_codec(current_queue(), uses_nvjpeg);
}

Image Loading::room_for(pxw_image shape) const
{
    shape.memory = codec.shared ? PXW_CUDA : PXW_HOST;
    shape.gpu = settings.gpu;
    return Image::make(*kind, shape, settings.output);
}

Queue Loading::current_queue() const
{
    if (settings.gpu < 0)
        return {};
    auto stream = nb::cast<uintptr_t>(kind->stream(settings.gpu));
    return {kind, settings.gpu, reinterpret_cast<void *>(stream)};
}

Loader::Loader(const Loading &loading, int32_t threads, bool alike) : loading(loading)
{
    pxw_loader_params params;
    pxw_loader_params_init(&params, sizeof params);
    params.load = &loading.params;
    params.codec = loading.codec.shared.get();
    params.progress = Unlocked::on_progress;
    params.user = &unlocked;
    params.threads = threads;
    params.alike = alike;
    pxw_loader *made;
    File(nb::none())(pxw_loader_create, &params, &made);
    owned.reset(made);
}

Lot::Lot(std::shared_ptr<Loader> shared, nb::handle files, bool return_exceptions)
    : loader(std::move(shared)), return_exceptions(return_exceptions)
{
    std::vector<pxw_source> sources;
    for (nb::handle file : files)
        sources.push_back(inputs.emplace_back(file).source);
    pxw_batch *opened;
    (*loader)(pxw_batch_open, loader->owned.get(), sources.data(), sources.size(), &opened);
    batch.reset(opened);
    images.resize(inputs.size());
}

/* False for a file that is sound. */
nb::object Lot::error_of(size_t file) const
{
    try {
        const char *message;
        if (pxw_status status = pxw_batch_status(batch.get(), file, &message))
            inputs[file].path.fail(status, message);
        return {};
    } catch (const nb::python_error &error) {
        if (!return_exceptions)
            throw;
        return nb::borrow(error.value());
    }
}

const std::vector<pxw_image> &Lot::wait_for_shapes()
{
    (*loader)(pxw_batch_shapes, batch.get(), images.data());
    for (size_t file = 0; !return_exceptions && file < images.size(); file++)
        error_of(file);
    return images;
}

void Lot::draft(const std::vector<pxw_size> &sizes)
{
    (*loader)(pxw_batch_draft, batch.get(), sizes.data());
    wait_for_shapes();
}

nb::list Lot::allocate()
{
    queue = loader->loading.current_queue();
    for (size_t file = 0; file < images.size(); file++) {
        pxw_image &shape = images[file];
        if (!shape.width) {
            arrays.append(nb::none());
            continue;
        }
        Image image = loader->loading.room_for(shape);
        arrays.append(as_picture(image.object, *pxw_batch_colour(batch.get(), file), shape.alpha));
        shape = image.view;
    }
    return arrays;
}

void Lot::decode(const pxw_box *needed)
{
    (*loader)(pxw_batch_decode, batch.get(), images.data(), needed, queue.stream);
}

nb::list Lot::wait_for_arrays()
{
    (*loader)(pxw_batch_wait, batch.get());
    for (size_t file = 0; file < inputs.size(); file++) {
        if (nb::object error = error_of(file)) {
            arrays[file] = error;
            continue;
        }
        for (size_t i = 0; const char *warning = pxw_batch_warning(batch.get(), file, i); i++)
            inputs[file].path.warn(warning);
    }
    return arrays;
}
