#include "cpu/port.h"

/* A row that is this wide is worth a chunk of its own, which then needs no gathering. */
#define WIDE_ROW 128

void chunk_in_order(chunk *chunk, size_t first, size_t most, int32_t width, bool flat)
{
    if (flat) {
        chunk->size = most;
        chunk->run_count = 1;
        chunk->run[0] = (run){.x = (int32_t)first, .length = (uint32_t)most};
        return;
    }
    int32_t x = (int32_t)first % width, y = (int32_t)first / width;
    int most_runs = width >= WIDE_ROW ? 1 : MAX_RUNS;
    most = width >= WIDE_ROW ? most : smaller(most, CHUNK);
    chunk->size = 0;
    for (chunk->run_count = 0; chunk->run_count < most_runs && chunk->size < most; x = 0, y++) {
        size_t length = smaller((size_t)(width - x), most - chunk->size);
        chunk->run[chunk->run_count++] = (run){x, y, (uint32_t)length, (uint32_t)chunk->size};
        chunk->size += length;
    }
}

port port_for_reading(const kernels *kernels, const pxw_image *view)
{
    return (port){kernels, *view, access_for_reading(view), type_size(view->type)};
}

port port_for_writing(const kernels *kernels, const pxw_image *view)
{
    return (port){kernels, *view, access_for_writing(view), type_size(view->type)};
}

bool port_lend_planes(const port *port, const chunk *chunk, char *plane[4])
{
    if (port->access.path != ACCESS_PLANES || !chunk_is_one_run(chunk))
        return false;
    for (int c = 0; c < port->view.channels; c++)
        plane[c] = view_sample(&port->view, c, chunk->run[0].x, chunk->run[0].y);
    return true;
}

static void prefetch_bytes(const char *first, size_t count)
{
    for (size_t offset = 0; offset < count; offset += CACHE_LINE)
        __builtin_prefetch(first + offset);
    __builtin_prefetch(first + count - 1);
}

void port_prefetch(const port *port, const chunk *chunk)
{
    size_t stride = (size_t)port->view.channel[0].pixel_stride;
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        if (port->access.path == ACCESS_PACKED)
            prefetch_bytes(port_packed(port, run), (run->length - 1) * stride + 1);
        for (int c = 0; c < port->view.channels && port->access.path == ACCESS_PLANES; c++)
            prefetch_bytes(view_sample(&port->view, c, run->x, run->y), run->length * stride);
    }
}

static void copy_samples(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                         ptrdiff_t count, int size)
{
    if (to_stride == size && from_stride == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 1)
        for (ptrdiff_t i = 0; i < count; i++)
            to[i * to_stride] = from[i * from_stride];
    else if (size == 2)
        for (ptrdiff_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, 2);
    else
        for (ptrdiff_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, 4);
}

static void move_channels(const port *port, const chunk *chunk, char *const plane[4], bool reading)
{
    int size = port->sample_size;
    for (int c = 0; c < port->view.channels; c++) {
        ptrdiff_t stride = port->view.channel[c].pixel_stride;
        for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
            char *there = view_sample(&port->view, c, run->x, run->y);
            char *here = plane[c] + (ptrdiff_t)run->place * size;
            if (reading)
                copy_samples(here, size, there, stride, run->length, size);
            else
                copy_samples(there, stride, here, size, run->length, size);
        }
    }
}

static void move_packed(const port *port, const chunk *chunk, char *packed, bool reading)
{
    size_t pixel_size = (size_t)port->view.channel[0].pixel_stride;
    size_t unreadable =
        pixel_size - (size_t)port->access.readable_slots * (size_t)port->sample_size;
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        char *here = packed + run->place * pixel_size;
        if (reading)
            memcpy(here, port_packed(port, run), run->length * pixel_size - unreadable);
        else
            memcpy(port_packed(port, run), here, run->length * pixel_size);
    }
}

static void planes_by_slot(const port *port, char *const plane[4], char *other, char *by_slot[4])
{
    for (int slot = 0; slot < 4; slot++)
        by_slot[slot] = other;
    for (int c = 0; c < port->view.channels; c++)
        by_slot[port->access.slot_of[c]] = plane[c];
}

void port_read(const port *port, const chunk *chunk, char *const plane[4], bool stream)
{
    if (port->access.path != ACCESS_PACKED) {
        move_channels(port, chunk, plane, true);
        return;
    }
    alignas(CACHE_LINE) char gathered[sizeof(chunk_planes)], unwanted[CHUNK * sizeof(float)];
    char *by_slot[4];
    bool direct = chunk_is_one_run(chunk) && port->access.readable_slots == port->access.slots;
    if (!direct)
        move_packed(port, chunk, gathered, true);
    planes_by_slot(port, plane, unwanted, by_slot);
    port->kernels->split(by_slot, direct ? port_packed(port, chunk->run) : gathered, chunk->size,
                         port->access.slots, port->sample_size,
                         stream && port->access.slots == port->view.channels);
}

void port_write(const port *port, const chunk *chunk, char *const plane[4], bool stream)
{
    if (port->access.path != ACCESS_PACKED) {
        move_channels(port, chunk, plane, false);
        return;
    }
    alignas(CACHE_LINE) char gathered[sizeof(chunk_planes)];
    char *by_slot[4];
    bool direct = chunk_is_one_run(chunk);
    planes_by_slot(port, plane, plane[0], by_slot);
    port->kernels->merge(direct ? port_packed(port, chunk->run) : gathered, by_slot, chunk->size,
                         port->access.slots, port->sample_size, direct && stream);
    if (!direct)
        move_packed(port, chunk, gathered, false);
}

void port_read_words(const port *port, const chunk *chunk, uint32_t *const word[])
{
    chunk_planes room;
    char *plane[4];
    int per_word = 4 / port->sample_size;
    for (int c = 0; c < 4; c++) {
        int own = c < port->view.channels ? c : 0;
        plane[c] = (char *)(per_word == 1 ? word[own] : room.plane[own]);
    }
    if (per_word == 1 || !port_lend_planes(port, chunk, plane))
        port_read(port, chunk, plane, false);
    for (int c = port->view.channels; c < 4; c++)
        plane[c] = plane[0];
    for (int c = 0; c < port->view.channels && per_word > 1; c += per_word)
        port->kernels->merge((char *)word[c / per_word], plane + c, chunk->size, per_word,
                             port->sample_size, false);
}

void port_write_words(const port *port, const chunk *chunk, uint32_t *const word[])
{
    chunk_planes room;
    char *plane[4];
    int per_word = 4 / port->sample_size;
    for (int c = 0; c < 4; c++)
        plane[c] = (char *)(per_word == 1 && c < port->view.channels ? word[c] : room.plane[c]);
    bool lent = per_word > 1 && port_lend_planes(port, chunk, plane);
    for (int c = 0; c < port->view.channels && per_word > 1; c += per_word)
        port->kernels->split(plane + c, (char *)word[c / per_word], chunk->size, per_word,
                             port->sample_size, false);
    if (!lent)
        port_write(port, chunk, plane, false);
}
