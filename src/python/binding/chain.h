/* Steps with the arrays of one call, on their way to the library. */
#ifndef PIXWEFT_PYTHON_CHAIN_H
#define PIXWEFT_PYTHON_CHAIN_H

#include "image.h"
#include "picture.h"
#include "step.h"

/* All of a view that a plan depends on. For a list of several sizes, that is none of them. */
void append_outline(std::string &bytes, const pxw_image &view);

class Chain
{
  public:
    static constexpr int WHOLE = -1;

    /* `form` is the result's, and `out` is NULL if that is yet to be allocated. With an `index`,
     * the source is that image of a batch, and gets its own of the rows and of the arrays that come
     * as lists. */
    Chain(const std::vector<Step> &steps, const Image &source, const Form &form,
          const pxw_image *out, Queue &queue, int index = WHOLE);

    const pxw_image &source;
    const bool is_part; /* Of a batch that goes image by image. */

    /* Equal for calls that differ at most in where their source and result lie, or in the sizes of
     * a list that has several. */
    std::string request;

    /* The part of that which tells the steps and their arrays. */
    std::string_view values() const
    {
        return std::string_view(request).substr(0, values_size);
    }

    bool has_arrays() const
    {
        return !lent.empty();
    }

    Owned<const pxw_chain, pxw_chain_destroy> fitted; /* Once fit() has been called. */
    bool needs_fitting = false; /* On every call: it has a warning to give, or sizes that differ. */

    Effects effects; /* As `fitted` has them, once the result's shape has been asked for. */

    pxw_status fit(pxw_context *context, const pxw_front_end &front_end);
    void warn_of_images(const pxw_front_end &front_end) const;

  private:
    const std::vector<Step> &steps;
    const int index;
    const pxw_image *out;
    int32_t channels;
    size_t values_size;
    std::vector<pxw_value> lent; /* Those of all steps, in order. */
    std::list<Image> guides;
    std::list<std::pair<Array, pxw_image>> indices;

    const pxw_image &add_indices(const Value &given, const Image &source, Queue &queue);
};

/* Refuses rows, such as boxes, that are not one for each of `count` images. */
void check_rows(const std::vector<Step> &steps, int32_t count);

/* Whether a step has a list of arrays, with one for each of `count` images. */
bool lend_lists(const std::vector<Step> &steps, int32_t count);

#endif
