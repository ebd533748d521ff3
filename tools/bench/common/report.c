#include "tools/bench/common/report.h"

#include <math.h>
#include <stdio.h>

static void print_json_text(const char *name, const char *text)
{
    printf("\"%s\": \"", name);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    putchar('"');
}

static void print_json_number(const char *name, double value)
{
    if (isfinite(value) && value != 0)
        printf(", \"%s\": %.6g", name, value);
    else
        printf(", \"%s\": null", name);
}

static void print_json_amount(const report_row *row, double amount)
{
    if (row->measure == REPORT_SIZE)
        printf(", \"bytes\": %.0f", amount);
    else
        print_json_number("seconds", amount);
}

static int peer_count(const report_row *row)
{
    int count = 0;
    while (count < REPORT_MAX_PEERS && row->peer[count].name)
        count++;
    return count;
}

/* NaN without a peer. */
static double ratio_of(const report_row *row)
{
    double fastest = NAN;
    for (int i = 0; i < peer_count(row); i++)
        if (!row->peer[i].for_reference)
            fastest = fmin(fastest, row->peer[i].amount);
    if (row->measure == REPORT_SIZE)
        return row->amount > 0 ? row->amount / fastest : 0;
    return row->measure == REPORT_TIME ? row->amount / fastest : fastest / row->amount;
}

static bool reaches(const report_row *row, double bound)
{
    bool at_most = row->measure == REPORT_TIME || row->measure == REPORT_SIZE;
    return at_most ? ratio_of(row) <= bound : ratio_of(row) >= bound;
}

static bool has_missed(const report_row *row)
{
    return (row->target != 0 && !isnan(ratio_of(row)) && !reaches(row, row->target)) ||
           (row->limit != 0 && row->amount > row->limit);
}

static const char *verdict_of(const report_row *row)
{
    if (row->wrong)
        return "WRONG";
    if (has_missed(row))
        return "MISSED";
    if (row->limit != 0)
        return row->amount <= row->limit_aim ? "aim met" : "met";
    if (row->target == 0)
        return "";
    if (isnan(ratio_of(row)))
        return "no peer";
    return row->aim != 0 && reaches(row, row->aim) ? "aim met" : "met";
}

static void print_json_row(const report_row *row)
{
    putchar('{');
    print_json_text("work", row->work);
    print_json_amount(row, row->amount);
    printf(", \"peers\": [");
    for (int i = 0; i < peer_count(row); i++) {
        printf(i > 0 ? ", {" : "{");
        print_json_text("name", row->peer[i].name);
        print_json_amount(row, row->peer[i].amount);
        printf(", \"for_reference\": %s}", row->peer[i].for_reference ? "true" : "false");
    }
    putchar(']');
    const char *ratio = row->measure == REPORT_TIME   ? "time_ratio"
                        : row->measure == REPORT_SIZE ? "size_ratio"
                                                      : "speed_up";
    print_json_number(ratio, ratio_of(row));
    print_json_number("target", row->target);
    print_json_number("aim", row->aim);
    print_json_number("limit", row->limit);
    print_json_number("limit_aim", row->limit_aim);
    printf(", ");
    print_json_text("verdict", verdict_of(row));
    putchar('}');
}

static void print_time(double seconds)
{
    double value = seconds * (seconds < 1e-3 ? 1e6 : 1e3);
    printf("%.*f %s", value < 10 ? 2 : value < 100 ? 1 : 0, value, seconds < 1e-3 ? "µs" : "ms");
}

static void print_amount(const report_row *row, double amount)
{
    if (row->measure == REPORT_SIZE)
        printf("%.1f MB", amount / 1e6);
    else
        print_time(amount);
}

static void print_ratio(const report_row *row, double ratio)
{
    if (row->measure == REPORT_SHARE || row->measure == REPORT_SIZE)
        printf("%.0f%%", 100 * ratio);
    else
        printf(row->measure == REPORT_TIME ? "%.3g× the time" : "%.3g×", ratio);
}

static void print_table_row(const report_row *row)
{
    printf("| %s | ", row->work);
    print_amount(row, row->amount);
    printf(" | ");
    for (int i = 0; i < peer_count(row); i++) {
        const report_peer *peer = &row->peer[i];
        printf("%s%s%s ", i > 0 ? "; " : "", peer->for_reference ? "(" : "", peer->name);
        print_amount(row, peer->amount);
        printf("%s", peer->for_reference ? ")" : "");
    }
    printf(" | ");
    if (!isnan(ratio_of(row)))
        print_ratio(row, ratio_of(row));
    printf(" | ");
    if (row->target != 0)
        print_ratio(row, row->target);
    if (row->aim != 0)
        printf(", aim %.3g", row->measure == REPORT_SHARE ? 100 * row->aim : row->aim);
    if (row->limit != 0) {
        printf("%s", row->target != 0 ? "; " : "");
        print_amount(row, row->limit);
    }
    if (row->limit_aim != 0) {
        printf(", aim ");
        print_amount(row, row->limit_aim);
    }
    printf(" | %s |\n", verdict_of(row));
}

report report_begin(bool json, const char *setting)
{
    if (json) {
        putchar('{');
        print_json_text("setting", setting);
        printf(", \"tables\": [");
    } else {
        puts(setting);
    }
    return (report){.json = json};
}

void report_table(report *out, const char *title)
{
    if (out->json) {
        printf(out->tables > 0 ? "]},\n{" : "\n{");
        print_json_text("title", title);
        printf(", \"rows\": [");
    } else {
        printf("\n| %s | pixweft | Beside | Ratio | Target | |\n|---|--:|---|--:|--:|---|\n",
               title);
    }
    out->tables++;
    out->rows = 0;
}

void report_add(report *out, const report_row *row)
{
    if (out->json) {
        printf(out->rows > 0 ? ",\n" : "\n");
        print_json_row(row);
    } else {
        print_table_row(row);
    }
    (void)fflush(stdout);
    out->rows++;
    out->missed += has_missed(row);
    out->wrong += row->wrong;
}

void report_end(const report *out)
{
    if (out->json)
        printf("%s], \"missed\": %d, \"wrong\": %d}\n", out->tables > 0 ? "]}" : "", out->missed,
               out->wrong);
    else
        printf("\nTargets missed: %d. Wrong results: %d.\n", out->missed, out->wrong);
}
