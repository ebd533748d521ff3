/* What the figures come to, in sentences. None claims a difference that lies within the spread. */
#include "tools/layouts/results.h"

enum {
    INTERLEAVED = 0,
    PLANAR = PXW_PLANAR - PXW_INTERLEAVED
};

/* Returns how many works the layout wins, or NO_WINNER ties. Lists them unless `out` is NULL. */
static int list_wins(FILE *out, const device_figures *device, int layout)
{
    int wins = 0;
    for (work work = 0; work < WORKS; work++) {
        if (winner_among(device->work[work].paths[USUAL].layouts, LAYOUTS) != layout)
            continue;
        if (out)
            (void)fprintf(out, "%s%s", wins > 0 ? ", " : "", work_names[work]);
        wins++;
    }
    return wins;
}

static void put_winners(FILE *out, const device_figures *device)
{
    const char *lead_in = "";
    for (int layout = 0; layout < LAYOUTS; layout++) {
        if (list_wins(NULL, device, layout) == 0)
            continue;
        (void)fprintf(out, "%s%s wins at ", lead_in, layout_names[layout]);
        list_wins(out, device, layout);
        lead_in = "; ";
    }
    int ties = list_wins(NULL, device, NO_WINNER);
    if (ties > 0)
        (void)fprintf(out, "%sno layout leads by a tenth and beyond the spread at %s", lead_in,
                      ties == WORKS ? "anything" : "the rest");
    (void)fputs(".\n", out);
}

static void put_ratio(FILE *out, const char *subject, figure time, const char *other, figure others)
{
    if (is_clearly_faster(time, others) || is_clearly_faster(others, time))
        (void)fprintf(out, "%s takes %.2g times as long as %s.\n", subject,
                      time.seconds / others.seconds, other);
    else
        (void)fprintf(out, "%s is not clearly faster or slower than %s.\n", subject, other);
}

static void put_images(FILE *out, const device_figures *device)
{
    const path_figures *red = device->work[SCALE_RED].paths, *all = device->work[SCALE_ALL].paths;
    const path_figures *normalise = device->work[NORMALISE].paths;
    put_winners(out, device);
    put_ratio(out, "For one channel alone, interleaved", red[USUAL].layouts[INTERLEAVED], "planar",
              red[USUAL].layouts[PLANAR]);
    put_ratio(out, "Going sample by sample, an interleaved scale",
              all[BY_SAMPLE].layouts[INTERLEAVED], "usual", all[USUAL].layouts[INTERLEAVED]);
    put_ratio(out, "Normalising into planes from NV12", normalise[FROM_NV12].layouts[PLANAR],
              "from planes", normalise[USUAL].layouts[PLANAR]);
}

/* Says from which size on one of the two classic forms stays ahead of the other. */
static void put_records(FILE *out, const record_figures *figures, const char *subject)
{
    const size_figures *largest = largest_size(figures), *from = largest;
    figure structs = largest->forms[ARRAY_OF_STRUCTS], arrays = largest->forms[STRUCT_OF_ARRAYS];
    put_ratio(out, subject, structs, "the struct of arrays", arrays);
    record_form ahead = structs.seconds < arrays.seconds ? ARRAY_OF_STRUCTS : STRUCT_OF_ARRAYS;
    record_form behind = ahead == ARRAY_OF_STRUCTS ? STRUCT_OF_ARRAYS : ARRAY_OF_STRUCTS;
    if (!is_clearly_faster(largest->forms[ahead], largest->forms[behind]))
        return;
    /* A noisy size does not end the lead, as long as its median keeps it. */
    for (int i = figures->size_count - 1; i >= 0; i--) {
        const figure *forms = figures->sizes[i].forms;
        if (!is_clearly_faster((figure){forms[ahead].seconds, 0},
                               (figure){forms[behind].seconds, 0}))
            break;
        if (is_clearly_faster(forms[ahead], forms[behind]))
            from = &figures->sizes[i];
    }
    (void)fprintf(out, "The %s leads from %s of structs on%s.\n", record_form_names[ahead],
                  format_bytes((double)from->records * figures->record->size).text,
                  from == figures->sizes ? ", the least that was tried" : "");
}

void put_verdict(FILE *out, const device_figures *device)
{
    (void)fputs(device->gpu ? "On this GPU, " : "On this CPU, ", out);
    if (device->work_count > 0)
        put_images(out, device);
    put_records(out, &device->records,
                device->work_count > 0 ? "Of records, the array of structs"
                                       : "the array of structs");
}
