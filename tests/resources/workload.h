/* One of each kind of call, for tests that watch memory. */
#ifndef PIXWEFT_TESTS_WORKLOAD_H
#define PIXWEFT_TESTS_WORKLOAD_H

#include <pixweft/pixweft.h>

enum {
    WORKLOAD_CALLS = 13
};

/* Makes call number `call` on small images of its own, and frees them. */
pxw_status workload_call(pxw_context *context, int call);

#endif
