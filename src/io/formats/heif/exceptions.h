/* Catches what a library in C++ throws through its C interface, which would end the process. A
 * `catch` of our own would have every program load C++'s runtime as it starts. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_EXCEPTIONS_H
#define PIXWEFT_IO_FORMATS_HEIF_EXCEPTIONS_H

#include <stdbool.h>

/* Functions of the runtime that came with that library. */
#define CXX_RUNTIME_SYMBOLS "__cxa_get_globals", "__cxa_begin_catch", "__cxa_end_catch",

typedef struct cxx_runtime {
    void *(*get_globals)(void);
    void *(*begin_catch)(void *exception);
    void (*end_catch)(void);
} cxx_runtime;

/* A thread calls this first. Returns false if memory has run out. */
bool prepare_to_catch(const cxx_runtime *runtime);

/* Returns false if the function threw. Calls may not nest. No destructors run, which may leak a
 * little: code that does not expect a throw leaves objects half made, and would free them twice. */
bool call_and_catch(const cxx_runtime *runtime, void (*function)(void *), void *argument);

#endif
