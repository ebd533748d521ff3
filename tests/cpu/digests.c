/* Prints the digest of every exercise, for tests/cpu/cross to compare between processors. */
#include "tests/cpu/exercises.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    pxw_context *context = pxw_context_create();
    if (!context || pxw_set_device(context, PXW_DEVICE_CPU, 0) != PXW_OK ||
        pxw_set_threads(context, 3) != PXW_OK)
        return EXIT_FAILURE;
    for (const exercise *exercise = exercises; exercise->name; exercise++)
        for (int variant = 0; variant < exercise->variants; variant++)
            printf("%s %d %016" PRIx64 "\n", exercise->name, variant,
                   exercise->digest(context, variant));
    pxw_context_destroy(context);
    return EXIT_SUCCESS;
}
