#include <criterion/criterion.h>
#include <errno.h>
#include <pixweft/pixweft.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIDE = 1024
};

static int threads_to_allow = INT32_MAX;
static sigset_t blocked_at_start;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
typedef int thread_starter(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument);
thread_starter __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument)
{
    pthread_sigmask(SIG_BLOCK, NULL, &blocked_at_start);
    return threads_to_allow-- > 0 ? __real_pthread_create(thread, attributes, function, argument)
                                  : EAGAIN;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static pxw_context *context_with(int threads)
{
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    cr_assert_eq(pxw_set_threads(context, threads), PXW_OK);
    return context;
}

static bool sorts_rightly(pxw_context *context)
{
    static uint8_t gray[SIDE * SIDE];
    for (size_t i = 0; i < sizeof gray; i++)
        gray[i] = (uint8_t)(i * 7);
    pxw_image image = pxw_view_interleaved(gray, SIDE, SIDE, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    bool right = pxw_sort(context, &image, &image, NULL) == PXW_OK;
    for (size_t i = 0; i < sizeof gray; i++)
        right &= gray[i] == i / (sizeof gray / 256);
    return right;
}

Test(threads, one_that_cannot_start_leaves_its_work_to_the_others)
{
    for (int allowed = 0; allowed < 4; allowed++) {
        threads_to_allow = allowed;
        pxw_context *context = context_with(8);
        cr_expect_eq(pxw_thread_count(context), allowed + 1);
        cr_expect(sorts_rightly(context));
        pxw_context_destroy(context);
    }
    cr_expect_eq(pxw_thread_count(NULL), 0);
}

Test(threads, take_none_of_the_callers_signals)
{
    pxw_context *context = context_with(2);
    sigset_t callers;
    pthread_sigmask(SIG_BLOCK, NULL, &callers);
    cr_expect(sigismember(&blocked_at_start, SIGTERM));
    cr_expect_not(sigismember(&callers, SIGTERM));
    pxw_context_destroy(context);
}

Test(threads, a_forked_child_does_the_work_alone)
{
    pxw_context *context = context_with(4);
    cr_assert(sorts_rightly(context));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        bool first = sorts_rightly(context), again = sorts_rightly(context);
        pxw_context_destroy(context);
        _exit(first && again ? 0 : 1);
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_expect_eq(status, 0);
    pxw_context_destroy(context);
}
