/* Results must not depend on the rounding mode or the flush-to-zero that a caller has set. */
#ifndef PIXWEFT_BASE_FLOAT_MODE_H
#define PIXWEFT_BASE_FLOAT_MODE_H

#include <fenv.h>

#define IN_DEFAULT_FLOAT_MODE(statement)                                                           \
    do {                                                                                           \
        fenv_t callers_mode;                                                                       \
        (void)fegetenv(&callers_mode);                                                             \
        (void)fesetenv(FE_DFL_ENV);                                                                \
        statement;                                                                                 \
        (void)fesetenv(&callers_mode);                                                             \
    } while (0)

#endif
