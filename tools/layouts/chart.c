/* An SVG of grouped bars for the image, and under them lines for the records. There is no
 * background, and every colour reads on white and on black. */
#include "tools/layouts/results.h"
#include <math.h>

enum {
    WIDTH = 720,
    HEADING = 72,
    LEFT = 150,
    LONGEST_BAR = 340,
    BAR = 15,
    BAR_PITCH = 17,
    GROUP_GAP = 14,
    PLOT_LEFT = 70,
    PLOT_WIDTH = 610,
    PLOT_HEIGHT = 220,
    PLOT_FOOT = 48
};

/* After those of the layouts come the bars of the other paths. */
enum {
    BARS = LAYOUTS + PATHS - 1
};

static const char *const colours[BARS] = {"#2f86d0", "#d98a00", "#12a37a", "#8c8c8c", "#b265c9"};

/* The two classic forms have the colours of interleaved and planar pixels. */
static const char *const form_colours[RIVAL_FORMS] = {"#2f86d0", "#12a37a", "#d9534f"};

/* Leaves the text open for the rest of the title. */
static void begin_title(FILE *out, const device_figures *device, int top)
{
    (void)fprintf(out, "<text x=\"8\" y=\"%d\" font-size=\"15\" font-weight=\"bold\">", top + 20);
    for (const char *letter = device->name; *letter; letter++) {
        if (*letter == '<' || *letter == '&' || *letter == '>')
            (void)fprintf(out, "&#%d;", *letter);
        else
            (void)fputc(*letter, out);
    }
}

static void put_key(FILE *out, int x, int top, const char *colour, const char *name)
{
    (void)fprintf(out,
                  "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>"
                  "<text x=\"%d\" y=\"%d\">%s</text>\n",
                  x, top + 40, colour, x + 17, top + 51, name);
}

static int bars_in(work work)
{
    return LAYOUTS + has_path(work, BY_SAMPLE) + has_path(work, FROM_NV12);
}

static int top_of_group(int work_count)
{
    int top = HEADING;
    for (int i = 0; i < work_count; i++)
        top += bars_in((work)i) * BAR_PITCH + GROUP_GAP;
    return top;
}

/* Each group has a scale of its own, since a sort takes many times as long as a scale. */
static void put_group(FILE *out, const work_figures *figures, work work)
{
    const figure *usual = figures->paths[USUAL].layouts;
    figure times[BARS] = {usual[0], usual[1], usual[2], figures->paths[BY_SAMPLE].layouts[0],
                          figures->paths[FROM_NV12].layouts[PXW_PLANAR - PXW_INTERLEAVED]};
    double longest = 0;
    for (int bar = 0; bar < bars_in(work); bar++)
        longest = fmax(longest, times[bar].seconds * (1 + times[bar].spread));
    int top = top_of_group((int)work);
    (void)fprintf(out,
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-weight=\"bold\">%s</text>\n",
                  LEFT - 10, top + bars_in(work) * BAR_PITCH / 2 + 4, work_names[work]);
    for (int bar = 0; bar < bars_in(work); bar++) {
        double length = LONGEST_BAR * times[bar].seconds / longest, spread = times[bar].spread;
        double end = LEFT + length * (1 + spread);
        int y = top + bar * BAR_PITCH;
        (void)fprintf(out,
                      "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>"
                      "<path d=\"M%.1f %dv8m0-4H%.1fm0-4v8\" stroke=\"#666\"/>"
                      "<text x=\"%.1f\" y=\"%d\">%s ±%.0f%%%s</text>\n",
                      LEFT, y, length, BAR, colours[bar], LEFT + length / (1 + spread), y + 4, end,
                      end + 6, y + BAR - 3, format_time(times[bar].seconds).text, 100 * spread,
                      bar == figures->chosen ? " ← adapter's choice" : "");
    }
}

static void put_bars(FILE *out, const device_figures *device)
{
    static const int key_x[BARS] = {60, 165, 250, 330, 540};
    const char *names[BARS] = {layout_names[0], layout_names[1], layout_names[2],
                               "interleaved, sample by sample", "NV12 to planar"};
    begin_title(out, device, 0);
    (void)fprintf(out, ": RGB u8, %dx%d. Shorter is faster.</text>\n", device->width,
                  device->height);
    for (int bar = 0; bar < BARS; bar++)
        put_key(out, key_x[bar], 0, colours[bar], names[bar]);
    for (work work = 0; work < WORKS; work++)
        put_group(out, &device->work[work], work);
}

/* The lines show bytes wanted in a second, which on a GPU too stay within one linear scale. */
typedef struct plot {
    const record_figures *figures;
    int bottom;
    double step; /* Between the lines of the grid, in GB/s. */
    int steps;
} plot;

