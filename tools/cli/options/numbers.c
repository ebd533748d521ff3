#include "tools/cli/options/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Returns what follows the number, its sign and any spaces, or NULL. */
static const char *take_number(const char *text, double *number, bool *percent)
{
    char *end;
    *number = strtod(text, &end);
    if (end == text || isnan(*number))
        return NULL;
    /* strtod() takes the first dot of 0..1 for a decimal point. 0...5 could end at 5 or at .5. */
    bool took_a_dot = end[-1] == '.' && end[0] == '.';
    if (took_a_dot && end[1] == '.')
        return NULL;
    text = skip_spaces(end - took_a_dot);
    *percent = *text == '%';
    return skip_spaces(text + *percent);
}

static double value_at(moment moment, double a, double b, bool whole)
{
    if (moment.kind != BETWEEN || moment.progress == 0)
        return moment.kind == ALL_B ? b : a;
    double value = fmin(fmax(a + (b - a) * moment.progress, fmin(a, b)), fmax(a, b));
    return whole ? rint(value) : value;
}

static const char *take_value(const char *text, moment moment, bool whole, numbers *list)
{
    double a, b;
    bool percent = false, percent_too = false;
    text = take_number(text, &a, &percent);
    list->percents += percent;
    list->value[list->count++] = a;
    if (!text || moment.kind == NOTHING_MOVES || strncmp(text, "..", 2) != 0)
        return text;
    text = take_number(text + 2, &b, &percent_too);
    list->value[list->count - 1] = value_at(moment, a, b, whole && !percent);
    return isfinite(a) && isfinite(b) && percent == percent_too ? text : NULL;
}

static bool take_list(numbers *list, const char *text, moment moment, number_form form)
{
    for (list->count = list->percents = 0; list->count < MAX_NUMBERS; text++) {
        /* strtod() would take the size 0x10 for sixteen. */
        if (form.size && (strcasestr(text, "0x") == skip_spaces(text) || strcasestr(text, "..0x")))
            return false;
        text = take_value(text, moment, form.whole, list);
        if (!text || (*text != ',' && !(form.size && (*text == 'x' || *text == 'X'))))
            return text && !*text;
    }
    return false;
}

bool numbers_read(numbers *list, const char *text, moment at, number_form form)
{
    numbers a, b;
    if (!take_list(list, text, at, form))
        return false;
    if (!form.rising || at.kind != BETWEEN || !take_list(&a, text, (moment){ALL_A, 0}, form) ||
        !take_list(&b, text, (moment){ALL_B, 1}, form) || a.count != 2 || b.count != 2)
        return true;
    /* Bounds that are in order at both ends can still cross between them, by a rounding. */
    if (a.value[0] < a.value[1] && b.value[0] < b.value[1] && !form.whole)
        list->value[0] = fmin(list->value[0], nextafter(list->value[1], -INFINITY));
    else if (a.value[0] <= a.value[1] && b.value[0] <= b.value[1])
        list->value[0] = fmin(list->value[0], list->value[1]);
    return true;
}
