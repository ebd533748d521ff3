#include "saving.h"

#include "file.h"
#include "picture.h"
#include "plans.h"
#include <cstdlib>

/* Files are written from plain pixels, and without a GPU's codec from the host. */
static Image plain_pixels(Image image, const Settings &settings, bool stays_on_gpu)
{
    if ((image.view.memory != PXW_CUDA || stays_on_gpu) && !image.view.yuv.matrix)
        return image;
    if (stays_on_gpu)
        return run_steps(common_workers(), {}, settings, image, nb::none());
    pxw_image shape = image.view;
    shape.memory = PXW_HOST;
    Image room = Image::make(numpy_kind(), shape, settings.result_form(image));
    return run_steps(common_workers(), {}, settings, image, room.object);
}

/* Returns the file's content if there is no path. `like` is opened with the keywords of `opening`.
 * Unless `loss` is None, it says why the file that is replaced needs a backup. */
static nb::object save(nb::handle path, nb::handle given, nb::dict options, nb::dict opening,
                       bool moved, nb::handle loss)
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
    if (Value aspect = keywords.take("pixel_aspect")) {
        std::vector<Value> sides = aspect.items(2, 2);
        params.pixel_width = sides[0].whole<int32_t>();
        params.pixel_height = sides[1].whole<int32_t>();
        if (params.pixel_width < 1 || params.pixel_height < 1)
            wrong_value("pixel_aspect must be two positive numbers, not %R", aspect.object.ptr());
    }
    keywords.read("yuv_matrix", params.yuv_matrix, MATRICES);
    keywords.read("keep_metadata", params.keep_exif_and_xmp);
    keywords.read("strip_metadata", params.strip_metadata);
    keywords.read("no_backup", params.no_backup);
    params.backup = !loss.is_none() && !params.no_backup;
    params.drop_georeferencing = moved;
    keywords.read("as_stored", params.as_stored);
    Value stated = keywords.take("colour"), described = stated ? stated : colour_of(given);
    pxw_colour colour = described ? read_colour(described) : pxw_colour{};
    params.colour = described ? &colour : nullptr;
    Value like = keywords.take("like");
    bool cuda = read_cuda_codec(keywords);
    keywords.finish();
    if (params.keep_exif_and_xmp && !like)
        wrong_value("keep_metadata needs like, the file to take it from");
    if (params.keep_exif_and_xmp && params.strip_metadata)
        wrong_value("strip_metadata cannot be used with keep_metadata");

    Image source = settings.source(given);
    source.require_single("save");
    Queue queue;
    source.join(queue);
    if (cuda && queue.gpu < 0)
        wrong_value("codec is 'cuda', but image is not on a GPU");
    Image image = plain_pixels(std::move(source), settings, cuda);
    File file(path, cuda ? cuda_codec(queue, true) : Codec()),
        model(like ? like.object : nb::none());
    if (like) {
        Keywords as_loaded("load", opening);
        pxw_load_params loading = read_load_params(as_loaded);
        pxw_image shape;
        model(pxw_open, model.path.encoded.c_str(), &loading, &shape);
        params.metadata = pxw_input_metadata(model.io.get());
        /* Without a colour space of its own, a straight view would get that file's alpha too. */
        if (settings.names_alpha && !described)
            params.colour = pxw_input_colour(model.io.get());
    }
    void *data = nullptr;
    size_t size;
    if (path.is_none())
        file(pxw_save_memory, &data, &size, &image.view, &params);
    else
        file(pxw_save, file.path.encoded.c_str(), &image.view, &params);
    Owned<void, free> content(data);
    file.pass_on_warnings();
    if (params.backup && pxw_backup_path(file.io.get()))
        warn("%S: it held %S, so the original is kept as %s", path.ptr(), loss.ptr(),
             pxw_backup_path(file.io.get()));
    return content ? nb::object(nb::bytes(data, size)) : nb::none();
}

void define_saving(nb::module_ &module)
{
    auto any = nb::arg().none();
    module.def("save", save, any, any, nb::arg(), nb::arg(), nb::arg(), any);
}
