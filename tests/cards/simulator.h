/* A stand-in for the CUDA runtime, linked in its place. It simulates a machine with two cards of
 * one model, and refuses what that model would. Kernels do not run and copies move nothing, and
 * the host crashes if it touches device memory. One thread may use it. */
#ifndef PIXWEFT_TESTS_CARDS_SIMULATOR_H
#define PIXWEFT_TESTS_CARDS_SIMULATOR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct card {
    const char *name;
    int architecture; /* 75 for compute capability 7.5. */
    int multiprocessors;
    int gigabytes;
    int shared_kilobytes; /* For a block that opts in. */
    int largest_cluster;  /* 0 without clusters. */
    bool lacks_pools;
    int built_for; /* The architecture of the PTX that it runs, unless it has code of its own. */
} card;

extern const card t4, a100, h100, rtx_5090, mig_slice, virtual_gpu, h100_on_old_ptx, v100;

enum {
    GPUS = 2,
    MOST_LOGGED_CALLS = 4096
};

typedef enum call_kind {
    CALL_NEEDED,
    CALL_OPTIONAL,  /* A release, which frees even as it fails, or a question with a safe answer. */
    CALL_INFALLIBLE /* Only logged. */
} call_kind;

typedef struct logged_call {
    const char *name;
    call_kind kind;
} logged_call;

typedef struct simulator {
    const card *card;
    int failing_call;  /* Its number, or -1. */
    bool stays_broken; /* Every later call fails too, as after a kernel's fault. */

    int calls;
    logged_call log[MOST_LOGGED_CALLS];
    int launches, largest_cluster_launched;
    char refusal[512]; /* The first call that was wrong, or more than the card can do. */
    bool has_context[GPUS];
    int context_depth; /* Of the thread's stack. */
    int held;          /* Allocations, streams, events, pools and retained contexts. */
} simulator;

extern simulator simulated;

/* Starts afresh, as a new process would. */
void simulate(const card *card);

#endif
