/* Tells a caller's callback how far a call has come, and remembers if it asks to cancel. */
#ifndef PIXWEFT_BASE_METER_H
#define PIXWEFT_BASE_METER_H

#include "base/fault.h"
#include <math.h>

typedef struct meter {
    pxw_progress *callback; /* NULL if nobody asks. */
    void *user;
    double done, goal; /* Shares of the call: what is finished, and where the work in hand ends. */
    double told;
    bool cancelled;
} meter;

static inline void meter_start_at(meter *meter, double done)
{
    *meter = (struct meter){meter->callback, meter->user, .done = done, .goal = 1, .told = done};
}

/* Returns whether to go on. Estimates may waver, but what is told never falls. */
static inline bool meter_tell(meter *meter, double share)
{
    if (meter->callback && !meter->cancelled) {
        meter->told = fmax(meter->told, fmin(share, fmin(meter->goal, 1)));
        meter->cancelled = !meter->callback(meter->user, meter->told);
    }
    return !meter->cancelled;
}

#define CANCELLED(fault) FAIL(fault, PXW_ERROR_CANCELLED, "cancelled by the progress callback")

#endif
