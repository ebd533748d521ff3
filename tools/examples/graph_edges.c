/* Sorts a graph's edges, held as three arrays, by weight. */
#include <math.h>
#include <pixweft/pixweft.h>
#include <stdio.h>

int main(void)
{
    enum {
        EDGES = 5
    };
    int32_t from[EDGES] = {0, 0, 1, 2, 3}, to[EDGES] = {1, 2, 3, 3, 4};
    float weight[EDGES] = {2.5F, NAN, 0.5F, 2.5F, -1};

    pxw_array companions[] = {{from, sizeof *from}, {to, sizeof *to}};
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.companions = companions;
    params.companion_count = 2;
    params.memory = PXW_HOST; /* Or PXW_CUDA, for arrays that are on a GPU. */

    pxw_context *context = pxw_context_create();
    bool done = pxw_sort_arrays(context, weight, PXW_KEYS_F32, EDGES, &params) == PXW_OK;
    if (!done)
        (void)fprintf(stderr, "%s\n", pxw_error(context));
    pxw_context_destroy(context);

    for (int i = 0; done && i < EDGES; i++)
        printf("%d -> %d: %g\n", from[i], to[i], weight[i]);
    return !done;
}
