#include "lender.h"

#include <algorithm>

std::pair<nb::object, void *> allocate_bytes(const Queue &queue, size_t size)
{
    static const Element byte = {Array::Code::UInt, 1, "uint8"};
    return queue.kind->allocate({&byte, queue.gpu, 1, {size}});
}

void Lender::serve(const Queue &next)
{
    queue = next;
    for (Loan &loan : loans)
        loan.used_elsewhere |= !queue.follows(loan.queue);
}

void *Lender::allocate(void *self, size_t bytes, int, void *)
{
    Lender &lender = *static_cast<Lender *>(self);
    void *given = nullptr;
    lender.unlocked.locked([&] {
        auto [array, memory] = allocate_bytes(lender.queue, bytes);
        lender.loans.push_front({array, given = memory, lender.queue, false});
    });
    return given;
}

void Lender::release(void *self, void *memory, int gpu, void *)
{
    Lender &lender = *static_cast<Lender *>(self);
    lender.unlocked.locked([&] {
        nb::error_scope pending;
        auto loan = std::find_if(lender.loans.begin(), lender.loans.end(),
                                 [=](const Loan &loan) { return loan.memory == memory; });
        try {
            if (loan->used_elsewhere)
                loan->queue.kind->described.attr("synchronize")(gpu);
        } catch (nb::python_error &error) {
            error.discard_as_unraisable("freeing a plan of pixweft");
        }
        lender.loans.erase(loan);
    });
}
