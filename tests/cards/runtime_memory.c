/* Memory, pools, streams and events: all that can leak. A handle is an allocation of one byte. */
#include "tests/cards/runtime.h"

#include <stdint.h>
#include <sys/mman.h>

typedef enum resource_kind {
    UNUSED,
    DEVICE_MEMORY,
    PINNED_MEMORY,
    POOL,
    STREAM,
    EVENT
} resource_kind;

typedef struct resource {
    resource_kind kind;
    int gpu;
    char *start;
    size_t size;
} resource;

enum {
    MOST_RESOURCES = 128
};

static resource resources[MOST_RESOURCES];

static resource *resource_at(const void *address)
{
    for (resource *it = resources; it < resources + MOST_RESOURCES; it++)
        if (it->kind && (uintptr_t)address - (uintptr_t)it->start < it->size)
            return it;
    return NULL;
}

static size_t total_memory(void)
{
    return (size_t)simulated.card->gigabytes << 30;
}

static size_t free_memory(void)
{
    size_t left = total_memory();
    for (const resource *it = resources; it < resources + MOST_RESOURCES; it++)
        left -= it->kind == DEVICE_MEMORY && it->gpu == current_gpu() ? it->size : 0;
    return left;
}

static cudaError_t create(const char *call, resource_kind kind, size_t size, void *address)
{
    CHECK(begin_in_context(call, CALL_NEEDED));
    if (kind == DEVICE_MEMORY && size > free_memory())
        return set_error(cudaErrorMemoryAllocation);
    resource *slot = resources;
    while (slot < resources + MOST_RESOURCES && slot->kind)
        slot++;
    void *start = mmap(NULL, size, kind == PINNED_MEMORY ? PROT_READ | PROT_WRITE : PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (slot == resources + MOST_RESOURCES || start == MAP_FAILED)
        return refuse(cudaErrorMemoryAllocation, "%s: %zu bytes cannot be simulated", call, size);
    *slot = (resource){kind, current_gpu(), start, size};
    *(void **)address = start;
    simulated.held++;
    return cudaSuccess;
}

static void forget(resource *it)
{
    munmap(it->start, it->size);
    it->kind = UNUSED;
    simulated.held--;
}

void forget_resources(void)
{
    for (resource *it = resources; it < resources + MOST_RESOURCES; it++)
        if (it->kind)
            forget(it);
}

static cudaError_t check_handle(resource_kind kind, const void *handle)
{
    const resource *it = resource_at(handle);
    if (it && it->kind == kind && it->start == handle &&
        (it->gpu == current_gpu() || kind == PINNED_MEMORY))
        return cudaSuccess;
    return refuse(cudaErrorInvalidResourceHandle, "%p is no resource of kind %d on GPU %d", handle,
                  kind, current_gpu());
}

static cudaError_t destroy(const char *call, resource_kind kind, void *handle)
{
    cudaError_t error = begin_in_context(call, CALL_OPTIONAL);
    CHECK(check_handle(kind, handle));
    forget(resource_at(handle));
    return error;
}

cudaError_t check_stream(cudaStream_t stream)
{
    return stream ? check_handle(STREAM, stream) : cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return create(__func__, DEVICE_MEMORY, size, devPtr);
}

cudaError_t cudaFree(void *devPtr)
{
    return destroy(__func__, DEVICE_MEMORY, devPtr);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    return create(__func__, PINNED_MEMORY, size, pHost);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return destroy(__func__, PINNED_MEMORY, ptr);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    CHECK(begin_in_context(__func__, CALL_OPTIONAL));
    *free = free_memory();
    *total = total_memory();
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    const resource *it = resource_at(ptr);
    bool pinned = it && it->kind == PINNED_MEMORY;
    CHECK(begin_in_context(__func__, pinned ? CALL_OPTIONAL : CALL_NEEDED));
    *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered};
    if (it) {
        attributes->type = pinned ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
        attributes->device = it->gpu;
        attributes->devicePointer = (void *)ptr;
    }
    return cudaSuccess;
}

CUresult get_pointer_attributes(unsigned count, const CUpointer_attribute *asked, void **answers,
                                CUdeviceptr pointer)
{
    const resource *it = resource_at((void *)pointer); // NOLINT(performance-no-int-to-ptr)
    for (unsigned i = 0; i < count && it; i++) {
        if (asked[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
            *(CUdeviceptr *)answers[i] = (uintptr_t)it->start;
        else if (asked[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            *(size_t *)answers[i] = it->size;
        else if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *(int *)answers[i] = it->gpu;
        else if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)answers[i] =
                it->kind == PINNED_MEMORY ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
    return begin_driver_call("cuPointerGetAttributes", CALL_NEEDED);
}

static cudaError_t need_pools(void)
{
    return simulated.card->lacks_pools ? refuse(cudaErrorNotSupported, "it has no memory pools")
                                       : cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps)
{
    CHECK(need_pools());
    return create(__func__, POOL, 1, memPool);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    CHECK(begin_in_context(__func__, CALL_NEEDED));
    return check_handle(POOL, memPool);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool)
{
    return destroy(__func__, POOL, memPool);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream)
{
    CHECK(check_handle(POOL, memPool));
    CHECK(check_stream(stream));
    return create(__func__, DEVICE_MEMORY, size, ptr);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    CHECK(need_pools());
    CHECK(check_stream(hStream));
    return destroy(__func__, DEVICE_MEMORY, devPtr);
}

static cudaError_t begin_on_stream(const char *call, cudaStream_t stream)
{
    CHECK(begin_in_context(call, CALL_NEEDED));
    return check_stream(stream);
}

/* The library only ever transfers between device and pinned memory. */
static cudaError_t check_range(const void *start, size_t size)
{
    const resource *it = resource_at(start);
    if (it && size <= (size_t)(it->start + it->size - (const char *)start))
        return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%zu bytes at %p lie in no allocation", size, start);
}

static cudaError_t check_rows(const void *start, size_t pitch, size_t width, size_t height)
{
    if (width > pitch || pitch > INT32_MAX)
        return refuse(cudaErrorInvalidPitchValue, "rows of %zu bytes, %zu apart", width, pitch);
    return check_range(start, (height - 1) * pitch + width);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    CHECK(begin_on_stream(__func__, stream));
    return check_rows(devPtr, pitch, width, height);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    CHECK(begin_on_stream(__func__, stream));
    return check_range(devPtr, count);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    CHECK(begin_on_stream(__func__, stream));
    CHECK(check_range(dst, count));
    return check_range(src, count);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    CHECK(begin_on_stream(__func__, stream));
    CHECK(check_rows(dst, dpitch, width, height));
    return check_rows(src, spitch, width, height);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    return create(__func__, STREAM, 1, pStream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return destroy(__func__, STREAM, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return begin_on_stream(__func__, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    CHECK(begin_on_stream(__func__, stream));
    return check_handle(EVENT, event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return create(__func__, EVENT, 1, event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return destroy(__func__, EVENT, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    CHECK(begin_on_stream(__func__, stream));
    return check_handle(EVENT, event);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    CHECK(begin_in_context(__func__, CALL_NEEDED));
    return check_handle(EVENT, event);
}
