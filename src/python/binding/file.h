/* A handle of libpixweft-io, and the GPU codecs that all share. */
#ifndef PIXWEFT_PYTHON_FILE_H
#define PIXWEFT_PYTHON_FILE_H

#include "worker.h"
#include <pixweft/loader.h>

/* A file's path, or None for one in memory. */
struct Path {
    explicit Path(nb::handle given);

    /* Raises or issues what the library has said of this file. */
    [[noreturn]] void fail(pxw_status status, const char *message) const;
    void warn(const char *warning) const;

    nb::object object;
    nb::bytes encoded;
};

/* From a path, or a memoryview of a file's bytes. It is opened without the GIL. */
struct Input {
    explicit Input(nb::handle given);

    Path path;
    nb::bytes content;
    pxw_source source;
};

/* Empty for images on the host. */
struct Codec {
    std::shared_ptr<pxw_cuda_codec> shared;
    void *stream = nullptr;
};

/* Whether the keyword asks for the GPU's. */
bool read_cuda_codec(Keywords &keywords);

/* Starts that of the queue's GPU, unless it is running. */
Codec cuda_codec(const Queue &queue, bool with_nvjpeg);
void release_codecs();

class File
{
  public:
    explicit File(nb::handle path, Codec codec = {});

    /* Calls a function of the library with the handle, and raises its failure. */
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments... arguments)
    {
        if (pxw_status status = unlocked([&] { return function(io.get(), arguments...); }))
            path.fail(status, pxw_io_error(io.get()));
    }

    /* Reads the header of an input with this path, which must last until its pixels are read. */
    pxw_image open(const Input &input, const pxw_load_params &params);

    void pass_on_warnings() const;

    const Path path;
    const Codec codec;
    const Owned<pxw_io, pxw_io_destroy> io;

  private:
    Unlocked unlocked;
};

pxw_format read_format(const Value &value);

/* Takes the keywords that say how a file is decoded, but for its channels. */
pxw_load_params read_load_params(Keywords &keywords);

extern const Choices MATRICES;

#endif
