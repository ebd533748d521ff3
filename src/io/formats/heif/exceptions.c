/* Each function may have a "personality", which the unwinder asks whether it catches an exception.
 * This one takes any, by the Itanium C++ ABI that GCC and Clang follow. */
#include "io/formats/heif/exceptions.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unwind.h>

#define THREAD_DATA_ROOM (64 << 10) /* Bytes, generously. */

typedef struct handler {
    const cxx_runtime *runtime;
    jmp_buf place;
} handler;

static _Thread_local handler *current;

_Unwind_Reason_Code heif_catch_all(int version, _Unwind_Action actions,
                                   _Unwind_Exception_Class kind,
                                   struct _Unwind_Exception *exception,
                                   struct _Unwind_Context *context);

__attribute__((used)) _Unwind_Reason_Code heif_catch_all(int version, _Unwind_Action actions,
                                                         _Unwind_Exception_Class kind,
                                                         struct _Unwind_Exception *exception,
                                                         struct _Unwind_Context *context)
{
    (void)version, (void)kind, (void)context;
    if (!(actions & _UA_SEARCH_PHASE))
        return _URC_CONTINUE_UNWIND; /* The thread is being cancelled. */
    current->runtime->begin_catch(exception);
    current->runtime->end_catch();
    longjmp(current->place, 1);
}

__attribute__((noinline)) static void call(void (*function)(void *), void *argument)
{
    function(argument);
    /* 0x1b is the encoding of a relative address. Coming last, this also rules out a tail call. */
    __asm__ volatile(".cfi_personality 0x1b, heif_catch_all");
}

/* Thread-local data is allocated on first use, and the process ends if that fails. */
bool prepare_to_catch(const cxx_runtime *runtime)
{
    void *volatile room = malloc(THREAD_DATA_ROOM);
    if (!room)
        return false;
    free(room);
    current = NULL;
    return runtime->get_globals();
}

bool call_and_catch(const cxx_runtime *runtime, void (*function)(void *), void *argument)
{
    handler handler = {.runtime = runtime};
    current = &handler;
    volatile bool returned = false;
    if (setjmp(handler.place) == 0) {
        call(function, argument);
        returned = true;
    }
    current = NULL;
    return returned;
}
