/* Starts and stops a card, and looks after its memory and streams. */
#include "cuda/runtime/device.cuh"

#include <cstdio>
#include <new>

pxw_status cuda_device::check(cudaError_t error, const char *doing) const
{
    if (error == cudaSuccess)
        return PXW_OK;
    return FAIL(base.fault, error == cudaErrorMemoryAllocation ? PXW_ERROR_MEMORY : PXW_ERROR_CUDA,
                "CUDA failed on GPU %d while %s: %s", index, doing, cudaGetErrorString(error));
}

namespace
{

constexpr char FORKED[] = "CUDA cannot be used in a process forked from one that had started it";

/* The runtime keeps a thread's last error until it is read. Ours have been reported as statuses,
 * but one that was there before is the caller's to find. */
class own_errors_cleared
{
    const bool callers_waiting = cudaPeekAtLastError() != cudaSuccess;

  public:
    ~own_errors_cleared()
    {
        if (!callers_waiting)
            (void)cudaGetLastError();
    }
};

pxw_status check_process(const cuda_device &gpu)
{
    return gpu.context.is_inherited()
               ? FAIL(gpu.base.fault, PXW_ERROR_NO_GPU, "no usable GPU: %s", FORKED)
               : PXW_OK;
}

template <class Work>
pxw_status with_device_current(const cuda_device &gpu, Work work)
{
    TRY(check_process(gpu));
    own_errors_cleared errors;
    TRY(gpu.check(gpu.context.push(), "making it current"));
    pxw_status status = work();
    gpu.context.pop();
    return status;
}

/* Turns a function of a card into an entry of the C interface. */
template <auto Function, class Result, class Self, class... Arguments>
void enter(Result (*&slot)(Self *, Arguments...))
{
    slot = [](Self *self, Arguments... rest) {
        const cuda_device &gpu =
            *static_cast<const cuda_device *>(reinterpret_cast<const gpu_backend *>(self));
        if constexpr (std::is_same_v<Result, pxw_status>) {
            return with_device_current(gpu, [&] { return Function(gpu, rest...); });
        } else if constexpr (std::is_void_v<Result>) {
            (void)with_device_current(gpu, [&] { return Function(gpu, rest...), PXW_OK; });
        } else {
            Result result = {};
            (void)with_device_current(gpu, [&] { return result = Function(gpu, rest...), PXW_OK; });
            return result;
        }
    };
}

pxw_status check_allocation(const cuda_device &gpu, cudaError_t error, size_t bytes)
{
    if (error != cudaErrorMemoryAllocation)
        return gpu.check(error, "allocating memory");
    size_t free = 0, total = 0;
    (void)cudaMemGetInfo(&free, &total);
    return FAIL(gpu.base.fault, PXW_ERROR_MEMORY,
                "out of memory on GPU %d: %.1f MB are needed, and %.1f MB of %.1f MB are free",
                gpu.index, bytes / 1e6, free / 1e6, total / 1e6);
}

pxw_status allocate(const cuda_device &gpu, size_t bytes, void **memory)
{
    return check_allocation(gpu, cudaMalloc(memory, bytes), bytes);
}

void release(const cuda_device &, void *memory)
{
    (void)cudaFree(memory);
}

pxw_status borrow(const cuda_device &gpu, size_t bytes, void **memory)
{
    if (!gpu.pool)
        return allocate(gpu, bytes, memory);
    return check_allocation(gpu, cudaMallocFromPoolAsync(memory, bytes, gpu.pool, gpu.work()),
                            bytes);
}

void give_back(const cuda_device &gpu, void *memory)
{
    if (gpu.pool)
        return (void)cudaFreeAsync(memory, gpu.work());
    (void)cudaStreamSynchronize(gpu.work());
    release(gpu, memory);
}

pxw_status allocate_pinned(const cuda_device &gpu, size_t bytes, void **memory)
{
    return gpu.check(cudaHostAlloc(memory, bytes, cudaHostAllocPortable), "pinning host memory");
}

void release_pinned(const cuda_device &, void *memory)
{
    (void)cudaFreeHost(memory);
}

/* Every call asks, so this does without making the device current. */
pxw_status find_allocation(gpu_backend *self, const void *pointer, const char *what,
                           allocation &found)
{
    const cuda_device &gpu = *static_cast<cuda_device *>(self);
    TRY(check_process(gpu));
    TRY(gpu.check(gpu.context.find_allocation(pointer, found), "looking up a pointer"));
    if (found.type != CU_MEMORYTYPE_DEVICE && !found.is_managed)
        return FAIL(gpu.base.fault, PXW_ERROR_ARGUMENT,
                    "%s is said to be in PXW_CUDA memory, but is not a device pointer", what);
    if (!found.is_managed && found.device != gpu.index)
        return FAIL(gpu.base.fault, PXW_ERROR_ARGUMENT,
                    "%s is said to be on gpu %d, but is on gpu %d", what, gpu.index, found.device);
    return PXW_OK;
}

pxw_status check_pointer(gpu_backend *self, const void *pointer, const char *what)
{
    allocation found;
    return find_allocation(self, pointer, what, found);
}

pxw_status check_buffers(gpu_backend *self, const pxw_image *view, const char *what)
{
    allocation last = {};
    for (int32_t i = 0; i < (view->images ? view->count : 1); i++) {
        for (int c = 0; c < view->channels; c++) {
            void *first = view_channel_of(view, i, c).data;
            if (reinterpret_cast<CUdeviceptr>(first) - last.start >= last.size)
                TRY(find_allocation(self, first, what, last));
        }
    }
    return PXW_OK;
}

bool reaches(const cuda_device &, const void *pinned)
{
    cudaPointerAttributes found;
    return cudaPointerGetAttributes(&found, pinned) == cudaSuccess &&
           found.type == cudaMemoryTypeHost && found.devicePointer == pinned;
}

cudaStream_t stream_of(const cuda_device &gpu, gpu_queue queue)
{
    return queue == QUEUE_WORK ? gpu.work() : queue == QUEUE_UP ? gpu.upload : gpu.download;
}

pxw_status copy(const cuda_device &gpu, gpu_queue queue, byte_rows to, byte_rows from,
                size_t row_bytes, size_t rows)
{
    cudaStream_t stream = stream_of(gpu, queue);
    bool one_run = rows == 1 || (to.pitch == row_bytes && from.pitch == row_bytes);
    return gpu.check(
        one_run ? cudaMemcpyAsync(to.first, from.first, row_bytes * rows, cudaMemcpyDefault, stream)
                : cudaMemcpy2DAsync(to.first, to.pitch, from.first, from.pitch, row_bytes, rows,
                                    cudaMemcpyDefault, stream),
        "transferring pixels");
}

pxw_status follow(const cuda_device &gpu, gpu_queue queue, gpu_queue leader)
{
    TRY(gpu.check(cudaEventRecord(gpu.order, stream_of(gpu, leader)), "ordering streams"));
    return gpu.check(cudaStreamWaitEvent(stream_of(gpu, queue), gpu.order), "ordering streams");
}

pxw_status record(const cuda_device &gpu, gpu_queue queue, int number)
{
    return gpu.check(cudaEventRecord(gpu.events[number], stream_of(gpu, queue)),
                     "marking a stream");
}

pxw_status wait_for_event(const cuda_device &gpu, int number)
{
    return gpu.check(cudaEventSynchronize(gpu.events[number]), "transferring pixels");
}

pxw_status wait_for_queue(const cuda_device &gpu, gpu_queue queue)
{
    return gpu.check(cudaStreamSynchronize(stream_of(gpu, queue)), "running queued work");
}

pxw_status destroy_handles(const cuda_device &gpu)
{
    for (cudaEvent_t event : gpu.events)
        if (event)
            (void)cudaEventDestroy(event);
    if (gpu.order)
        (void)cudaEventDestroy(gpu.order);
    for (cudaStream_t stream : {gpu.upload, gpu.download})
        if (stream)
            (void)cudaStreamDestroy(stream);
    if (gpu.results)
        release_pinned(gpu, gpu.results);
    if (gpu.pool)
        (void)cudaMemPoolDestroy(gpu.pool);
    return PXW_OK;
}

void close(backend *self)
{
    cuda_device *gpu = static_cast<cuda_device *>(reinterpret_cast<gpu_backend *>(self));
    if (gpu->upload)
        (void)with_device_current(*gpu, [=] { return destroy_handles(*gpu); });
    gpu->context.release();
    delete gpu;
}

void fill_in_entries(cuda_device &gpu)
{
    gpu.base.close = close;
    enter<allocate>(gpu.base.allocate);
    enter<release>(gpu.base.release);
    enter<borrow>(gpu.base.borrow);
    enter<give_back>(gpu.base.give_back);
    enter<prepare_job>(gpu.base.prepare);
    enter<run_job>(gpu.base.run);
    gpu.check_pointer = check_pointer;
    gpu.check_buffers = check_buffers;
    enter<reaches>(gpu.reaches);
    enter<allocate_pinned>(gpu.allocate_pinned);
    enter<release_pinned>(gpu.release_pinned);
    enter<copy>(gpu.copy);
    enter<follow>(gpu.follow);
    enter<record>(gpu.record);
    enter<wait_for_event>(gpu.wait_for_event);
    enter<wait_for_queue>(gpu.wait_for_queue);
}

pxw_status describe(cuda_device &gpu, bool *has_pools)
{
    const char *doing = "reading its properties";
    cudaDeviceProp properties;
    int core_khz, memory_khz;
    TRY(gpu.check(cudaGetDeviceProperties(&properties, gpu.index), doing));
    TRY(gpu.check(cudaDeviceGetAttribute(&core_khz, cudaDevAttrClockRate, gpu.index), doing));
    TRY(gpu.check(cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, gpu.index),
                  doing));
    *has_pools = properties.memoryPoolsSupported;
    (void)snprintf(gpu.name, sizeof gpu.name, "%s", properties.name);
    gpu.multiprocessors = properties.multiProcessorCount;
    gpu.has_clusters = properties.clusterLaunch;
    gpu.shared_limit = properties.sharedMemPerBlockOptin - STATIC_SHARED_ALLOWANCE;
    gpu.cycle_rate = 1e3 * core_khz * gpu.multiprocessors;
    gpu.memory_rate = 2e3 * memory_khz * properties.memoryBusWidth / 8;
    return PXW_OK;
}

