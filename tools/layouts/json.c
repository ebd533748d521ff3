/* The figures for programs. */
#include "tools/cli/report/text.h"
#include "tools/layouts/results.h"

static const char *const path_keys[PATHS] = {"layouts", "general_path", "from_nv12"};

static const char *comma(int index)
{
    return index > 0 ? ", " : "";
}

/* Leaves the object open for more. */
static void begin_figure(FILE *out, const char *name, figure time)
{
    (void)fprintf(out, "\"%s\": {\"seconds\": %.6g, \"spread\": %.6g", name, time.seconds,
                  time.spread);
}

static void put_winner(FILE *out, const figure *figures, int count, const char *const *names)
{
    int winner = winner_among(figures, count);
    (void)fputs(", \"winner\": ", out);
    if (winner == NO_WINNER)
        (void)fputs("null", out);
    else
        put_json_string(out, names[winner]);
}

static void put_path(FILE *out, const char *key, const path_figures *path)
{
    (void)fprintf(out, ", \"%s\": {", key);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        figure time = path->layouts[layout];
        (void)fputs(comma(layout), out);
        begin_figure(out, layout_names[layout], time);
        (void)fprintf(out, ", \"gb_per_second\": %.4g, \"share_of_copy\": %.4g}",
                      path->bytes / time.seconds / 1e9, path->copy.seconds / time.seconds);
    }
    (void)fputc('}', out);
}

static void put_work(FILE *out, work work, const work_figures *figures)
{
    const path_figures *usual = &figures->paths[USUAL];
    (void)fprintf(out, "\n  {\"name\": \"%s\", \"bytes\": %.0f, \"chosen\": \"%s\"",
                  work_names[work], usual->bytes, layout_names[figures->chosen]);
    put_winner(out, usual->layouts, LAYOUTS, layout_names);
    (void)fputs(", ", out);
    begin_figure(out, "copy", usual->copy);
    (void)fputc('}', out);
    for (path path = 0; path < PATHS; path++)
        if (has_path(work, path))
            put_path(out, path_keys[path], &figures->paths[path]);
    (void)fputc('}', out);
}

static void put_size(FILE *out, const record *record, const size_figures *size)
{
    (void)fprintf(out, "\n  {\"records\": %d, \"bytes\": %.0f", size->records,
                  (double)size->records * record->size);
    put_winner(out, size->forms, RIVAL_FORMS, record_form_names);
    (void)fputs(", \"forms\": {", out);
    for (record_form form = 0; form < RECORD_FORMS; form++) {
        (void)fputs(comma((int)form), out);
        begin_figure(out, record_form_names[form], size->forms[form]);
        (void)fputc('}', out);
    }
    (void)fputs("}}", out);
}

static void put_records(FILE *out, const record_figures *figures)
{
    const record *record = figures->record;
    (void)fputs(",\n \"record\": {\"fields\": [", out);
    for (int field = 0; field < record->field_count; field++)
        (void)fprintf(out, "%s\"%s\"", comma(field), record->types[field]->name);
    (void)fputs("], \"used\": [", out);
    for (int field = 0, listed = 0; field < record->field_count; field++)
        if (record->used[field])
            (void)fprintf(out, "%s%d", comma(listed++), field);
    (void)fprintf(out, "], \"size\": %u, \"bytes_wanted\": %u, \"bytes_moved\": {", record->size,
                  record->used_bytes);
    for (record_form form = 0; form < RECORD_FORMS; form++)
        (void)fprintf(out, "%s\"%s\": %g", comma((int)form), record_form_names[form],
                      figures->moved[form]);
    (void)fputs("}},\n \"record_seconds\": {", out);
    for (record_form form = 0; form < RECORD_FORMS; form++)
        (void)fprintf(out, "%s\"%s\": %.6g", comma((int)form), record_form_names[form],
                      largest_size(figures)->forms[form].seconds);
    (void)fputs("},\n \"sweep\": [", out);
    for (int i = 0; i < figures->size_count; i++) {
        (void)fputs(i > 0 ? "," : "", out);
        put_size(out, record, &figures->sizes[i]);
    }
    (void)fputc(']', out);
}

static void put_device(FILE *out, const device_figures *device)
{
    (void)fprintf(out, "{\"device\": \"%s\", \"name\": ", device->gpu ? "cuda" : "cpu");
    put_json_string(out, device->name);
    if (device->work_count > 0)
        (void)fprintf(out, ", \"width\": %d, \"height\": %d", device->width, device->height);
    (void)fputs(", \"work\": [", out);
    for (int i = 0; i < device->work_count; i++) {
        (void)fputs(i > 0 ? "," : "", out);
        put_work(out, (work)i, &device->work[i]);
    }
    (void)fputc(']', out);
    put_records(out, &device->records);
    (void)fputc('}', out);
}

void put_json(FILE *out, const char *input, const device_figures *devices, int count)
{
    (void)fputs("{\"input\": ", out);
    if (input)
        put_json_string(out, input);
    else
        (void)fputs("null", out);
    (void)fputs(", \"devices\": [", out);
    for (int i = 0; i < count; i++) {
        (void)fputs(i > 0 ? ",\n " : "\n ", out);
        put_device(out, &devices[i]);
    }
    (void)fputs("]}\n", out);
}
