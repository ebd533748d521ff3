/* A stand-in, since WebAssembly has no huge pages to ask for. */
#ifndef PIXWEFT_WEB_MMAN_H
#define PIXWEFT_WEB_MMAN_H

#define madvise(memory, bytes, advice) 0

#endif