/* Launched by nobody: it tells whether the build has code that this card can run. */
__global__ void nothing() {}

pxw_status start(cuda_device &gpu)
{
    const char *doing = "starting";
    bool has_pools;
    cudaFuncAttributes attributes;
    TRY(gpu.check(cudaFuncGetAttributes(&attributes, nothing), doing));
    gpu.starts_early = attributes.ptxVersion >= 90;
    TRY(describe(gpu, &has_pools));
    for (cudaStream_t *stream : {&gpu.upload, &gpu.download})
        TRY(gpu.check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), doing));
    TRY(gpu.check(cudaEventCreateWithFlags(&gpu.order, cudaEventDisableTiming), doing));
    for (cudaEvent_t &event : gpu.events)
        TRY(gpu.check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), doing));
    TRY(allocate_pinned(gpu, RESULTS_SIZE, &gpu.results));
    if (!has_pools)
        return PXW_OK;

    cudaMemPoolProps pool = {};
    pool.allocType = cudaMemAllocationTypePinned;
    pool.location.type = cudaMemLocationTypeDevice;
    pool.location.id = gpu.index;
    TRY(gpu.check(cudaMemPoolCreate(&gpu.pool, &pool), doing));
    /* Or every wait for the stream would hand the scratch back to the system. */
    uint64_t keep = UINT64_MAX;
    return gpu.check(cudaMemPoolSetAttribute(gpu.pool, cudaMemPoolAttrReleaseThreshold, &keep),
                     doing);
}

