/* The figures for programs. */
#include "tools/cli/report/text.h"
#include "tools/layouts/figures.h"

static void put_timing(FILE *out, const work_figures *work, double seconds)
{
    (void)fprintf(out, "{\"seconds\": %.4g, \"gb_per_second\": %.4g, \"share_of_copy\": %.4g}",
                  seconds, work->bytes / seconds / 1e9, work->copy_seconds / seconds);
}

static void put_layouts(FILE *out, const char *path, const work_figures *work,
                        const double *seconds)
{
    (void)fprintf(out, ", \"%s\": {", path);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        (void)fprintf(out, "%s\"%s\": ", layout > 0 ? ", " : "", layout_names[layout]);
        put_timing(out, work, seconds[layout]);
    }
    (void)fputc('}', out);
}

static void put_device(FILE *out, const device_figures *device)
{
    (void)fprintf(out, "{\"device\": \"%s\", \"name\": ", device->gpu ? "cuda" : "cpu");
    put_json_string(out, device->name);
    (void)fprintf(out, ", \"width\": %d, \"height\": %d, \"work\": [", device->width,
                  device->height);
    for (work work = 0; work < WORKS; work++) {
        const work_figures *figures = &device->work[work];
        (void)fprintf(out, "%s\n  {\"name\": \"%s\", \"bytes\": %.0f, \"chosen\": \"%s\"",
                      work > 0 ? "," : "", work_names[work], figures->bytes,
                      layout_names[figures->chosen]);
        put_layouts(out, "layouts", figures, figures->seconds);
        if (is_streaming(work))
            put_layouts(out, "general_path", figures, figures->general_seconds);
        if (takes_nv12(work))
            put_layouts(out, "from_nv12", &device->from_nv12[work],
                        device->from_nv12[work].seconds);
        (void)fputc('}', out);
    }
    (void)fputs("],\n \"record_seconds\": {", out);
    for (record_form form = 0; form < RECORD_FORMS; form++)
        (void)fprintf(out, "%s\"%s\": %.4g", form > 0 ? ", " : "", record_form_names[form],
                      device->record_seconds[form]);
    (void)fputs("}}", out);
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
