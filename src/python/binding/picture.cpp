#include "picture.h"

#include "image.h"
#include <algorithm>

const Choices ALPHAS = {{"straight", PXW_ALPHA_STRAIGHT},
                        {"premultiplied", PXW_ALPHA_PREMULTIPLIED},
                        {"none", PXW_ALPHA_NONE}};
static const Choices TRANSFERS = {{"none", PXW_TRANSFER_NONE},      {"srgb", PXW_TRANSFER_SRGB},
                                  {"linear", PXW_TRANSFER_LINEAR},  {"power", PXW_TRANSFER_POWER},
                                  {"pq", PXW_TRANSFER_PQ},          {"hlg", PXW_TRANSFER_HLG},
                                  {"profile", PXW_TRANSFER_PROFILE}};

/* Until its module is imported, no array can be one. */
static PyTypeObject *picture_type;

static const char *name_among(Choices choices, int value)
{
    auto is_it = [&](const Choice &choice) { return choice.value == value; };
    return std::find_if(choices.begin(), choices.end(), is_it)->name;
}

static nb::object rule(const char *name)
{
    static nb::handle module;
    if (!module)
        module = nb::module_::import_("pixweft._pictures").release();
    return module.attr(name);
}

static bool has_picture(nb::handle image)
{
    if (!picture_type)
        return false;
    if (!is_list(image))
        return PyObject_TypeCheck(image.ptr(), picture_type);
    for (nb::handle item : image)
        if (PyObject_TypeCheck(item.ptr(), picture_type))
            return true;
    return false;
}

pxw_colour read_colour(const Value &value)
{
    if (!nb::isinstance(value.object, nb::module_::import_("pixweft._colour").attr("Colour")))
        wrong_type("%s must be a pixweft.Colour, not %R", value.name, value.object.ptr());
    auto field = [&](const char *name) { return Value{name, value.object.attr(name)}; };
    pxw_colour colour = {};
    colour.transfer = field("transfer").choice<pxw_transfer>(TRANSFERS);
    colour.power = float(field("power").real());
    colour.peak = float(field("peak").real());
    if (Value points = field("chromaticities"); !points.object.is_none()) {
        double(*xy)[2] = colour.chromaticities;
        for (const Value &point : points.items(4, 4)) {
            std::vector<Value> both = point.items(2, 2);
            (*xy)[0] = both[0].real();
            (*xy++)[1] = both[1].real();
        }
    }
    if (nb::object profile = field("profile").object; !profile.is_none()) {
        if (!nb::isinstance<nb::bytes>(profile))
            wrong_type("profile must be bytes, not %R", profile.type().ptr());
        colour.profile = nb::borrow<nb::bytes>(profile).c_str();
        colour.profile_size = nb::len(profile);
    }
    return colour;
}

nb::object as_picture(nb::handle array, const pxw_colour &colour, pxw_alpha alpha)
{
    const auto &xy = colour.chromaticities;
    auto point = [&](int i) { return nb::make_tuple(xy[i][0], xy[i][1]); };
    nb::object points = nb::none(), profile = nb::none();
    if (xy[0][1] != 0)
        points = nb::make_tuple(point(0), point(1), point(2), point(3));
    if (colour.profile)
        profile = nb::bytes(colour.profile, colour.profile_size);
    nb::tuple fields = nb::make_tuple(name_among(TRANSFERS, colour.transfer), points, colour.power,
                                      colour.peak, profile);
    return rule("loaded")(array, fields, name_among(ALPHAS, alpha));
}

pxw_alpha alpha_of(nb::handle image)
{
    return has_picture(image) ? Value{"alpha", rule("alpha_of")(image)}.choice<pxw_alpha>(ALPHAS)
                              : PXW_ALPHA_STRAIGHT;
}

Value colour_of(nb::handle image)
{
    nb::object colour =
        has_picture(image) ? nb::object(rule("description_of")(image)[0]) : nb::none();
    return {"colour", colour.is_none() ? nb::object() : colour};
}

nb::object inherit(nb::handle result, nb::handle source, pxw_alpha alpha, Effects effects,
                   bool is_out)
{
    if (!has_picture(source) && !(is_out && has_picture(result)))
        return nb::borrow(result);
    return rule("inherit")(result, source, name_among(ALPHAS, alpha), effects.recolours,
                           effects.moves, is_out);
}

void define_pictures(nb::module_ &module)
{
    module.def("use_pictures",
               [](nb::type_object type) { picture_type = (PyTypeObject *)type.release().ptr(); });
    module.def("colour_name", [](nb::object given) {
        pxw_colour colour = read_colour({"colour", given});
        char name[PXW_COLOUR_NAME_SIZE];
        return nb::str(pxw_colour_name(&colour, name));
    });
}
