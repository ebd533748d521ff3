#include "cpu/sort/counted.h"

#include <stdatomic.h>

/* Below its key, a code has the red that tells the colours of one luminance apart. Tallies and
 * patches have that too, below a count and below a place. */
enum {
    KEYS = CODE_LARGEST_KEY + 1,
    RED_BITS = CODE_KEY_SHIFT,
    RED_MASK = (1 << RED_BITS) - 1,
    LONGEST_SLICE = (1 << (32 - RED_BITS)) - 1,
    MOST_WORKERS = 8,
    PIECE = 4 * CHUNK, /* Of the result, that is filled in the first cache. */
    PIECES_A_TASK = 32,
    SHORT_RUN = 16,
    GROUP = 8,
    LOOK_AHEAD = 32
};

typedef struct stray {
    uint32_t code;
    uint32_t place; /* At first in its run, above the red of that run. */
} stray;

typedef struct colour_run {
    uint32_t code, end;
} colour_run;

typedef struct counting {
    colour_counter counter;
    size_t length, runs;
    record_reader *read;
    record_writer *write;
    void *owner;
    atomic_bool given_up;
} counting;

/* One thread goes through the tables of all, so each more of them needs a longer slice to pay. */
bool counting_pays(size_t length, int workers)
{
    return workers <= MOST_WORKERS &&
           length / (size_t)workers >= KEYS / 2 + (size_t)workers * KEYS / 8;
}

colour_counter counter_take(const machine *machine, arena *arena, size_t length, int workers)
{
    size_t slices = larger((size_t)workers, divide_up(length, LONGEST_SLICE));
    colour_counter counter = {machine, workers, slices, .most_strays = length / slices / 4};
    counter.stray_counts = arena_take(arena, slices * sizeof(size_t));
    counter.tallies = arena_take(arena, slices * KEYS * sizeof(uint32_t));
    counter.strays = arena_take(arena, slices * counter.most_strays * sizeof(stray));
    counter.runs = arena_take(arena, (smaller(slices * KEYS, length) + 1) * sizeof(colour_run));
    counter.patches = arena_take(arena, slices * counter.most_strays * sizeof(uint32_t));
    counter.first_patch = arena_take(arena, (length / PIECE + 3) * sizeof(uint32_t));
    return counter;
}

/* Counts a code so many times, and gives the tally that each of those has met. */
static inline void count_code(uint32_t *tally, uint32_t code, uint32_t *met, uint32_t times)
{
    uint32_t seen = tally[code >> RED_BITS];
    seen = seen == 0 ? code & RED_MASK : seen;
    for (uint32_t i = 0; i < times; i++)
        met[i] = seen + (i << RED_BITS);
    tally[code >> RED_BITS] = seen + (times << RED_BITS);
}

/* Equal codes would each wait for the one before, so a group of them is counted at once. */
static void count_codes(uint32_t *tally, const uint32_t *codes, uint32_t *met, size_t count)
{
    for (; count >= GROUP; count -= GROUP, codes += GROUP, met += GROUP) {
        uint32_t differences = 0;
        for (size_t i = 0; i < GROUP; i++)
            differences |= codes[i] ^ codes[0];
        if (differences == 0) {
            count_code(tally, codes[0], met, GROUP);
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++) {
            __builtin_prefetch(tally + (codes[i + LOOK_AHEAD] >> RED_BITS), 1);
            count_code(tally, codes[i], met + i, 1);
        }
    }
    for (size_t i = 0; i < count; i++)
        count_code(tally, codes[i], met + i, 1);
}

/* Returns the end of the strays, and adds to `repeats` the codes whose keys had been seen. */
static stray *find_strays(stray *strays, size_t *repeats, const uint32_t codes[restrict CHUNK],
                          const uint32_t met[restrict CHUNK], size_t count)
{
    uint8_t differs[CHUNK];
    uint32_t seen = 0;
    for (uint32_t i = 0; i < CHUNK; i++) {
        differs[i] = (uint8_t)(codes[i] ^ met[i]) != 0;
        seen += (int32_t)(met[i] >> RED_BITS) > 0;
    }
    *repeats += seen;
    memset(differs + count, 0, CHUNK - count);
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0, eight;
        for (size_t i = 0; i < 64; i += sizeof eight) {
            memcpy(&eight, differs + first + i, sizeof eight);
            bits |= eight * 0x0102040810204080 >> 56 << i; /* A bit for each byte. */
        }
        for (; bits != 0; bits &= bits - 1) {
            size_t i = first + (size_t)__builtin_ctzll(bits);
            *strays++ = (stray){codes[i], met[i]};
        }
    }
    return strays;
}

