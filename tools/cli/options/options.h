/* The general options, each described once, for the parser, --help and completion. The steps and
 * their options are the library's. */
#ifndef PIXWEFT_CLI_OPTIONS_H
#define PIXWEFT_CLI_OPTIONS_H

#include "tools/cli/options/command.h"

/* An option is in one group, and a step takes whole groups. */
enum option_group {
    INFO = 1,
    READING = 2,
    WRITING = 4,
    GENERAL = READING | WRITING
};

typedef struct option option;

/* An option as it stands on the command line. */
typedef struct setting {
    const option *option;
    const char *text;
    void *field;
    command *command;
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
    const char *topic;        /* The page of help that shows it, if not its step's. */
    size_t offset;            /* Of its field. */
    const char *const *names; /* An enumeration's, by value; "" where a value has none. */
    double low, high;         /* A number's range. */
    const char *excludes;     /* Each of the options in this text. */
};

/* A page of help beside those of the steps. */
typedef struct topic {
    const char *name;
    bool general; /* Every step's page points to it, and not only those with options in it. */
    const char *summary;
    const char *help; /* As a step's. */
} topic;

/* These end with a NULL name. */
extern const option options[];
extern const topic topics[];

/* The library's steps, and then `info`; NULL past the end. */
const pxw_step_info *step_info_at(size_t index);
extern const pxw_step_info info_step;

/* The groups of general options that a step takes. */
unsigned groups_of(const pxw_step_info *step);

/* The options of a step that a command line has; NULL past the end. */
const pxw_option *step_option_at(const pxw_step_info *step, size_t index);

const option *option_find(const char *name, size_t length);

/* The first of the options named in `names` that is given, or NULL. */
const option *first_given(const given_options given, const char *names);

/* For the last step on the command line, or else for the whole. */
void print_help(FILE *out, const command *command);
void print_looks(void);
enum exit_status print_version(void);

/* Reads the text of a step's option, as far as its form goes, or says what is wrong with it. */
bool read_step_value(const step_setting *setting, moment moment, pxw_value *value);

/* Refuses an empty path, and one for an option that has been `given` another. */
bool is_first_path(const char *option, const char *text, bool given);

value_reader read_flag, read_path, read_name, read_real, read_int32, read_int64, read_quantiles,
    read_matrix, read_format, read_device, read_shard;

#endif
