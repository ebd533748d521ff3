/* Arrays, lists of them and video frames as the library's views. */
#ifndef PIXWEFT_PYTHON_IMAGE_H
#define PIXWEFT_PYTHON_IMAGE_H

#include "array.h"
#include "keywords.h"

/* How an array's axes stand for pixels. */
struct Form {
    pxw_axes axes = PXW_AXES_AUTO;
    pxw_order order = {}; /* Where it is 0, or for other channels, the nearest that fits. */
    bool batch = false, channel_axis = true;
    pxw_alpha alpha = PXW_ALPHA_STRAIGHT;
};

extern const Choices AXES, ORDERS;

/* PXW_TYPE_AUTO if it is no dtype of a sample type. */
pxw_type type_of_dtype(const Value &value);

int channels_of(pxw_order order);

bool has_several_sizes(const pxw_image &view);
pxw_image image_of(const pxw_image &batch, int32_t index);

inline bool is_list(nb::handle object)
{
    return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
}

/* -1 on the host. */
inline int gpu_of(const pxw_image &view)
{
    return view.memory == PXW_CUDA ? view.gpu : -1;
}

class Image
{
  public:
    /* Of the form, the axes and order count. The array is kept while this lives. */
    Image(const char *name, nb::handle object, Access access, const Form &form);

    /* A mask, key image or bend map for `guided`. */
    static Image guide(const char *name, nb::handle object, const Image &guided);

    /* New pixels for the size, channels, type, count and memory of `shape`. */
    static Image make(const Kind &kind, const pxw_image &shape, const Form &form);

    /* The same for a batch of single shapes: one stacked array if they are equal, and else a list.
     */
    static Image make(const Kind &kind, const std::vector<pxw_image> &shapes, Form form);

    Image(Image &&) = default;

    nb::object object;
    pxw_image view;
    Form form; /* As it was found. */

    const Kind &kind() const
    {
        return *arrays.front().kind;
    }

    void join(Queue &queue) const;
    void require_single(const char *function) const;

  private:
    std::vector<Array> arrays;
    std::vector<pxw_image> listed;

    Image() = default;
    Image(Array array, const Form &form);
    pxw_image add(const char *name, nb::handle object, Access access, const Form &expected);
    pxw_image add_array(Array array, const Form &expected);
    pxw_image add_frame(const char *name, nb::handle frame, Access access);
};

#endif
