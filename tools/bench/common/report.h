/* A benchmark's results on standard output, as Markdown tables or as one JSON object. Rows are
 * printed as they come, so a run that is cut short keeps what it has measured. */
#ifndef PIXWEFT_TOOLS_BENCH_REPORT_H
#define PIXWEFT_TOOLS_BENCH_REPORT_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define REPORT_MAX_PEERS 6

typedef struct report_peer {
    const char *name; /* NULL after the last. */
    double amount;
    bool for_reference; /* Shown, but left out of the ratio. */
} report_peer;

typedef enum report_measure {
    REPORT_SPEED_UP, /* The fastest peer's time over ours; the target is a least value. */
    REPORT_SHARE,    /* The same, shown as a percentage: write 90% as 0.9. */
    REPORT_TIME,     /* Our time over the fastest peer's; the target is a greatest value. */
    REPORT_SIZE      /* The same for bytes. */
} report_measure;

typedef struct report_row {
    const char *work;
    double amount; /* In seconds, unless the measure is REPORT_SIZE. */
    report_peer peer[REPORT_MAX_PEERS];
    report_measure measure;
    double target, aim;      /* For the ratio; 0 for none. */
    double limit, limit_aim; /* The same for `amount` itself. */
    bool wrong;              /* Some contender's result was. */
} report_row;

typedef struct report {
    bool json;
    int tables, rows; /* Rows of the last table. */
    int missed;       /* Targets, in all tables. A row with no peer is neither met nor missed. */
    int wrong;        /* Rows, in all tables. */
} report;

/* `setting` names the hardware and whatever else holds for all tables. */
report report_begin(bool json, const char *setting);

void report_table(report *out, const char *title);

void report_add(report *out, const report_row *row);

void report_end(const report *out);

#ifdef __cplusplus
}
#endif

#endif