/* Each wanted byte is read and written. */
static double speed_of(const record_figures *figures, int size, record_form form)
{
    const size_figures *own = &figures->sizes[size];
    return 2e-9 * own->records * figures->record->used_bytes / own->forms[form].seconds;
}

static plot fit_plot(const record_figures *figures, int top)
{
    double fastest = 0;
    for (int size = 0; size < figures->size_count; size++)
        for (record_form form = 0; form < RIVAL_FORMS; form++)
            fastest = fmax(fastest, speed_of(figures, size, form));
    double step = pow(10, floor(log10(fastest)));
    step /= fastest < 1.5 * step ? 5 : fastest < 3 * step ? 2 : 1;
    return (plot){figures, top + HEADING + PLOT_HEIGHT, step, (int)(fastest / step) + 1};
}

static double x_of(const plot *plot, int size)
{
    return PLOT_LEFT + PLOT_WIDTH * (size + 0.5) / plot->figures->size_count;
}

static double y_of(const plot *plot, double speed)
{
    return plot->bottom - PLOT_HEIGHT * fmin(speed / (plot->step * plot->steps), 1);
}

static void put_axes(FILE *out, const plot *plot)
{
    const record_figures *figures = plot->figures;
    for (int line = 0; line <= plot->steps; line++) {
        double y = y_of(plot, line * plot->step);
        (void)fprintf(out,
                      "<path d=\"M%d %.1fh%d\" stroke=\"#888\" opacity=\"0.3\"/>"
                      "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                      PLOT_LEFT, y, PLOT_WIDTH, PLOT_LEFT - 8, y + 4, line * plot->step);
    }
    for (int size = figures->size_count - 1; size >= 0; size -= 2)
        (void)fprintf(
            out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", x_of(plot, size),
            plot->bottom + 18,
            format_bytes((double)figures->sizes[size].records * figures->record->size).text);
    (void)fprintf(out,
                  "<text transform=\"translate(18 %d)rotate(-90)\" text-anchor=\"middle\">GB/s of "
                  "wanted bytes</text>\n<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">size as an "
                  "array of structs</text>\n",
                  plot->bottom - PLOT_HEIGHT / 2, PLOT_LEFT + PLOT_WIDTH / 2, plot->bottom + 38);
}

/* One line, with an upright stroke for the spread at each size. */
static void put_line(FILE *out, const plot *plot, record_form form)
{
    const record_figures *figures = plot->figures;
    (void)fprintf(out, "<g stroke=\"%s\" fill=\"none\"><polyline stroke-width=\"2\" points=\"",
                  form_colours[form]);
    for (int size = 0; size < figures->size_count; size++)
        (void)fprintf(out, "%.1f,%.1f ", x_of(plot, size),
                      y_of(plot, speed_of(figures, size, form)));
    (void)fputs("\"/><path stroke-width=\"5\" stroke-linecap=\"round\" opacity=\"0.45\" d=\"", out);
    for (int size = 0; size < figures->size_count; size++) {
        double speed = speed_of(figures, size, form);
        double spread = figures->sizes[size].forms[form].spread;
        (void)fprintf(out, "M%.1f %.1fV%.1f", x_of(plot, size), y_of(plot, speed / (1 + spread)),
                      y_of(plot, speed * (1 + spread)));
    }
    (void)fputs("\"/></g>\n", out);
}

static void put_sweep(FILE *out, const device_figures *device, int top)
{
    const record *record = device->records.record;
    plot plot = fit_plot(&device->records, top);
    begin_title(out, device, top);
    (void)fprintf(out, ": %u of a record's %u bytes. Higher is faster.</text>\n",
                  record->used_bytes, record->size);
    put_axes(out, &plot);
    for (record_form form = 0; form < RIVAL_FORMS; form++) {
        put_key(out, 60 + 135 * (int)form, top, form_colours[form], record_form_names[form]);
        put_line(out, &plot, form);
    }
}

void put_chart(FILE *out, const device_figures *device)
{
    int sweep_top = device->work_count > 0 ? top_of_group(WORKS) + GROUP_GAP : 0;
    int height = sweep_top + HEADING + PLOT_HEIGHT + PLOT_FOOT;
    (void)fprintf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\" "
                  "fill=\"#787878\" role=\"img\">\n"
                  "<title>How fast work is in each layout</title>\n",
                  WIDTH, height, WIDTH, height);
    if (device->work_count > 0)
        put_bars(out, device);
    put_sweep(out, device, sweep_top);
    (void)fputs("</svg>\n", out);
}
