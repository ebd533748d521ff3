/* The options, each described once for the parser and for --help. */
#ifndef PIXWEFT_CLI_OPTIONS_H
#define PIXWEFT_CLI_OPTIONS_H

#include "tools/cli/options/command.h"

typedef struct option option;

/* Reads `text` into `field`, or says what is wrong with it. */
typedef bool value_reader(const option *option, const char *text, void *field);

struct option {
    const char *name;
    const char *value; /* How --help shows it; NULL for a flag. */
    const char *help;
    unsigned steps; /* The kinds of step that take it. */
    value_reader *read;
    size_t offset;            /* Of its field, in a step or in the command. */
    const char *const *names; /* An enumeration's, by value; "" where a value has none. */
    double low, high;         /* A number's range. */
};

/* Both end with a NULL name. */
extern const option step_options[], general_options[];

extern const char *const type_names[];

const option *option_find(const option *table, const char *name, size_t length);
bool option_is_given(const option *table, uint64_t given, const char *name);

value_reader read_flag, read_path, read_name, read_real, read_int32, read_int64, read_list,
    read_threshold, read_along, read_format, read_device, read_shard;

#endif
