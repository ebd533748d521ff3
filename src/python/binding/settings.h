/* The keywords that belong to a call and not to a step. */
#ifndef PIXWEFT_PYTHON_SETTINGS_H
#define PIXWEFT_PYTHON_SETTINGS_H

#include "image.h"

struct Settings {
    Form input, output;       /* What is left unsaid of the output is as the input has it. */
    bool names_alpha = false; /* Otherwise an image has the kind that it was loaded with. */
    pxw_device device = PXW_DEVICE_AUTO;
    int gpu = -1; /* Unless the device has a number. */
    int32_t threads = 0;

    void read_input(Keywords &keywords);
    void read_output(Keywords &keywords);
    void read_device(Keywords &keywords);

    Image source(nb::handle image) const;
    Form result_form(const Image &source) const;
};

#endif
