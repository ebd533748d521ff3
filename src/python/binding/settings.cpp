#include "settings.h"

#include "picture.h"
#include <cstdio>

void Settings::read_input(Keywords &keywords)
{
    keywords.read("order", input.order, ORDERS);
    keywords.read("input_axes", input.axes, AXES);
    if (Value alpha = keywords.take("alpha")) {
        input.alpha = alpha.choice<pxw_alpha>(ALPHAS);
        names_alpha = true;
    }
    keywords.read("threads", threads);
}

void Settings::read_output(Keywords &keywords)
{
    keywords.read("channels", output.order, ORDERS);
    keywords.read("axes", output.axes, AXES);
}

void Settings::read_device(Keywords &keywords)
{
    Value value = keywords.take("device");
    if (!value)
        return;
    nb::str text(value.object);
    char more;
    if (sscanf(text.c_str(), "%*[cC]%*[uU]%*[dD]%*[aA]:%6d%c", &gpu, &more) == 1 && gpu >= 0)
        device = PXW_DEVICE_CUDA;
    else
        device = value.choice<pxw_device>(
            {{"auto", PXW_DEVICE_AUTO}, {"cpu", PXW_DEVICE_CPU}, {"cuda", PXW_DEVICE_CUDA}});
}

Image Settings::source(nb::handle image) const
{
    Form expected = input;
    expected.alpha = names_alpha ? input.alpha : alpha_of(image);
    Image source("image", image, Access::read, expected);
    if (input.order && source.view.yuv.matrix)
        wrong_value("order does not apply to a Yuv image; channels names the result's");
    if (input.order && source.form.order != input.order)
        wrong_value("order has %d channels, but image has %d", channels_of(input.order),
                    source.view.channels);
    return source;
}

Form Settings::result_form(const Image &source) const
{
    Form form = source.form;
    form.axes = output.axes ? output.axes : form.channel_axis ? form.axes : PXW_AXES_HWC;
    form.order = output.order ? output.order : form.order;
    return form;
}
