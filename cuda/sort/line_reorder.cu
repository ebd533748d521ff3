/* The last of the three launches in line_order.cuh. A block loads all of a bundle before it stores
 * any, so it may work in place. Its threads lie along the image's rows, as in bundle.cuh. */
#include "cuda/sort/line_order.cuh"
#include "cuda/sort/piece_move.cuh"

namespace
{

constexpr int MOST_THREADS = 1024, GROUP = line_tables::ROW_ALIGNMENT;

struct reorder_job {
    piece_move move;
    line_set lines;
    line_tables tables;
    int pieces;    /* Of a pixel that a block takes. The grid's y counts the rest. */
    int line_bits; /* A bundle has a power of two of lines. */
    int depth;     /* So many threads share a piece of a line. */
    int reach;     /* The positions that a line has in shared memory. */
};

int reach_of(const line_set &lines, int neighbours)
{
    return longest_reach(lines, neighbours) + GROUP;
}

/* A copy that nothing waits for until finish_copies(), where the card has those. It has the cache
 * fetch what the neighbouring bundles will want too. */
template <class Unit>
DEVICE_FUNCTION void start_copy(Unit &in_shared, const Unit &from)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2;" ::"r"(
                     uint32_t(__cvta_generic_to_shared(&in_shared))),
                 "l"(&from), "n"(sizeof from));
#else
    in_shared = from;
#endif
}

DEVICE_FUNCTION void finish_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/* One thread's pieces. Of steep lines it takes groups of neighbouring positions, whose origins are
 * one load. Of shallow ones it takes whichever line crosses its rows of the image. */
template <class Unit, bool Steep>
class bundle_pieces
{
  public:
    DEVICE_FUNCTION explicit bundle_pieces(const reorder_job &job) : job(job), lines(job.lines)
    {
        int count = 1 << job.line_bits, passed = blockIdx.x << job.line_bits;
        first_line = lines_first(&lines) + passed;
        line_extent one = line_extent_of(&lines, first_line);
        line_extent other =
            line_extent_of(&lines, first_line + min(count, lines_count(&lines) - passed) - 1);
        start = min(one.first, other.first) & -GROUP;
        end = max(one.first + one.length, other.first + other.length);
        piece = threadIdx.x % job.pieces;
        uint32_t pixel = threadIdx.x / job.pieces;
        turn = Steep ? pixel & (count - 1) : pixel / job.depth;
        own_start = start + (Steep ? (pixel >> job.line_bits) * GROUP : pixel % job.depth);
        rows = lines_minor_size(&lines);
        first_row = first_line % rows + (first_line % rows < 0 ? rows : 0);
    }

    DEVICE_FUNCTION void load() const
    {
        constexpr int COUNT = sizeof(Unit) < WORD ? 2 * GROUP : GROUP;
        piece_plane<Unit> from = plane_of(job.move.from);
#pragma unroll 1
        for (int32_t first = own_start; first < end; first += COUNT * job.depth) {
            if constexpr (sizeof(Unit) >= WORD) {
                each<COUNT>(first, from, [&](int, int32_t position, int line, Unit *at) {
                    start_copy(held(line, position - start), *at);
                });
            } else {
                uint32_t loaded[COUNT] = {};
                each<COUNT>(first, from, [&](int i, int32_t, int, Unit *at) { loaded[i] = *at; });
                each<COUNT>(first, from, [&](int i, int32_t position, int line, Unit *) {
                    held(line, position - start) = loaded[i];
                });
            }
        }
        finish_copies();
    }

    /* Origins are fetched a turn before they are needed. */
    DEVICE_FUNCTION void store() const
    {
        piece_plane<Unit> to = plane_of(job.move.to);
        uint32_t next[GROUP] = {}, origin[GROUP];
        fetch_origins(own_start, to, next);
#pragma unroll 1
        for (int32_t first = own_start; first < end; first += GROUP * job.depth) {
#pragma unroll
            for (int i = 0; i < GROUP; i++)
                origin[i] = Steep ? next[i / 2] >> i % 2 * 16 : next[i];
            fetch_origins(first + GROUP * job.depth, to, next);
            each<GROUP>(first, to, [&](int i, int32_t, int line, Unit *at) {
                *at = held(line, uint16_t(origin[i] - start));
            });
        }
    }

  private:
    const reorder_job &job;
    const line_set &lines;
    int32_t first_line, start, end, own_start, rows, first_row;
    int piece, turn;

