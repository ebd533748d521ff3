/* Grouped bars in SVG. There is no background, and every colour reads on white and on black. */
#include "tools/layouts/figures.h"
#include <math.h>

enum {
    WIDTH = 720,
    TOP = 72,
    LEFT = 150,
    LONGEST_BAR = 380,
    BAR = 15,
    BAR_PITCH = 17,
    GROUP_GAP = 14
};

/* The bars that follow those of the layouts. */
enum {
    BY_SAMPLE = LAYOUTS,
    FROM_NV12,
    SERIES
};

static const char *const colours[SERIES] = {"#2f86d0", "#d98a00", "#12a37a", "#8c8c8c", "#b265c9"};
static const int legend_x[SERIES] = {60, 165, 250, 330, 540};

static void put_escaped(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '<' || *text == '&' || *text == '>')
            (void)fprintf(out, "&#%d;", *text);
        else
            (void)fputc(*text, out);
    }
}

static int bars_in(work work)
{
    return LAYOUTS + is_streaming(work) + takes_nv12(work);
}

static void put_heading(FILE *out, const device_figures *device)
{
    (void)fputs("<text x=\"8\" y=\"20\" font-size=\"15\" font-weight=\"bold\">", out);
    put_escaped(out, device->name);
    (void)fprintf(out, ": RGB u8, %dx%d. Shorter is faster.</text>\n", device->width,
                  device->height);
    for (int series = 0; series < SERIES; series++) {
        int x = legend_x[series];
        (void)fprintf(out,
                      "<rect x=\"%d\" y=\"40\" width=\"12\" height=\"12\" fill=\"%s\"/>"
                      "<text x=\"%d\" y=\"51\">%s</text>\n",
                      x, colours[series], x + 17,
                      series < LAYOUTS      ? layout_names[series]
                      : series == BY_SAMPLE ? "interleaved, sample by sample"
                                            : "NV12 to planar");
    }
}

/* Each group has a scale of its own, since a sort takes many times as long as a scale. */
static void put_group(FILE *out, const device_figures *device, work work, int top)
{
    const work_figures *figures = &device->work[work];
    double seconds[SERIES] = {[BY_SAMPLE] = figures->general_seconds[0],
                              [FROM_NV12] =
                                  device->from_nv12[work].seconds[PXW_PLANAR - PXW_INTERLEAVED]};
    double longest = fmax(seconds[BY_SAMPLE], seconds[FROM_NV12]);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        seconds[layout] = figures->seconds[layout];
        longest = fmax(longest, seconds[layout]);
    }
    (void)fprintf(out,
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-weight=\"bold\">%s</text>\n",
                  LEFT - 10, top + bars_in(work) * BAR_PITCH / 2 + 4, work_names[work]);
    for (int series = 0; series < bars_in(work); series++) {
        double length = LONGEST_BAR * seconds[series] / longest;
        int y = top + series * BAR_PITCH;
        (void)fprintf(out,
                      "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>"
                      "<text x=\"%.1f\" y=\"%d\">%s%s</text>\n",
                      LEFT, y, length, BAR, colours[series], LEFT + length + 6, y + BAR - 3,
                      format_time(seconds[series]).text,
                      series == figures->chosen ? " ← adapter's choice" : "");
    }
}

void put_chart(FILE *out, const device_figures *device)
{
    int top[WORKS + 1] = {TOP};
    for (work work = 0; work < WORKS; work++)
        top[work + 1] = top[work] + bars_in(work) * BAR_PITCH + GROUP_GAP;
    (void)fprintf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\" "
                  "fill=\"#787878\" role=\"img\">\n"
                  "<title>Time for each piece of work in each layout</title>\n",
                  WIDTH, top[WORKS], WIDTH, top[WORKS]);
    put_heading(out, device);
    for (work work = 0; work < WORKS; work++)
        put_group(out, device, work, top[work]);
    (void)fputs("</svg>\n", out);
}
