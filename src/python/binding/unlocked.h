/* Runs the library without the GIL, and lets a signal's handler cancel it. */
#ifndef PIXWEFT_PYTHON_UNLOCKED_H
#define PIXWEFT_PYTHON_UNLOCKED_H

#include "package.h"
#include <chrono>
#include <unistd.h>
#include <utility>

class Unlocked
{
  public:
    /* A pxw_progress, for this object as its user. */
    static bool on_progress(void *self, double)
    {
        return static_cast<Unlocked *>(self)->may_go_on();
    }

    /* Raises what a handler has raised meanwhile, as a rule KeyboardInterrupt. */
    template <class Work>
    pxw_status operator()(Work work)
    {
        interrupted = false;
        next_look = {};
        unlock();
        pxw_status status = work();
        lock();
        if (interrupted)
            throw nb::python_error();
        return status;
    }

    /* For the library's callbacks, which may come with or without the GIL. What the work raises is
     * kept for the call in hand. */
    template <class Work>
    void locked(Work work)
    {
        bool was_unlocked = thread;
        if (was_unlocked)
            lock();
        try {
            work();
        } catch (nb::python_error &error) {
            error.restore();
            interrupted = true;
        }
        if (was_unlocked)
            unlock();
    }

  private:
    using Clock = std::chrono::steady_clock;

    /* A look may have to wait 5 ms for the GIL. */
    static constexpr std::chrono::milliseconds BETWEEN_LOOKS{100};

    PyThreadState *thread = nullptr; /* While the GIL is released. */
    Clock::time_point next_look;
    bool interrupted;

    void unlock()
    {
        thread = PyEval_SaveThread();
    }

    /* Before 3.14, Python unwinds a daemon thread that wakes during its exit, which would abort. */
    void lock()
    {
        try {
            PyEval_RestoreThread(std::exchange(thread, nullptr));
        } catch (...) {
            for (;;)
                pause();
        }
    }

    bool may_go_on()
    {
        Clock::time_point now = Clock::now();
        if (interrupted || now < next_look)
            return !interrupted;
        if (next_look != Clock::time_point())
            locked([&] { interrupted = PyErr_CheckSignals() != 0; });
        next_look = now + BETWEEN_LOOKS;
        return !interrupted;
    }
};

#endif
