/* The tables of a plan's steps, which are built once, on the device that uses them. */
#ifndef PIXWEFT_PLAN_TABLES_H
#define PIXWEFT_PLAN_TABLES_H

#include "plan/plan.h"

/* Shares those of `earlier`, unless it is NULL, that a step in the same pass inherits. */
pxw_status tables_build(plan *plan, const struct plan *earlier);

/* But for those that it shares with `other`, which may be NULL. */
void tables_release(plan *plan, const struct plan *other);

#endif
