#include "cpu/sort/radix.h"

#include "cpu/chunk.h"

enum {
    BUCKET_AIM = 4096,
    LEAST_DIGIT_BITS = 6,
    SLICES_A_WORKER = 4,
    HISTOGRAM_PITCH = MAX_DIGITS + 16, /* A column of counts would else fall into one cache set. */
    WRITTEN_AT_ONCE = 32 * CHUNK,
    CHUNKS_BETWEEN_LOOKS = 64 /* At whether the call is cancelled. */
};

/* Records that share their leading digits, and so lie together in the result. */
typedef struct bucket {
    const radix_sorter *sorter;
    record_reader *read; /* NULL once they are in `home` or `away`. */
    record_writer *write;
    void *owner;
    size_t first, count;
    bool away;
    bool alone; /* Its sort is the only task of the pool. */
} bucket;

/* A bucket being parted. Each slice of it has a histogram, which then becomes offsets. */
typedef struct partition {
    bucket whole;
    digit_rule rule;
    bool counted;
    bool in_task; /* Its slices are no tasks of their own. */
    size_t digits, slices;
    uint32_t *histograms;
    size_t shared_above; /* A larger part is too much for one worker. */
    uint32_t start[MAX_DIGITS + 1];
} partition;

static void sort_bucket(bucket *bucket, int worker);

radix_sorter radix_take_spare(const machine *machine, arena *arena, size_t capacity, int values,
                              int key_shift, size_t workers)
{
    radix_sorter sorter = {.machine = machine, .workers = (int)workers};
    sorter.away = records_take(arena, capacity, values, key_shift);
    size_t histograms = workers > 1 ? workers * SLICES_A_WORKER : 0;
    sorter.histograms = arena_take(arena, histograms * HISTOGRAM_PITCH * sizeof(uint32_t));
    /* With the histograms, under a byte a record. */
    size_t cached = smaller(CACHED_SORT_LIMIT, larger(capacity / workers / 10, 256));
    sorter.workspace_size = cached_sort_room(cached);
    sorter.workspaces = arena_take(arena, workers * sorter.workspace_size);
    return sorter;
}

radix_sorter radix_take(const machine *machine, arena *arena, size_t capacity, int values,
                        int key_shift)
{
    records home = records_take(arena, capacity, values, key_shift);
    size_t workers = (size_t)machine_workers(machine, capacity, PARTED_RECORDS_A_WORKER);
    radix_sorter sorter = radix_take_spare(machine, arena, capacity, values, key_shift, workers);
    sorter.home = home;
    return sorter;
}

static bool sort_in_cache(const radix_sorter *sorter, const records *some, size_t count, int worker)
{
    size_t own = worker == ALL_WORKERS ? 0 : (size_t)worker * sorter->workspace_size;
    bool fits = cached_sort_room(count) <= sorter->workspace_size;
    if (fits)
        sorter->machine->kernels.sort_cached(some, count, sorter->workspaces + own);
    return fits;
}

static records side_of(const bucket *bucket, bool away)
{
    return records_from(away ? &bucket->sorter->away : &bucket->sorter->home, bucket->first);
}

static void run_tasks(const radix_sorter *sorter, int worker, size_t tasks, task_function *function,
                      void *shared)
{
    if (worker == ALL_WORKERS)
        pool_run(sorter->machine->pool, sorter->workers, tasks, function, shared);
    else
        for (size_t task = 0; task < tasks; task++)
            function(shared, task, worker);
}

