/* Sorts keys with their indices, and then fetches every array in that order. Keys of two words are
 * sorted by their low halves, and then by their high ones. */
#include "cpu/sort/radix.h"

enum {
    TASK_ELEMENTS = 1 << 16,
    FETCH_AHEAD = 32
};

typedef struct array_sort {
    const arrays_job *job;
    radix_sorter sorter;
    uint32_t *order;
    int half; /* Of the keys, that is being sorted by. */
    char *spare;
    size_t spare_size; /* For each element. */
    /* The bytes of each element that are being moved. */
    char *field;
    size_t field_size, element_size;
} array_sort;

static void read_keys(void *owner, size_t first, size_t count, const records *into)
{
    const arrays_job job = *((const array_sort *)owner)->job;
    const uint32_t *keys = job.keys;
    for (size_t i = 0; i < count; i++) {
        into->key[i] = array_key(keys[first + i], job.type, job.order);
        into->value[0][i] = (uint32_t)(first + i);
    }
}

static void read_halves(void *owner, size_t first, size_t count, const records *into)
{
    const array_sort sort = *(const array_sort *)owner;
    const arrays_job job = *sort.job;
    const uint64_t *keys = job.keys;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = sort.half == 0 ? (uint32_t)(first + i) : sort.order[first + i];
        into->key[i] = array_key_half(keys[index], job.type, job.order, sort.half);
        into->value[0][i] = index;
    }
}

static void write_order(void *owner, size_t first, size_t count, const records *sorted)
{
    const array_sort *sort = owner;
    memmove(sort->order + first, sorted->value[0], count * sizeof(uint32_t));
}

static inline __attribute__((always_inline)) void fetch(array_sort sort, size_t task, size_t size)
{
    size_t end = smaller((task + 1) * TASK_ELEMENTS, sort.job->count);
    for (size_t i = task * TASK_ELEMENTS; i < end; i++) {
        size_t ahead = sort.order[smaller(i + FETCH_AHEAD, end - 1)];
        __builtin_prefetch(sort.field + ahead * sort.element_size);
        memcpy(sort.spare + i * size, sort.field + sort.order[i] * sort.element_size, size);
    }
}

static void fetch_task(void *shared, size_t task, int worker)
{
    (void)worker;
    const array_sort *sort = shared;
    if (sort->field_size == 4)
        fetch(*sort, task, 4);
    else if (sort->field_size == 8)
        fetch(*sort, task, 8);
    else
        fetch(*sort, task, sort->field_size);
}

static void put_back_task(void *shared, size_t task, int worker)
{
    (void)worker;
    const array_sort *sort = shared;
    size_t first = task * TASK_ELEMENTS, end = smaller(first + TASK_ELEMENTS, sort->job->count);
    size_t size = sort->field_size;
    if (size == sort->element_size)
        memcpy(sort->field + first * size, sort->spare + first * size, (end - first) * size);
    else
        for (size_t i = first; i < end; i++)
            memcpy(sort->field + i * sort->element_size, sort->spare + i * size, size);
}

/* Elements that are larger than the spare room allows go a part at a time. */
static void reorder(array_sort *sort, pxw_array array)
{
    pool *pool = sort->sorter.machine->pool;
    size_t tasks = divide_up(sort->job->count, TASK_ELEMENTS);
    sort->element_size = array.element_size;
    for (size_t done = 0; done < array.element_size; done += sort->field_size) {
        sort->field = (char *)array.data + done;
        sort->field_size = smaller(sort->spare_size, array.element_size - done);
        pool_run(pool, sort->sorter.workers, tasks, fetch_task, sort);
        pool_run(pool, sort->sorter.workers, tasks, put_back_task, sort);
    }
}

size_t sort_arrays(const machine *machine, const arrays_job *job, void *scratch)
{
    arena arena = {.memory = scratch};
    array_sort sort = {.job = job, .sorter = radix_take(machine, &arena, job->count, 1, 0)};
    sort.order = job->permutation ? job->permutation : sort.sorter.home.value[0];
    /* Once the order is known, both planes of `away` are free. */
    sort.spare = (char *)sort.sorter.away.key;
    sort.spare_size = 2 * sizeof(uint32_t);
    if (scratch) {
        pxw_array keys = {job->keys, array_key_size(job->type)};
        int words = (int)(keys.element_size / sizeof(uint32_t));
        pool_expect(machine->pool, RADIX_ROUNDS * (size_t)words + 2 * (1 + job->companion_count));
        for (; sort.half < words; sort.half++)
            radix_sort_through(&sort.sorter, job->count, UINT32_MAX,
                               words == 1 ? read_keys : read_halves, write_order, &sort);
        reorder(&sort, keys);
        for (size_t i = 0; i < job->companion_count; i++)
            reorder(&sort, job->companions[i]);
    }
    return arena.used;
}
