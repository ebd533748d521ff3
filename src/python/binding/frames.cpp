#include "frames.h"

#include "file.h"
#include "picture.h"
#include <pixweft/frames.h>

/* Only a generator uses one, and so one thread at a time. */
class FrameReader
{
  public:
    FrameReader(nb::handle given, nb::dict options) : input(given), file(input.path.object)
    {
        Keywords keywords("frames", options);
        settings.read_output(keywords);
        pxw_load_params params = read_load_params(keywords);
        Value library = keywords.take("library");
        keywords.finish();
        params.channels = channels_of(settings.output.order);
        settings.output.channel_axis = false;
        kind = &kind_named(library ? library.object : nb::none(), false);
        shape = file.open(input, params);
        pxw_frame_reader *made;
        file(pxw_frame_reader_create, &made);
        frames.reset(made);
    }

    /* The open frame's pixels, start and duration. */
    nb::tuple read()
    {
        Image image = Image::make(*kind, shape, settings.output);
        file(pxw_read_pixels, &image.view);
        file.pass_on_warnings();
        pxw_frame_time time = pxw_input_time(file.io.get());
        return nb::make_tuple(
            as_picture(image.object, *pxw_input_colour(file.io.get()), shape.alpha), time.start,
            time.duration);
    }

    /* Opens the next frame, if there is one. */
    bool advance()
    {
        pxw_sequel sequel;
        file([&](pxw_io *io) {
            sequel = pxw_frame_reader_sequel(frames.get());
            return sequel == PXW_SEQUEL_FRAME ? pxw_open_frame(io, frames.get(), &shape) : PXW_OK;
        });
        if (sequel == PXW_SEQUEL_OTHER)
            file.path.warn("the rest was not read, since it is no frame");
        return sequel == PXW_SEQUEL_FRAME;
    }

  private:
    Input input;
    File file;
    Owned<pxw_frame_reader, pxw_frame_reader_destroy> frames;
    Settings settings;
    const Kind *kind;
    pxw_image shape;
};

void define_frames(nb::module_ &module)
{
    nb::class_<FrameReader>(module, "FrameReader")
        .def(nb::init<nb::handle, nb::dict>())
        .def("read", &FrameReader::read)
        .def("advance", &FrameReader::advance);
}
