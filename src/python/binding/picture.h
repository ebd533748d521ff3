/* The colour space and kind of alpha that arrays carry from load() through steps to save().
 * pixweft._pictures has the rules, and is not called for other arrays. */
#ifndef PIXWEFT_PYTHON_PICTURE_H
#define PIXWEFT_PYTHON_PICTURE_H

#include "keywords.h"

extern const Choices ALPHAS;

/* A pixweft.Colour as the library's, which points into it. */
pxw_colour read_colour(const Value &value);

/* A new array with the description of the file that it was read from, if it is NumPy's. */
nb::object as_picture(nb::handle array, const pxw_colour &colour, pxw_alpha alpha);

pxw_alpha alpha_of(nb::handle image);

/* False if it has none. */
Value colour_of(nb::handle image);

/* What steps do to a picture's description, as a pxw_chain has it. */
struct Effects {
    bool recolours = false, moves = false;
};

/* A step's result, with the description of its source, whose alpha was taken as that kind. */
nb::object inherit(nb::handle result, nb::handle source, pxw_alpha alpha, Effects effects,
                   bool is_out);

void define_pictures(nb::module_ &module);

#endif
