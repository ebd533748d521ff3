#include "loading.h"

#include "loader.h"
#include "picture.h"

/* Files are read while the arrays of later ones are allocated, which takes a third as long. */
constexpr size_t FIRST_LOT = 32, LOT_GROWTH = 3;

static nb::object load(nb::handle given, nb::dict options)
{
    Keywords keywords("load", options);
    Loading loading(keywords);
    Input input(given);
    File file(input.path.object, loading.codec);
    pxw_image shape = file.open(input, loading.params);
    Image image = loading.room_for(shape);
    file(pxw_read_pixels, &image.view);
    file.pass_on_warnings();
    return as_picture(image.object, *pxw_input_colour(file.io.get()), shape.alpha);
}

static nb::list load_all(nb::list files, bool return_exceptions, nb::dict options)
{
    Keywords keywords("load_all", options);
    int32_t threads = 0;
    keywords.read("threads", threads);
    auto loader = std::make_shared<Loader>(Loading(keywords), threads, false);
    std::list<Lot> lots;
    auto open_next = [&, first = size_t(0), end = FIRST_LOT]() mutable {
        if (first < files.size())
            lots.emplace_back(loader, nb::object(files.attr("__getitem__")(nb::slice(first, end))),
                              return_exceptions);
        first = std::exchange(end, end * LOT_GROWTH);
    };
    open_next();
    for (Lot &lot : lots) {
        lot.wait_for_shapes();
        open_next();
        lot.allocate();
        lot.decode(nullptr);
    }
    nb::list all;
    for (Lot &lot : lots)
        all.extend(lot.wait_for_arrays());
    return all;
}

void define_loading(nb::module_ &module)
{
    module.def("load", load);
    module.def("load_all", load_all);
}
