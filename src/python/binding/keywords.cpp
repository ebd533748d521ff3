#include "keywords.h"

#include <cstring>
#include <string>
#include <strings.h>

bool Value::is_text() const
{
    return nb::isinstance<nb::str>(object);
}

bool Value::flag() const
{
    double number = PyFloat_AsDouble(object.ptr());
    if (number != 0 && number != 1)
        wrong_type("%s must be True or False, not %R", name, (PyErr_Clear(), object.ptr()));
    return number == 1;
}

double Value::real() const
{
    double number = PyFloat_AsDouble(object.ptr());
    if (number == -1 && PyErr_Occurred())
        wrong_type("%s takes numbers, not %R", name, (PyErr_Clear(), object.ptr()));
    return number;
}

double Value::whole_from(double low, double high) const
{
    double number = real();
    if (number != std::floor(number))
        wrong_value("%s takes whole numbers, not %R", name, object.ptr());
    if (number < low || number > high)
        wrong_value("%s is %R, which is too %s", name, object.ptr(),
                    number < low ? "small" : "large");
    return number;
}

int Value::place_among(const char *const *names) const
{
    nb::str given(object);
    const char *text = given.c_str();
    for (int place = 0; names[place]; place++)
        if (*text && strcasecmp(text, names[place]) == 0 && nb::len(given) == strlen(text))
            return place;
    std::string all;
    for (; *names; names++)
        all += (all.empty() || !**names ? "" : ", ") + std::string(*names);
    wrong_value("%s is %R, which is none of %s", name, object.ptr(), all.c_str());
}

int Value::number_among(Choices choices) const
{
    std::array<const char *, 32> names = {};
    for (size_t i = 0; i < choices.size() && i + 1 < names.size(); i++)
        names[i] = choices.begin()[i].name;
    return choices.begin()[place_among(names.data())].value;
}

std::vector<Value> Value::items(size_t least, size_t most) const
{
    Py_ssize_t length =
        PySequence_Check(object.ptr()) && !is_text() ? PyObject_Size(object.ptr()) : -1;
    PyErr_Clear(); /* An array with no axes has no length. */
    size_t count = length < 0 ? 1 : size_t(length);
    if (count < least || count > most)
        wrong_value("%s takes %s%zu values, not %R", name,
                    least == most   ? ""
                    : count < least ? "at least "
                                    : "at most ",
                    count < least ? least : most, object.ptr());
    std::vector<Value> items(count, *this);
    for (Py_ssize_t i = 0; i < length; i++)
        items[size_t(i)].object = object[i];
    return items;
}

Keywords::Keywords(const char *function, const nb::dict &given) : function(function)
{
    left.reserve(given.size());
    for (auto [name, value] : given)
        left.push_back({nb::borrow<nb::str>(name).c_str(), nb::borrow(value)});
}

Value Keywords::take(const char *name)
{
    for (Value &value : left)
        if (value.name[0] == name[0] && strcmp(value.name, name) == 0) {
            nb::object object = std::move(value.object);
            std::swap(value, left.back());
            left.pop_back();
            return {name, object.is_none() ? nb::object() : std::move(object)};
        }
    return {name, {}};
}

void Keywords::read(const char *name, bool &flag)
{
    if (Value value = take(name))
        flag = value.flag();
}

void Keywords::read(const char *name, double &real)
{
    if (Value value = take(name))
        real = value.real();
}

void Keywords::read(const char *name, int32_t &whole)
{
    if (Value value = take(name))
        whole = value.whole<int32_t>();
}

void Keywords::read(const char *name, int64_t &whole)
{
    if (Value value = take(name))
        whole = value.whole<int64_t>();
}

void Keywords::finish() const
{
    if (!left.empty())
        wrong_type("%s() got an unexpected keyword argument '%s'", function, left.front().name);
}