    DEVICE_FUNCTION piece_plane<Unit> plane_of(const piece_move::side &side) const
    {
        return {side, job.move.sample_size, int(blockIdx.y + piece)};
    }

    DEVICE_FUNCTION Unit &held(int line, int along) const
    {
        int pixel = Steep ? (along << job.line_bits) + line : line * job.reach + along;
        return dynamic_shared<Unit>()[pixel * job.pieces + piece];
    }

    DEVICE_FUNCTION const uint16_t *origins_of(int line) const
    {
        uint32_t y = first_row + line;
        return job.tables.origins.own() + size_t(min(y, y - rows)) * job.tables.pitch;
    }

    /* Those of steep lines come two to a word. */
    DEVICE_FUNCTION void fetch_origins(int32_t first, piece_plane<Unit> plane,
                                       uint32_t (&origin)[GROUP]) const
    {
        if (!Steep) {
            each<GROUP>(first, plane, [&](int i, int32_t position, int line, Unit *) {
                origin[i] = origins_of(line)[position];
            });
        } else if (first < end) {
            uint4 all = *reinterpret_cast<const uint4 *>(origins_of(turn) + first);
            origin[0] = all.x, origin[1] = all.y, origin[2] = all.z, origin[3] = all.w;
        }
    }

    /* Calls `work(i, position, line, piece)` for those of the next pixels that are there. */
    template <int Count, class Work>
    DEVICE_FUNCTION void each(int32_t first, piece_plane<Unit> plane, Work work) const
    {
        int32_t direction = lines.backward ? -1 : 1, first_major = lines_mirror(&lines, first);
        int32_t first_drift = lines_drift(&lines, first_major);
        int32_t fraction = lines_drift_fraction(&lines, first_major);
#pragma unroll
        for (int i = 0; i < Count; i++) {
            int32_t along = Steep ? i % GROUP + (i - i % GROUP) * job.depth : i * job.depth;
            int32_t drift = first_drift + ((fraction + along * direction * lines.slope) >> 16);
            int line = Steep ? turn : (turn + drift) & ((1 << job.line_bits) - 1);
            uint32_t major = first_major + along * direction, minor = first_line + line - drift;
            Unit *at = Steep ? plane.at(minor, major) : plane.at(major, minor);
            if ((first + along < end) & (minor < uint32_t(rows)))
                work(i, first + along, line, at);
        }
    }
};

template <class Unit, bool Steep>
__global__ void __launch_bounds__(MOST_THREADS)
    reorder_bundles(const __grid_constant__ reorder_job job)
{
    bundle_pieces<Unit, Steep> own(job);
    own.load();
    await_last_kernel();
    __syncthreads();
    own.store();
}

} // namespace

int lines_held(const cuda_device &gpu, const line_set &lines, int pixel_size)
{
    int count = WARP;
    while (count > 0 && (count > lines_minor_size(&lines) ||
                         size_t(reach_of(lines, count)) * count * pixel_size > gpu.shared_limit))
        count /= 2;
    return count;
}

pxw_status reorder_lines(const cuda_device &gpu, const sort_job &job, const line_tables &tables)
{
    reorder_job work = {pieces_between(job.source, job.destination), job.lines, tables};
    const piece_move &move = work.move;
    /* Planes go one by one, which makes room for more lines, unless they change places. */
    bool in_planes = move.from.channel[0].pixel_stride == move.unit &&
                     move.to.channel[0].pixel_stride == move.unit && !views_of(job).crossed;
    work.pieces = in_planes ? 1 : move.count;
    int size = work.pieces * move.unit, count = lines_held(gpu, job.lines, size);
    work.line_bits = bits_for(count - 1);
    work.reach = reach_of(job.lines, count);
    size_t shared = size_t(work.reach) * count * size;
    int threads = MOST_THREADS / std::clamp<int>(gpu.shared_limit / shared, 1, 4);
    work.depth = std::clamp(threads / (count * work.pieces), 1, divide_up(work.reach, GROUP));
    auto kernel = kernel_for_unit(move.unit, [&](auto unit) {
        return job.lines.steep ? reorder_bundles<decltype(unit), true>
                               : reorder_bundles<decltype(unit), false>;
    });
    dim3 blocks(divide_up<uint32_t>(lines_count(&job.lines), count), move.count / work.pieces,
                view_count(&job.source));
    return launch(gpu, kernel,
                  {blocks, dim3(work.depth * count * work.pieces), shared, gpu.starts_early}, work);
}
