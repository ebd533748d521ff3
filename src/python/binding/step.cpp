#include "step.h"

#include "image.h"
#include <algorithm>
#include <cstring>

struct KnownStep {
    const pxw_step_info *info;
    std::vector<std::pair<std::string, const pxw_option *>> keywords;
};

static const std::vector<KnownStep> &known_steps()
{
    /* Never destroyed, since a daemon thread may outlive the exit. */
    static const auto &steps = *[] {
        auto *steps = new std::vector<KnownStep>;
        while (const pxw_step_info *info = pxw_step_info_at(steps->size())) {
            auto &keywords = steps->emplace_back(KnownStep{info, {}}).keywords;
            while (const pxw_option *option = pxw_option_at(info, keywords.size())) {
                std::string &keyword = keywords.emplace_back(option->name + 2, option).first;
                std::replace(keyword.begin(), keyword.end(), '-', '_');
            }
        }
        return steps;
    }();
    return steps;
}

/* A percentage is a string, such as "5%". */
static void add_number(pxw_value &value, Value given)
{
    bool percent = value.option->percents != PXW_PERCENTS_NEVER && given.is_text() &&
                   nb::cast<bool>(given.object.attr("endswith")("%"));
    if (value.count > 0 && percent != value.percents)
        wrong_value("%s takes percentages for all its numbers or for none", given.name);
    if (percent) {
        nb::object number = nb::steal(PyFloat_FromString(given.object[nb::slice(-1)].ptr()));
        PyErr_Clear();
        given.object = number ? number : given.object;
    }
    value.percents = percent;
    value.number[value.count++] = given.real();
}

static void add_numbers(pxw_value &value, const Value &given, int least, int most)
{
    if (most == 1)
        return add_number(value, given);
    for (const Value &item : given.items(size_t(least), size_t(most)))
        add_number(value, item);
}

static std::vector<int32_t> read_rows(const Value &given, size_t width)
{
    std::vector<int32_t> numbers;
    Value all = {given.name, nb::hasattr(given.object, "tolist") ? given.object.attr("tolist")()
                                                                 : given.object};
    for (const Value &row : all.items(1, INT32_MAX))
        for (const Value &number : row.items(width, width))
            numbers.push_back(number.whole<int32_t>());
    return numbers;
}

void Step::add(const pxw_value &value)
{
    values.push_back(value);
    append_bytes(bytes, std::array<intptr_t, 5>{intptr_t(value.option), value.count, value.choice,
                                                value.percents, value.off});
    append_bytes(bytes, value.number);
}

void Step::read(const pxw_option &option, const Value &given)
{
    pxw_value value = {};
    value.option = &option;
    makes_batch |= option.makes_batch;
    switch (option.kind) {
    case PXW_VALUE_FLAG:
        value.off = !given.flag();
        break;
    case PXW_VALUE_NUMBERS:
        add_numbers(value, given, option.count, option.count);
        break;
    case PXW_VALUE_SIZE:
        add_numbers(value, given, 1, 2);
        break;
    case PXW_VALUE_CHANNELS:
        add_numbers(value, given, 1, 4);
        break;
    case PXW_VALUE_NAME:
        value.choice = given.place_among(option.names);
        break;
    case PXW_VALUE_TYPE:
        value.choice = type_of_dtype(given);
        value.choice = value.choice ? value.choice : given.place_among(option.names);
        break;
    case PXW_VALUE_NAME_OR_NUMBER:
        if (given.is_text())
            value.choice = given.place_among(option.names);
        else
            add_number(value, given);
        break;
    case PXW_VALUE_KEY_RANGE:
        for (const Value &range : given.items(0, PXW_MAX_KEY_RANGES)) {
            std::string name = std::string("each range of ") + given.name;
            std::vector<Value> parts = Value{name.c_str(), range.object}.items(3, 3);
            value.choice = parts[0].place_among(option.names);
            value.count = 0;
            add_number(value, parts[1]);
            add_number(value, parts[2]);
            add(value);
        }
        return;
    case PXW_VALUE_IMAGE:
    case PXW_VALUE_INDICES:
        return lent.push_back({&option, given});
    case PXW_VALUE_PER_IMAGE:
        /* A plan points to the rows, so it serves no other step until it has been updated. */
        append_bytes(bytes, serial);
        value.rows = rows.emplace_back(read_rows(given, size_t(option.count))).data();
        value.count = int32_t(rows.back().size()) / option.count;
        break;
    }
    add(value);
}

Step::Step(const char *name, Keywords &keywords)
{
    static uint64_t steps_read;
    serial = ++steps_read;
    const std::vector<KnownStep> &known = known_steps();
    auto step = std::find_if(known.begin(), known.end(), [&](const KnownStep &step) {
        return strcmp(step.info->name, name) == 0;
    });
    if (step == known.end())
        wrong_value("there is no step '%s'", name);
    info = step->info;
    values.reserve(keywords.count());
    bytes.reserve(keywords.count() * sizeof(pxw_value));
    append_bytes(bytes, info);
    for (const auto &[keyword, option] : step->keywords)
        if (Value given = keywords.count() ? keywords.take(keyword.c_str()) : Value{})
            read(*option, given);
}

/* For each step's keywords, the names that it takes, and whether its array is used where it lies.
 */
static nb::dict describe_steps()
{
    nb::dict steps;
    for (const KnownStep &step : known_steps()) {
        nb::dict keywords;
        for (const auto &[keyword, option] : step.keywords) {
            nb::list names;
            for (const char *const *name = option->names; name && *name; name++)
                if (**name)
                    names.append(*name);
            keywords[keyword.c_str()] = nb::make_tuple(
                names, option->kind == PXW_VALUE_IMAGE || option->kind == PXW_VALUE_INDICES);
        }
        steps[step.info->name] = keywords;
    }
    return steps;
}

void define_steps(nb::module_ &module)
{
    module.attr("steps") = describe_steps();
}
