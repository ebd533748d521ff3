/* A program of its own, since a GPU reports its free memory only over all processes. */
#include "tests/resources/workload.h"
#include "tests/support/cases.h"
#include "tests/support/target.h"
#include <malloc.h>

/* AddressSanitizer's count, where it has taken the place of the C library's heap. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                   : heap.uordblks + heap.hblkhd;
}

static void make_calls(int contexts, int calls_each)
{
    for (int i = 0; i < contexts; i++) {
        pxw_context *context = pxw_context_create();
        pxw_status status = pxw_set_device(context, target_device, 0);
        for (int call = 0; call < calls_each && status == PXW_OK; call++)
            status = workload_call(context, call);
        cr_assert_eq(status, PXW_OK, "%s", pxw_error(context));
        pxw_context_destroy(context);
    }
}

Test(leaks, ten_thousand_calls_leave_nothing_behind)
{
    /* Each turn of the workload is four or five calls. A leak in one kind of turn, of the smallest
     * block there is, comes to more than this; the allocator's caches come to less. */
    enum {
        CONTEXTS = 10,
        TURNS_EACH = 250,
        HEAP_SLACK = 4096
    };
    make_calls(2, TURNS_EACH);
    /* A leak shows in every round, and a cache that fills or a neighbour on the card in some. */
    bool heap_grew = true, gpu_grew = true;
    for (int round = 0; round < 3 && (heap_grew || gpu_grew); round++) {
        size_t gpu = target_gpu_in_use(), heap = heap_in_use();
        make_calls(CONTEXTS, TURNS_EACH);
        heap_grew = heap_grew && heap_in_use() > heap + HEAP_SLACK;
        gpu_grew = gpu_grew && target_gpu_in_use() > gpu;
    }
    cr_expect_not(heap_grew);
    cr_expect_not(gpu_grew);
}
