/* Saves a file's picture over that file. */
#ifndef PIXWEFT_TESTS_IO_REPLACING_H
#define PIXWEFT_TESTS_IO_REPLACING_H

#include "tests/io/makers.h"

typedef struct replaced {
    bytes file;
    bool backed_up; /* With the very bytes that it had, and a warning. */
} replaced;

/* With no format in `params`, in the file's own. */
replaced replace_with(bytes file, pxw_save_params params);
replaced replace(bytes file);

#endif
