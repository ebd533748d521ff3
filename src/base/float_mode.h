/* Results must not depend on the rounding mode or the flush-to-zero that a caller has set. */
#ifndef PIXWEFT_BASE_FLOAT_MODE_H
#define PIXWEFT_BASE_FLOAT_MODE_H

/* On x86-64 floats and doubles obey MXCSR alone, and <fenv.h> would spend a quarter of a
 * microsecond on the x87's state. */
#ifdef __x86_64__
typedef unsigned float_mode;
static const float_mode default_mxcsr = 0x1F80;
#define DEFAULT_FLOAT_MODE (&default_mxcsr)
#define GET_FLOAT_MODE(mode) __asm__ volatile("stmxcsr %0" : "=m"(*(mode)) : : "memory")
#define SET_FLOAT_MODE(mode) __asm__ volatile("ldmxcsr %0" : : "m"(*(mode)) : "memory")
#else
#include <fenv.h>
typedef fenv_t float_mode;
#define DEFAULT_FLOAT_MODE FE_DFL_ENV
#define GET_FLOAT_MODE(mode) (void)fegetenv(mode)
#define SET_FLOAT_MODE(mode) (void)fesetenv(mode)
#endif

#define IN_DEFAULT_FLOAT_MODE(statement)                                                           \
    do {                                                                                           \
        float_mode callers_mode;                                                                   \
        GET_FLOAT_MODE(&callers_mode);                                                             \
        SET_FLOAT_MODE(DEFAULT_FLOAT_MODE);                                                        \
        statement;                                                                                 \
        SET_FLOAT_MODE(&callers_mode);                                                             \
    } while (0)

#endif