pxw_status find(cuda_device &gpu)
{
    fault *fault = gpu.base.fault;
    int driver = 0, count = 0;
    cudaError_t error = cudaDriverGetVersion(&driver);
    if (!error && driver == 0)
        return FAIL(fault, PXW_ERROR_NO_GPU, "no usable GPU: no NVIDIA driver is installed");
    error = error ? error : cudaGetDeviceCount(&count);
    if (!error && gpu.index >= count)
        return FAIL(fault, PXW_ERROR_NO_GPU, "no usable GPU %d: CUDA finds %d, numbered from 0",
                    gpu.index, count);
    error = error ? error : gpu.context.retain(gpu.index);
    if (error == cudaErrorInitializationError)
        return FAIL(fault, PXW_ERROR_NO_GPU, "no usable GPU: %s; note that %s",
                    cudaGetErrorString(error), FORKED);
    if (error)
        return FAIL(fault, PXW_ERROR_NO_GPU, "no usable GPU: %s", cudaGetErrorString(error));
    return PXW_OK;
}

} // namespace

pxw_status gpu_open(fault *fault, int index, void *const *stream, gpu_backend **opened)
{
    *opened = nullptr;
    own_errors_cleared errors;
    cuda_device *gpu = new (std::nothrow) cuda_device();
    if (!gpu)
        return FAIL(fault, PXW_ERROR_MEMORY, "out of memory for a GPU's description");
    gpu->base.fault = fault;
    gpu->index = index;
    gpu->stream = stream;
    fill_in_entries(*gpu);
    if (find(*gpu) != PXW_OK || with_device_current(*gpu, [=] { return start(*gpu); }) != PXW_OK) {
        gpu->base.close(&gpu->base);
        return PXW_ERROR_NO_GPU;
    }
    *opened = gpu;
    return PXW_OK;
}
