/* Tells a caller's callback how far a call has come, and remembers if it asks to cancel. */
#ifndef PIXWEFT_BASE_METER_H
#define PIXWEFT_BASE_METER_H

#include "base/fault.h"

typedef struct meter {
    pxw_progress *callback; /* NULL if nobody asks. */
    void *user;
    double done, goal; /* Shares of the call: what is finished, and where the work in hand ends. */
    double told;
    bool cancelled;
} meter;

static inline void meter_restart(meter *meter)
{
    *meter = (struct meter){.callback = meter->callback, .user = meter->user, .goal = 1};
}

/* Returns whether to go on. Estimates may waver, but what is told never falls. */
static inline bool meter_tell(meter *meter, double share)
{
    if (meter->callback && !meter->cancelled) {
        meter->told = share > 1 ? 1 : share > meter->told ? share : meter->told;
        meter->cancelled = !meter->callback(meter->user, meter->told);
    }
    return !meter->cancelled;
}

#define CANCELLED(fault) FAIL(fault, PXW_ERROR_CANCELLED, "cancelled by the progress callback")

#endif
