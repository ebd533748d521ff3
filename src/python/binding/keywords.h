/* Keyword arguments as C values, with errors that name the keyword. */
#ifndef PIXWEFT_PYTHON_KEYWORDS_H
#define PIXWEFT_PYTHON_KEYWORDS_H

#include "package.h"
#include <array>
#include <cmath>
#include <limits>
#include <vector>

struct Choice {
    const char *name;
    int value;
};

using Choices = std::initializer_list<Choice>;

/* False unless the keyword was given, and not as None. */
struct Value {
    const char *name;
    nb::object object;

    explicit operator bool() const
    {
        return object.is_valid();
    }

    bool is_text() const;
    bool flag() const;
    double real() const;

    /* One of the names, in any letter case. */
    template <class Enum>
    Enum choice(Choices choices) const
    {
        return Enum(number_among(choices));
    }

    /* The same for names that end with NULL, of which the empty ones cannot be chosen. */
    int place_among(const char *const *names) const;

    template <class Integer>
    Integer whole() const
    {
        using limits = std::numeric_limits<Integer>;
        return Integer(whole_from(limits::min(), std::fmin(double(limits::max()), 1e18)));
    }

    /* The items of a sequence, or of a lone value that one. */
    std::vector<Value> items(size_t least, size_t most) const;

  private:
    int number_among(Choices choices) const;
    double whole_from(double low, double high) const;
};

class Keywords
{
  public:
    Keywords(const char *function, const nb::dict &given);

    Value take(const char *name);

    /* Takes a plain value, if it is given. */
    void read(const char *name, bool &flag);
    void read(const char *name, double &real);
    void read(const char *name, int32_t &whole);
    void read(const char *name, int64_t &whole);

    template <class Enum>
    void read(const char *name, Enum &chosen, Choices choices)
    {
        if (Value value = take(name))
            chosen = value.choice<Enum>(choices);
    }

    /* Of those that have not been taken. */
    size_t count() const
    {
        return left.size();
    }

    /* Refuses any that has not been taken. */
    void finish() const;

  private:
    const char *function;
    std::vector<Value> left;
};

#endif
