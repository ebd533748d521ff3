/* The figures for people: a table, and what it comes to. */
#include "tools/layouts/figures.h"

/* Closer times than this change places from run to run. */
#define CLEAR_LEAD 1.1

time_text format_time(double seconds)
{
    time_text time;
    double number = seconds < 1e-3 ? seconds * 1e6 : seconds * 1e3;
    (void)snprintf(time.text, sizeof time.text, "%.*f %s", number < 10 ? 2 : number < 100, number,
                   seconds < 1e-3 ? "µs" : "ms");
    return time;
}

static void put_row(FILE *out, const char *label, const work_figures *work, const double *seconds,
                    int marked)
{
    (void)fprintf(out, "%-18s", label);
    for (int layout = 0; layout < LAYOUTS; layout++)
        (void)fprintf(out, " |%8.3f %5.*f %3.0f%%%c", seconds[layout] * 1e3,
                      work->bytes / seconds[layout] < 100e9, work->bytes / seconds[layout] / 1e9,
                      100 * work->copy_seconds / seconds[layout], layout == marked ? '*' : ' ');
    (void)fputc('\n', out);
}

void put_table(FILE *out, const device_figures *device)
{
    (void)fprintf(out, "%s: RGB u8, %dx%d\n\n%18s", device->name, device->width, device->height,
                  "");
    for (int layout = 0; layout < LAYOUTS; layout++)
        (void)fprintf(out, " | %-19s", layout_names[layout]);
    (void)fprintf(out, "\n%18s", "");
    for (int layout = 0; layout < LAYOUTS; layout++)
        (void)fputs(" |      ms  GB/s copy ", out);
    (void)fputc('\n', out);
    for (work work = 0; work < WORKS; work++) {
        const work_figures *figures = &device->work[work];
        put_row(out, work_names[work], figures, figures->seconds, figures->chosen);
        if (is_streaming(work))
            put_row(out, "  sample by sample", figures, figures->general_seconds, -1);
        if (takes_nv12(work))
            put_row(out, "  from NV12", &device->from_nv12[work], device->from_nv12[work].seconds,
                    -1);
    }
    (void)fputs(
        "\n* is the adapter's choice, and \"copy\" the share of a plain copy's speed.\n"
        "From NV12, the columns are the result's layout. All layouts gave the same bits.\n\n"
        "Adding 10 to two fields of 2^24 records, in ms:\n",
        out);
    for (record_form form = 0; form < RECORD_FORMS; form++)
        (void)fprintf(out, "  %-16s  %8.3f\n", record_form_names[form],
                      device->record_seconds[form] * 1e3);
    (void)fputc('\n', out);
}

/* The layout that is clearly ahead of both others, or -1. */
static int winner_of(const work_figures *work)
{
    for (int layout = 0; layout < LAYOUTS; layout++)
        if (CLEAR_LEAD * work->seconds[layout] < work->seconds[(layout + 1) % LAYOUTS] &&
            CLEAR_LEAD * work->seconds[layout] < work->seconds[(layout + 2) % LAYOUTS])
            return layout;
    return -1;
}

/* Returns how many works the layout wins, or -1 ties. Lists them unless `out` is NULL. */
static int list_wins(FILE *out, const device_figures *device, int layout)
{
    int wins = 0;
    for (work work = 0; work < WORKS; work++) {
        if (winner_of(&device->work[work]) != layout)
            continue;
        if (out)
            (void)fprintf(out, "%s%s", wins > 0 ? ", " : "", work_names[work]);
        wins++;
    }
    return wins;
}

void put_verdict(FILE *out, const device_figures *device)
{
    const char *lead_in = device->gpu ? "On this GPU, " : "On this CPU, ";
    for (int layout = 0; layout < LAYOUTS; layout++) {
        if (list_wins(NULL, device, layout) == 0)
            continue;
        (void)fprintf(out, "%s%s wins at ", lead_in, layout_names[layout]);
        list_wins(out, device, layout);
        lead_in = "; ";
    }
    int ties = list_wins(NULL, device, -1);
    if (ties > 0)
        (void)fprintf(out, "%sno layout leads by a tenth at %s", lead_in,
                      ties == WORKS ? "anything" : "the rest");
    const work_figures *red = &device->work[SCALE_RED], *all = &device->work[SCALE_ALL];
    int planar = PXW_PLANAR - PXW_INTERLEAVED;
    (void)fprintf(out,
                  ".\nFor one channel alone, interleaved takes %.1f times as long as planar.\n",
                  red->seconds[0] / red->seconds[planar]);
    (void)fprintf(out, "Going sample by sample, an interleaved scale takes %.1f times as long.\n",
                  all->general_seconds[0] / all->seconds[0]);
    (void)fprintf(
        out, "Normalising into planes takes %.1f times as long from NV12 as from planes.\n",
        device->from_nv12[NORMALISE].seconds[planar] / device->work[NORMALISE].seconds[planar]);
}
