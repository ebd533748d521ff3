/* The keywords of loading, and a batch of files on its way into new arrays. */
#ifndef PIXWEFT_PYTHON_LOADER_H
#define PIXWEFT_PYTHON_LOADER_H

#include "file.h"

/* How files are read, and into what arrays. */
class Loading
{
  public:
    explicit Loading(Keywords &keywords);

    pxw_load_params params;
    Settings settings;
    Codec codec;
    bool uses_nvjpeg;
    const Kind *kind;

    Image room_for(pxw_image shape) const;

    /* That on which new arrays are ready now. */
    Queue current_queue() const;
};

class Loader
{
  public:
    Loader(const Loading &loading, int32_t threads, bool alike);

    const Loading loading;
    Owned<pxw_loader, pxw_loader_destroy> owned;

    /* Calls a function of the library, and raises its failure. */
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments... arguments)
    {
        if (pxw_status status = unlocked([&] { return function(arguments...); }))
            fail(status, pxw_loader_error(owned.get()));
    }

  private:
    Unlocked unlocked;
};

/* Its calls come in the order in which they stand here. */
class Lot
{
  public:
    /* Unless it is to `return_exceptions`, a bad file raises its error as soon as that is known. */
    Lot(std::shared_ptr<Loader> loader, nb::handle files, bool return_exceptions);

    const std::vector<pxw_image> &wait_for_shapes();
    void draft(const std::vector<pxw_size> &sizes);

    /* Gives the arrays, which hold nothing yet. */
    nb::list allocate();

    /* `needed` may be NULL. */
    void decode(const pxw_box *needed);
    nb::list wait_for_arrays();

    const std::shared_ptr<Loader> loader;
    Queue queue; /* On which the arrays were allocated. */

  private:
    const bool return_exceptions;
    std::vector<Input> inputs;
    std::vector<pxw_image> images; /* Shapes, and then views. */
    nb::list arrays;
    Owned<pxw_batch, pxw_batch_close> batch; /* It is the last, so it stops before those go. */

    nb::object error_of(size_t file) const;
};

#endif