static void visit_slice(void *shared, size_t slice, int worker)
{
    (void)worker;
    const partition *partition = shared;
    const bucket *whole = &partition->whole;
    const kernels *kernels = &whole->sorter->machine->kernels;
    uint32_t *histogram = partition->histograms + slice * HISTOGRAM_PITCH;
    records from = side_of(whole, whole->away), to = side_of(whole, !whole->away);
    if (!partition->counted)
        memset(histogram, 0, partition->digits * sizeof *histogram);
    chunk_planes room;
    alignas(CACHE_LINE) uint32_t keys[CHUNK];
    size_t start = whole->count * slice / partition->slices;
    size_t end = whole->count * (slice + 1) / partition->slices;
    for (size_t first = start; first < end; first += CHUNK) {
        double done = partition->in_task ? 0 : (double)(first - start) / (double)(end - start);
        if ((first - start) / CHUNK % CHUNKS_BETWEEN_LOOKS == 0 &&
            pool_is_cancelled(whole->sorter->machine->pool, done))
            return;
        size_t count = smaller(CHUNK, end - first);
        records some = records_from(&from, first);
        if (whole->read) {
            some = (records){keys, PLANES_OF(room), from.values, from.key_shift};
            whole->read(whole->owner, first, count, &some);
        }
        if (!partition->counted)
            kernels->count_digits(histogram, some.key, count, partition->rule);
        else
            kernels->distribute(&to, histogram, &some, count, partition->rule);
    }
}

static void counts_to_offsets(partition *partition)
{
    uint32_t offset = 0;
    for (size_t digit = 0; digit < partition->digits; digit++) {
        partition->start[digit] = offset;
        for (size_t slice = 0; slice < partition->slices; slice++) {
            uint32_t *entry = &partition->histograms[slice * HISTOGRAM_PITCH + digit];
            offset += *entry;
            *entry = offset - *entry;
        }
    }
    partition->start[partition->digits] = offset;
    partition->counted = true;
}

/* One digit for all that is left of the keys if possible, else one for buckets of a good size. */
static void choose_digit(partition *partition, key_range range)
{
    int ignored = partition->whole.sorter->home.key_shift;
    uint32_t base = range.low >> ignored << ignored;
    int bits = bit_length((range.high - base) >> ignored);
    size_t wanted = (size_t)bit_length((uint32_t)(partition->whole.count / BUCKET_AIM)) + 1;
    int width = bits <= MAX_DIGIT_BITS
                    ? bits
                    : (int)smaller(larger(wanted, LEAST_DIGIT_BITS), MAX_DIGIT_BITS);
    partition->rule = (digit_rule){base, ignored + bits - width};
    partition->digits = ((range.high - base) >> partition->rule.shift) + 1;
}

static bucket part_of(const partition *partition, size_t digit)
{
    bucket part = partition->whole;
    part.read = NULL;
    part.first += partition->start[digit];
    part.count = partition->start[digit + 1] - partition->start[digit];
    part.away = !part.away;
    return part;
}

/* The recursion ends because each level takes a digit off the keys' range. */
// NOLINTBEGIN(misc-no-recursion)

/* Tasks go through the digits twice, so that no large part is left for the end. */
static void sort_part(void *shared, size_t task, int worker)
{
    const partition *partition = shared;
    bool second_time = task >= partition->digits;
    bucket part = part_of(partition, task - (second_time ? partition->digits : 0));
    bool small = part.count <= partition->shared_above / 8;
    if (small == second_time && part.count > 0 && part.count <= partition->shared_above)
        sort_bucket(&part, worker);
}

static void part_and_sort(const bucket *whole, key_range range, int worker)
{
    const radix_sorter *sorter = whole->sorter;
    uint32_t own_histogram[MAX_DIGITS];
    partition partition = {
        .whole = *whole, .slices = 1, .histograms = own_histogram, .shared_above = SIZE_MAX};
    if (worker == ALL_WORKERS && sorter->workers > 1) {
        size_t workers = (size_t)sorter->workers;
        partition.slices =
            smaller(workers * SLICES_A_WORKER, divide_up(whole->count, SORTED_PIXELS_A_WORKER));
        partition.histograms = sorter->histograms;
        partition.shared_above = larger(whole->count / workers / 2, CACHED_SORT_LIMIT);
    }
    partition.in_task = worker != ALL_WORKERS;
    choose_digit(&partition, range);
    run_tasks(sorter, worker, partition.slices, visit_slice, &partition);
    counts_to_offsets(&partition);
    run_tasks(sorter, worker, partition.slices, visit_slice, &partition);
    /* Inside a task, the visits may have been cut short. */
    if (partition.in_task && pool_is_cancelled(sorter->machine->pool, 0))
        return;
    run_tasks(sorter, worker, 2 * partition.digits, sort_part, &partition);
    for (size_t digit = 0; digit < partition.digits; digit++) {
        bucket part = part_of(&partition, digit);
        if (part.count > partition.shared_above)
            sort_bucket(&part, ALL_WORKERS);
    }
}

