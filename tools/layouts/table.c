/* The figures for people, as tables. */
#include "tools/layouts/results.h"

static const char *const path_labels[PATHS] = {NULL, "  sample by sample", "  from NV12"};

static void put_spread(FILE *out, figure time)
{
    char percent[16];
    int length = snprintf(percent, sizeof percent, "%.0f%%", 100 * time.spread);
    (void)fprintf(out, " %*s±%s", length < 3 ? 3 - length : 0, "", percent);
}

static void put_row(FILE *out, const char *label, const path_figures *path, int marked)
{
    (void)fprintf(out, "%-18s", label);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        double seconds = path->layouts[layout].seconds;
        (void)fprintf(out, " |%8.3f", seconds * 1e3);
        put_spread(out, path->layouts[layout]);
        (void)fprintf(out, " %5.*f %3.0f%%%c", path->bytes / seconds < 100e9,
                      path->bytes / seconds / 1e9, 100 * path->copy.seconds / seconds,
                      layout == marked ? '*' : ' ');
    }
    (void)fputc('\n', out);
}

static void put_images(FILE *out, const device_figures *device)
{
    (void)fprintf(out, "%s: RGB u8, %dx%d\n\n%18s", device->name, device->width, device->height,
                  "");
    for (int layout = 0; layout < LAYOUTS; layout++)
        (void)fprintf(out, " | %-24s", layout_names[layout]);
    (void)fprintf(out, "\n%18s", "");
    for (int layout = 0; layout < LAYOUTS; layout++)
        (void)fputs(" |      ms       GB/s copy ", out);
    (void)fputc('\n', out);
    for (work work = 0; work < WORKS; work++)
        for (path path = 0; path < PATHS; path++)
            if (has_path(work, path))
                put_row(out, path == USUAL ? work_names[work] : path_labels[path],
                        &device->work[work].paths[path],
                        path == USUAL ? device->work[work].chosen : -1);
    (void)fputs(
        "\n± is the spread, * the adapter's choice, and \"copy\" the share of a plain copy's "
        "speed.\n"
        "From NV12, the columns are the result's layout. All layouts gave the same bits.\n\n",
        out);
}

static void put_forms(FILE *out, const device_figures *device)
{
    const record_figures *figures = &device->records;
    const record *record = figures->record;
    const size_figures *largest = largest_size(figures);
    (void)fprintf(out, "%s: adding %d to the fields in brackets of %d records\n ", device->name,
                  RECORD_INCREMENT, largest->records);
    for (int field = 0; field < record->field_count; field++)
        (void)fprintf(out, record->used[field] ? " [%s]" : " %s", record->types[field]->name);
    (void)fprintf(out, ": a struct of %u bytes\n\n%28s       bytes wanted, of those moved\n",
                  record->size, "ms");
    for (record_form form = 0; form < RECORD_FORMS; form++) {
        (void)fprintf(out, "  %-16s  %8.3f", record_form_names[form],
                      largest->forms[form].seconds * 1e3);
        put_spread(out, largest->forms[form]);
        (void)fprintf(out, "  %u of %.4g (%.0f%%)\n", record->used_bytes, figures->moved[form],
                      100 * record->used_bytes / figures->moved[form]);
    }
    (void)fprintf(out,
                  "\nA block holds %d records, field by field. Memory moves in lines of %d bytes.\n"
                  "Plain arrays are the struct of arrays timed again, so they differ by noise.\n\n",
                  BLOCK, figures->line);
}

static void put_sweep(FILE *out, const record_figures *figures)
{
    (void)fputs("ns a record", out);
    for (record_form form = 0; form < RIVAL_FORMS; form++)
        (void)fprintf(out, " | %16s", record_form_names[form]);
    (void)fputs(" | winner\n", out);
    for (int i = 0; i < figures->size_count; i++) {
        const size_figures *size = &figures->sizes[i];
        (void)fprintf(out, "%11s",
                      format_bytes((double)size->records * figures->record->size).text);
        for (record_form form = 0; form < RIVAL_FORMS; form++) {
            (void)fprintf(out, " | %11.4f", size->forms[form].seconds * 1e9 / size->records);
            put_spread(out, size->forms[form]);
        }
        int winner = winner_among(size->forms, RIVAL_FORMS);
        (void)fprintf(out, " | %s\n", winner == NO_WINNER ? "none" : record_form_names[winner]);
    }
    (void)fputc('\n', out);
}

void put_table(FILE *out, const device_figures *device)
{
    if (device->work_count > 0)
        put_images(out, device);
    put_forms(out, device);
    put_sweep(out, &device->records);
}
