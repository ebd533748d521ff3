/* A step's keywords as values for the library's table of options, which says how to read each. */
#ifndef PIXWEFT_PYTHON_STEP_H
#define PIXWEFT_PYTHON_STEP_H

#include "keywords.h"
#include <list>
#include <string>

template <class Plain>
void append_bytes(std::string &bytes, const Plain &value)
{
    static_assert(std::has_unique_object_representations_v<Plain> || std::is_array_v<Plain>,
                  "padding may hold anything");
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
}

struct Step {
    Step(const char *name, Keywords &keywords);
    Step(Step &&) = default;

    /* An image or indices, which each call takes anew. */
    struct Lent {
        const pxw_option *option;
        Value array;
    };

    const pxw_step_info *info;
    std::vector<pxw_value> values; /* All but those. */
    std::vector<Lent> lent;
    std::string bytes; /* Equal for steps that differ at most in those. */
    uint64_t serial;   /* Tells it from every other step that has been read. */
    bool makes_batch = false;

  private:
    std::list<std::vector<int32_t>> rows;

    void read(const pxw_option &option, const Value &given);
    void add(const pxw_value &value);
};

void define_steps(nb::module_ &module);

#endif
