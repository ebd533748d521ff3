noinst_LTLIBRARIES += cuda/libgpu.la
cuda_libgpu_la_SOURCES = cuda/gpu.h cuda/absent.c
