/* The library's objects are linked in here with their calls to the allocator wrapped. */
#include "tests/resources/workload.h"
#include "tests/support/trial.h"
#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static atomic_long allocations;
static long failing_allocation = -1;

static bool may_allocate(void)
{
    return allocations++ != failing_allocation;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(result, name, failure, parameters, arguments)                                         \
    result __real_##name parameters, __wrap_##name parameters;                                     \
    result __wrap_##name parameters                                                                \
    {                                                                                              \
        return may_allocate() ? __real_##name arguments : failure;                                 \
    }
typedef void *block;
WRAP(block, malloc, NULL, (size_t size), (size))
WRAP(block, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(block, realloc, NULL, (block old, size_t size), (old, size))
WRAP(block, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(int, posix_memalign, ENOMEM, (block * to, size_t alignment, size_t size),
     (to, alignment, size))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)

static pxw_status run_counting(pxw_plan *plan, const pxw_image *source,
                               const pxw_image *destination)
{
    long before = allocations;
    pxw_status status = pxw_plan_run(plan, source, destination);
    if (allocations != before)
        case_fails("the run made %ld allocations", allocations - before);
    return status;
}

Test(allocations, a_plan_makes_none_while_it_runs)
{
    FOR_EACH_CASE (n, 16, 100) {
        trial trial = draw_trial(draw_shape(200000));
        add_scale(&trial, (pxw_type)draw_between(PXW_U8, PXW_F32));
        trial_step *sort = n % 8 ? add_any_sort(&trial) : add_sort(&trial, PXW_ALONG_FLOW);
        use_looks(sort, one_in(2) ? draw_between(0, LOOK_COMBINATIONS - 1) : 0);
        trial.runner = run_counting;
        run_trial(&trial);
    }
}

static void work_with_one_failure(int call)
{
    pxw_context *context = pxw_context_create();
    if (!context)
        return;
    pxw_status status = pxw_set_threads(context, 2);
    if (status == PXW_OK)
        status = workload_call(context, call);
    if (allocations > failing_allocation)
        cr_expect(status == PXW_ERROR_MEMORY && strstr(pxw_error(context), "memory"),
                  "call %d, allocation %ld: %d, %s", call, failing_allocation, status,
                  pxw_error(context));
    long made = allocations;
    allocations = failing_allocation + 1;
    cr_expect_eq(workload_call(context, call), PXW_OK, "the context is spoilt");
    pxw_context_destroy(context);
    allocations = made;
}

Test(allocations, any_may_fail)
{
    for (int call = 0; call < WORKLOAD_CALLS; call++) {
        failing_allocation = -1;
        do {
            failing_allocation++;
            allocations = 0;
            work_with_one_failure(call);
        } while (allocations > failing_allocation);
        cr_expect_gt(failing_allocation, 3, "the wrappers saw too few allocations");
    }
    failing_allocation = -1;
}
