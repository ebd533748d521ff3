/* What lies behind a pxw_chain. */
#ifndef PIXWEFT_OPTIONS_CHAIN_H
#define PIXWEFT_OPTIONS_CHAIN_H

#include "options/rows.h"

typedef struct fitted_chain {
    pxw_chain shown;
    pxw_step *steps;
    fitted_step fitted[]; /* One for each of those, and then that of `unique`. */
} fitted_chain;

#endif