static void write_piece(void *shared, size_t piece, int worker)
{
    (void)worker;
    const bucket *bucket = shared;
    size_t first = piece * WRITTEN_AT_ONCE;
    records all = side_of(bucket, bucket->away), some = records_from(&all, first);
    bucket->write(bucket->owner, bucket->first + first,
                  smaller(WRITTEN_AT_ONCE, bucket->count - first), &some);
}

/* One thread parts bare keys faster around pivots than by digits, which floats fill unevenly. */
static void sort_by_pivots(const bucket *whole, key_set set)
{
    const machine *machine = whole->sorter->machine;
    const uint32_t *start = side_of(whole, whole->away).key;
    while (set.count > CACHED_SORT_LIMIT && set.range.low < set.range.high) {
        double done = whole->alone ? (double)(set.key - start) / (double)whole->count : 0;
        if (pool_is_cancelled(machine->pool, done))
            return;
        sort_by_pivots(whole, machine->kernels.part_keys(&set));
    }
    records some = {.key = set.key};
    if (set.count > 1)
        machine->kernels.sort_cached(&some, set.count, NULL);
    whole->write(whole->owner, whole->first + (size_t)(set.key - start), set.count, &some);
}

static void pivots_task(void *shared, size_t task, int worker)
{
    (void)task, (void)worker;
    const bucket *whole = shared;
    sort_by_pivots(
        whole, (key_set){side_of(whole, whole->away).key, whole->count, {0, UINT32_MAX}, false});
}

static bool goes_by_pivots(const radix_sorter *sorter, int worker)
{
    return sorter->machine->kernels.part_keys && records_are_bare(&sorter->home) &&
           (worker != ALL_WORKERS || sorter->workers == 1);
}

static void sort_bucket(bucket *bucket, int worker)
{
    const radix_sorter *sorter = bucket->sorter;
    const kernels *kernels = &sorter->machine->kernels;
    records records = side_of(bucket, bucket->away);
    if (goes_by_pivots(sorter, worker)) {
        bucket->alone = worker == ALL_WORKERS;
        run_tasks(sorter, worker, 1, pivots_task, bucket);
        return;
    }
    if (!sort_in_cache(sorter, &records, bucket->count, worker)) {
        key_range range = kernels->find_range(records.key, bucket->count);
        if ((range.low ^ range.high) >> records.key_shift != 0) {
            part_and_sort(bucket, range, worker);
            return;
        }
    }
    run_tasks(sorter, worker, divide_up(bucket->count, WRITTEN_AT_ONCE), write_piece, bucket);
}
// NOLINTEND(misc-no-recursion)

static void write_home(void *owner, size_t first, size_t count, const records *sorted)
{
    const radix_sorter *sorter = owner;
    records home = records_from(&sorter->home, first);
    records_copy(&home, sorted, count);
}

void radix_sort(const radix_sorter *sorter, size_t first, size_t count, int worker)
{
    records some = records_from(&sorter->home, first);
    if (!sort_in_cache(sorter, &some, count, worker))
        sort_bucket(&(bucket){sorter, NULL, write_home, (void *)sorter, first, count, false, false},
                    worker);
}

void radix_sort_through(const radix_sorter *sorter, size_t count, uint32_t largest,
                        record_reader *read, record_writer *write, void *owner)
{
    part_and_sort(&(bucket){sorter, read, write, owner, 0, count, false, false},
                  (key_range){0, largest}, ALL_WORKERS);
}

void radix_sort_out(const radix_sorter *sorter, size_t count, record_writer *write, void *owner)
{
    bucket whole = {sorter, NULL, write, owner, 0, count, false, false};
    bool by_pivots = goes_by_pivots(sorter, ALL_WORKERS);
    pool_expect(sorter->machine->pool, by_pivots ? 1 : RADIX_ROUNDS);
    if (by_pivots)
        sort_bucket(&whole, ALL_WORKERS);
    else
        part_and_sort(&whole, (key_range){0, UINT32_MAX}, ALL_WORKERS);
}
