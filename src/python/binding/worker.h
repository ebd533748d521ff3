/* Contexts and their plans, kept between calls. A call has one to itself, whichever is idle, so
 * Python's threads share nothing but the list of those, which the GIL guards. */
#ifndef PIXWEFT_PYTHON_WORKER_H
#define PIXWEFT_PYTHON_WORKER_H

#include "chain.h"
#include "lender.h"
#include "settings.h"

/* The device that was asked for, its number, and the GPU that the arrays are on. */
using Where = std::array<int, 3>;

class Workers
{
  public:
    /* A Plan's keep their latest plan at any size, and all on a GPU, which graphs may replay. */
    explicit Workers(bool of_plan = false) : of_plan(of_plan)
    {
        pxw_plan_params_init(&params, sizeof params);
    }

    pxw_plan_params params;

    void release()
    {
        /* Freeing an array may let another thread in. */
        std::list<Worker>().swap(idle);
    }

  private:
    friend class Call;

    struct Prepared {
        std::string outline; /* Of its chain, its images and its device. */
        std::string values;  /* As a Chain's. */
        Owned<pxw_plan, pxw_plan_destroy> plan;
        size_t bytes_held;
        bool lasts;
        void *scratch = nullptr;  /* That it was last lent. */
        std::string request = {}; /* Unless empty, it serves that as it is, */
        Where where = {};         /* there, */
        pxw_image result = {};    /* and with a result of this shape. */
        Effects effects = {};
    };

    struct Scratch {
        nb::object array;
        void *memory;
        size_t size;
        Queue queue;
    };

    struct Worker {
        int32_t threads;
        bool managed;
        pxw_device device;
        int gpu;
        Unlocked unlocked;
        Lender lender{unlocked};
        Owned<pxw_context, pxw_context_destroy> context;
        std::list<Prepared> plans; /* The latest first. */
        Scratch scratch;
    };

    const bool of_plan;
    std::list<Worker> idle;
};

/* For calls that are not a Plan's. */
Workers &common_workers();

/* The use of a worker, on the settings' device and the queue's stream. */
class Call
{
  public:
    Call(Workers &workers, const Settings &settings, const Queue &queue);
    ~Call();

    /* Calls a function of the library with the context, and raises its failure. */
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments... arguments)
    {
        check(worker().unlocked([&] { return function(worker().context.get(), arguments...); }));
        finish();
    }

    /* Has the library check the chain and fit it to its source, and passes on any warnings. */
    const pxw_chain &fit(Chain &chain);

    /* As pxw_result_shape() gives it. Where the results differ in size, the chain is fitted too. */
    pxw_image result_shape(Chain &chain);

    void run(Chain &chain, const pxw_image &destination);
    nb::str explain(Chain &chain, const pxw_image &destination);

  private:
    Workers &workers;
    const Queue &queue;
    const bool managed;
    Where where;
    std::list<Workers::Worker> taken; /* One. */

    Workers::Worker &worker()
    {
        return taken.front();
    }

    void take_worker(int32_t threads);
    void check(pxw_status status);
    void finish();
    template <class Work>
    void heed_warnings(Work work);
    bool recall(const Chain &chain);
    bool prepare(Chain &chain, const pxw_image &destination);
    bool update_latest(const Chain &chain);
    void plan_anew(const Chain &chain, const pxw_image &destination, std::string outline);
    Workers::Scratch find_scratch(size_t size);
    pxw_status run_latest(const pxw_image &source, const pxw_image &destination);
    void forget_old_plans();
};

#endif
