/* The library's allocator, on that of PyTorch or CuPy. */
#ifndef PIXWEFT_PYTHON_LENDER_H
#define PIXWEFT_PYTHON_LENDER_H

#include "array.h"
#include "unlocked.h"

class Lender
{
  public:
    explicit Lender(Unlocked &unlocked) : unlocked(unlocked) {}

    /* Of the call that begins. */
    void serve(const Queue &queue);

    /* For pxw_set_allocator(), with this object as their user. */
    static void *allocate(void *self, size_t bytes, int gpu, void *stream);
    static void release(void *self, void *memory, int gpu, void *stream);

  private:
    struct Loan {
        nb::object array;
        void *memory;
        Queue queue;
        bool used_elsewhere; /* On another stream than the one that the allocator watches. */
    };

    Unlocked &unlocked;
    Queue queue;
    std::list<Loan> loans;
};

/* Uninitialised, on the queue's GPU. */
std::pair<nb::object, void *> allocate_bytes(const Queue &queue, size_t size);

#endif
