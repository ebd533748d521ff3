/* The tables of a plan's curves, which are built once, on the device that uses them. */
#ifndef PIXWEFT_PLAN_TABLES_H
#define PIXWEFT_PLAN_TABLES_H

#include "plan/plan.h"

/* Shares those of `earlier`, unless it is NULL, that have kept their pass and their shape. */
pxw_status tables_build(plan *plan, const struct plan *earlier);

/* But for those that it shares with `other`, which may be NULL. */
void tables_release(plan *plan, const struct plan *other);

#endif