static void count_slice(void *shared, size_t number, int worker)
{
    (void)worker;
    counting *work = shared;
    const colour_counter *counter = &work->counter;
    uint32_t *tally = counter->tallies + number * KEYS;
    stray *strays = counter->strays + number * counter->most_strays;
    size_t each = divide_up(work->length, counter->slices), start = number * each;
    size_t length = smaller(each, work->length - start), found = 0, repeats = 0;
    memset(tally, 0, KEYS * sizeof *tally);
    alignas(CACHE_LINE) uint32_t codes[CHUNK + LOOK_AHEAD] = {0}, met[CHUNK] = {0};
    for (size_t done = 0; done < length && !work->given_up;) {
        if (done % (64 * CHUNK) == 0 &&
            pool_is_cancelled(counter->machine->pool, (double)done / (double)length))
            return;
        size_t count = smaller(CHUNK, length - done);
        work->read(work->owner, start + done, count, &(records){.key = codes});
        count_codes(tally, codes, met, count);
        found = (size_t)(find_strays(strays + found, &repeats, codes, met, count) - strays);
        done += count;
        if (found + CHUNK > counter->most_strays || found > repeats / 2 + CHUNK / 4)
            work->given_up = true;
    }
    counter->stray_counts[number] = found;
}

/* Lists the runs, and leaves in each tally where its run starts. */
static inline size_t list_runs(const colour_counter *counter, size_t slices)
{
    colour_run *run = counter->runs;
    uint32_t end = 0, *tallies = counter->tallies;
    for (uint32_t key = 0; key < KEYS; key++) {
        for (size_t slice = 0; slice < slices; slice++) {
            uint32_t tally = tallies[slice * KEYS + key];
            tallies[slice * KEYS + key] = end;
            end += tally >> RED_BITS;
            *run = (colour_run){key << RED_BITS | (tally & RED_MASK), end};
            run += tally != 0;
        }
    }
    return (size_t)(run - counter->runs);
}

/* Makes a patch of each stray, and puts those of each piece together. */
static void list_patches(const colour_counter *counter, size_t pieces)
{
    uint32_t *first = counter->first_patch;
    memset(first, 0, (pieces + 2) * sizeof *first);
    for (size_t slice = 0; slice < counter->slices; slice++) {
        const uint32_t *start = counter->tallies + slice * KEYS;
        stray *strays = counter->strays + slice * counter->most_strays;
        for (stray *it = strays; it < strays + counter->stray_counts[slice]; it++) {
            it->place = start[it->code >> RED_BITS] + (it->place >> RED_BITS);
            first[it->place / PIECE + 2]++;
        }
    }
    for (size_t piece = 0; piece < pieces; piece++)
        first[piece + 2] += first[piece + 1];
    for (size_t slice = 0; slice < counter->slices; slice++) {
        const stray *strays = counter->strays + slice * counter->most_strays;
        for (const stray *it = strays; it < strays + counter->stray_counts[slice]; it++)
            counter->patches[first[it->place / PIECE + 1]++] =
                it->place % PIECE << RED_BITS | (it->code & RED_MASK);
    }
}

static const colour_run *run_that_holds(const counting *work, size_t place)
{
    size_t low = 0;
    for (size_t high = work->runs - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (work->counter.runs[middle].end <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return work->counter.runs + low;
}

/* Most runs are short, so each is written too long and overwritten by the next. Returns the run
 * that holds the place after the last. */
static const colour_run *fill_codes(uint32_t *codes, size_t first, size_t count,
                                    const colour_run *next)
{
    for (size_t done = 0; done < count;) {
        colour_run run = *next++;
        size_t end = smaller(run.end - first, count);
        do {
            for (size_t i = 0; i < SHORT_RUN; i++)
                codes[done + i] = run.code;
            done += SHORT_RUN;
        } while (done < end);
        done = end;
    }
    return next - (next[-1].end > first + count);
}

static void fill_pieces(void *shared, size_t task, int worker)
{
    (void)worker;
    const counting *work = shared;
    const uint32_t *patches = work->counter.patches, *first_patch = work->counter.first_patch;
    size_t piece = task * PIECES_A_TASK;
    const colour_run *run = run_that_holds(work, piece * PIECE);
    alignas(CACHE_LINE) uint32_t codes[PIECE + SHORT_RUN];
    for (; piece < (task + 1) * PIECES_A_TASK && piece * PIECE < work->length; piece++) {
        size_t first = piece * PIECE, count = smaller(PIECE, work->length - first);
        run = fill_codes(codes, first, count, run);
        for (size_t i = first_patch[piece]; i < first_patch[piece + 1]; i++) {
            uint32_t *code = codes + (patches[i] >> RED_BITS);
            *code ^= (*code ^ patches[i]) & RED_MASK;
        }
        work->write(work->owner, first, count, &(records){.key = codes});
    }
}

bool counter_sort(const colour_counter *counter, size_t length, record_reader *read,
                  record_writer *write, void *owner)
{
    pool *pool = counter->machine->pool;
    counting work = {*counter, length, .read = read, .write = write, .owner = owner};
    pool_run(pool, counter->workers, counter->slices, count_slice, &work);
    if (work.given_up)
        return false;
    size_t pieces = divide_up(length, PIECE);
    work.runs = counter->slices == 1 ? list_runs(counter, 1) : list_runs(counter, counter->slices);
    list_patches(counter, pieces);
    pool_expect(pool, 1);
    pool_run(pool, counter->workers, divide_up(pieces, PIECES_A_TASK), fill_pieces, &work);
    return true;
}
