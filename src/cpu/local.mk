noinst_LTLIBRARIES += src/cpu/libcpu.la
src_cpu_libcpu_la_SOURCES = \
	src/cpu/chunk.c src/cpu/chunk.h \
	src/cpu/cpu.c src/cpu/cpu.h \
	src/cpu/machine.h \
	src/cpu/map/filtered.c \
	src/cpu/map/map.c src/cpu/map/mapping.h \
	src/cpu/map/mix.c \
	src/cpu/map/planes.c src/cpu/map/planes.h \
	src/cpu/map/resample.c \
	src/cpu/map/sampled.c \
	src/cpu/map/shuffled.c \
	src/cpu/map/strip.c src/cpu/map/strip.h \
	src/cpu/map/turned.c \
	src/cpu/pool.c src/cpu/pool.h \
	src/cpu/rates.c \
	src/cpu/reduce/cells.c \
	src/cpu/reduce/gate.c \
	src/cpu/reduce/mask.c \
	src/cpu/reduce/measure.c \
	src/cpu/reduce/quantiles.c \
	src/cpu/reduce/unique.c \
	src/cpu/sort/arrays.c \
	src/cpu/sort/bundle.c src/cpu/sort/bundle.h \
	src/cpu/sort/counted.c src/cpu/sort/counted.h \
	src/cpu/sort/curve_table.c \
	src/cpu/sort/long_bytes.c \
	src/cpu/sort/long_lines.c \
	src/cpu/sort/methods.c src/cpu/sort/methods.h \
	src/cpu/sort/pixels.c src/cpu/sort/pixels.h \
	src/cpu/sort/places.c \
	src/cpu/sort/radix.c src/cpu/sort/radix.h \
	src/cpu/sort/short_lines.c \
	src/cpu/sort/spans.c src/cpu/sort/spans.h \
	src/cpu/sort/tiny_lines.c
src_cpu_libcpu_la_LIBADD = src/cpu/libbaseline.la

# One source, compiled for each instruction set.
cpu_kernels = \
	src/cpu/kernels/avx2_bytes.h \
	src/cpu/kernels/avx_samples.h \
	src/cpu/kernels/bare_keys.c \
	src/cpu/kernels/bytes.c \
	src/cpu/kernels/cached_sort.c src/cpu/kernels/cached_sort.h \
	src/cpu/kernels/colours.c \
	src/cpu/kernels/digits.c \
	src/cpu/kernels/filters.c \
	src/cpu/kernels/kernels.h \
	src/cpu/kernels/keys.c \
	src/cpu/kernels/layout.c \
	src/cpu/kernels/look_up.c \
	src/cpu/kernels/means.c \
	src/cpu/kernels/network.h \
	src/cpu/kernels/packed.c \
	src/cpu/kernels/records.h \
	src/cpu/kernels/samples.c \
	src/cpu/kernels/short_spans.c \
	src/cpu/kernels/statistics.c \
	src/cpu/kernels/straighten.c \
	src/cpu/kernels/table.c \
	src/cpu/kernels/target.h \
	src/cpu/kernels/vector.h \
	src/cpu/kernels/wasm_bytes.h \
	src/cpu/kernels/yuv.c
cpu_kernel_flags = $(AM_CFLAGS) $(VECTORIZE_CFLAGS)
cpu_avx2_flags = -mavx2 -mbmi2 -mf16c -mfma

noinst_LTLIBRARIES += src/cpu/libbaseline.la
src_cpu_libbaseline_la_SOURCES = $(cpu_kernels)
src_cpu_libbaseline_la_CFLAGS = $(cpu_kernel_flags)

if X86_KERNELS
noinst_LTLIBRARIES += src/cpu/libavx2.la src/cpu/libavx512.la
src_cpu_libcpu_la_LIBADD += src/cpu/libavx2.la src/cpu/libavx512.la
src_cpu_libavx2_la_SOURCES = $(cpu_kernels)
src_cpu_libavx2_la_CFLAGS = $(cpu_kernel_flags) -DTARGET_AVX2 $(cpu_avx2_flags)
src_cpu_libavx512_la_SOURCES = $(cpu_kernels)
src_cpu_libavx512_la_CFLAGS = $(cpu_kernel_flags) -DTARGET_AVX512 $(cpu_avx2_flags) \
	-mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mprefer-vector-width=512
endif
