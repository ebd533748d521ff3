/* The steps and the options, each described once, for the parser, --help and completion. */
#ifndef PIXWEFT_CLI_OPTIONS_H
#define PIXWEFT_CLI_OPTIONS_H

#include "tools/cli/options/chain.h"

/* An option is in one group, and a step takes whole groups. */
enum option_group {
    GAIN = 1,
    TYPE = 2,
    ORDER = 4,
    SELECT = 8,
    SORT = 16,
    INFO = 32,
    READING = 64,
    WRITING = 128,
    GENERAL = READING | WRITING /* Their fields are the command's, and the others' a step's. */
};

typedef struct option option;

/* An option as it stands on the command line. */
typedef struct setting {
    const option *option;
    const char *text;
    void *field;
    command *command;
    moment moment;
} setting;

/* Reads the text into the field, or says what is wrong with it. */
typedef bool value_reader(const setting *setting);

struct option {
    const char *name;
    const char *value; /* How --help shows it; NULL for a flag. */
    const char *help;
    value_reader *read;
    enum option_group group;
    char letter;              /* Of its short form. */
    bool repeats;             /* Every one counts, not only the last. */
    const char *topic;        /* The page of help that shows it, if not its step's. */
    size_t offset;            /* Of its field. */
    const char *const *names; /* An enumeration's, by value; "" where a value has none. */
    double low, high;         /* A number's range. */
    const char *needs;        /* One of these options, as in "--a or --b". */
    const char *excludes;     /* Each of these. */
    const char *lines;        /* One of these for --along, as in "rows or an angle". */
};

/* A page of help beside those of the steps. */
typedef struct topic {
    const char *name;
    unsigned groups; /* Their steps' pages point to it. */
    const char *summary;
    const char *help; /* As a step's. */
} topic;

/* These end with a NULL name. */
extern const step_kind step_kinds[];
extern const option options[];
extern const topic topics[];

const option *option_find(const char *name, size_t length);

/* The first of the options named in `names` that is given, or NULL. */
const option *first_given(const given_options given, const char *names);

/* For the last step on the command line, or else for the whole. */
void print_help(FILE *out, const command *command);
enum exit_status print_version(void);

value_reader read_flag, read_path, read_guide_path, read_name, read_real, read_int32, read_int64,
    read_list, read_finite, read_levels, read_quantiles, read_matrix, read_threshold, read_select,
    read_along, read_center, read_wave, read_format, read_device, read_shard;

#endif
