noinst_LTLIBRARIES += cuda/libgpu.la
cuda_libgpu_la_SOURCES = cuda/gpu.h
EXTRA_DIST += cuda/nvcc-for-libtool

if HAVE_CUDA
cuda_libgpu_la_SOURCES += \
	cuda/jobs.cu cuda/jobs.cuh \
	cuda/map/kernels.cu \
	cuda/map/map.cu \
	cuda/map/mix.cu \
	cuda/map/program.cu cuda/map/program.cuh \
	cuda/map/tile.cuh \
	cuda/map/tile_colours.cuh \
	cuda/map/tile_planes.cuh \
	cuda/map/tile_runs.cuh \
	cuda/reduce/cells.cu \
	cuda/reduce/gate.cu \
	cuda/reduce/mask.cu \
	cuda/reduce/measure.cu \
	cuda/reduce/quantiles.cu \
	cuda/reduce/samples.cuh \
	cuda/reduce/unique.cu \
	cuda/resample/filter_bytes.cu \
	cuda/resample/finish.cuh \
	cuda/resample/pixels.cuh \
	cuda/resample/resample.cu cuda/resample/resample.cuh \
	cuda/resample/sample_bytes.cu \
	cuda/resample/staged_bytes.cuh \
	cuda/resample/weights.cu \
	cuda/resample/wide_samples.cu \
	cuda/runtime/block.cuh \
	cuda/runtime/context.cu cuda/runtime/context.cuh \
	cuda/runtime/device.cu cuda/runtime/device.cuh \
	cuda/runtime/image_table.cuh \
	cuda/runtime/launch.cuh \
	cuda/runtime/scratch.cuh \
	cuda/sort/arrays.cu \
	cuda/sort/block_codes.cuh \
	cuda/sort/block_gather.cuh \
	cuda/sort/block_radix.cuh \
	cuda/sort/block_ranks.cuh \
	cuda/sort/bundle.cuh \
	cuda/sort/chunk_words.cuh \
	cuda/sort/clusters.cu \
	cuda/sort/counting.cu \
	cuda/sort/curve_table.cu \
	cuda/sort/gray_spans.cu \
	cuda/sort/image_codes.cu \
	cuda/sort/image_halves.cu \
	cuda/sort/image_pairs.cu \
	cuda/sort/image_words.cu \
	cuda/sort/line_inspect.cu \
	cuda/sort/line_order.cu cuda/sort/line_order.cuh \
	cuda/sort/line_reorder.cu \
	cuda/sort/listed_rows.cu cuda/sort/listed_rows.cuh \
	cuda/sort/long_spans.cu cuda/sort/long_spans.cuh \
	cuda/sort/network.cuh \
	cuda/sort/pairs.cu cuda/sort/pairs.cuh \
	cuda/sort/piece_move.cuh \
	cuda/sort/pixel_facts.cuh \
	cuda/sort/pixel_run.cuh \
	cuda/sort/places.cu \
	cuda/sort/radix.cu cuda/sort/radix.cuh \
	cuda/sort/radix_pass.cuh \
	cuda/sort/rows.cu \
	cuda/sort/short_rows.cu \
	cuda/sort/short_spans.cu \
	cuda/sort/sort.cu cuda/sort/sort.cuh \
	cuda/sort/straight_line.cuh \
	cuda/sort/straighten.cu \
	cuda/sort/travelling.cuh \
	cuda/sort/windows.cu \
	cuda/sort/word_view.cu cuda/sort/word_view.cuh \
	cuda/sort/words.cuh
cuda_libgpu_la_LIBADD = $(CUDA_LIBS)
else
cuda_libgpu_la_SOURCES += cuda/absent.c
endif

NVCC_WARNINGS = -Xcompiler=-Werror=switch,-Wall,-Wextra,-Wno-missing-field-initializers
if WERROR
NVCC_WARNINGS += --Werror=all-warnings -Xcompiler=-Werror
endif

NVCC_COMPILE = $(NVCC) -std=c++17 -O2 $(CUDA_GENCODE) --threads=0 --fmad=false \
	-Xcompiler=-fvisibility=hidden,$(EXACT_ARITHMETIC) $(NVCC_WARNINGS) \
	$(filter-out -pthread,$(AM_CPPFLAGS)) $(NPP_CPPFLAGS) $(NVCCFLAGS) \
	-MMD -MP -MT $@ -MF $(basename $@).cu.d
NVCC_SAYS = $(if $(filter 1,$(V)),,@echo "  NVCC    " $@;)

SUFFIXES = .cu
.cu.lo:
	$(NVCC_SAYS)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile \
		$(srcdir)/cuda/nvcc-for-libtool $(NVCC_COMPILE) -c $< -o $@
.cu.o:
	$(NVCC_SAYS)$(NVCC_COMPILE) -c $< -o $@

# Automake tracks no headers for a language that it does not know.
NVCC_HEADER_LISTS = $(wildcard cuda/*.cu.d cuda/*/*.cu.d tools/*/*.cu.d tools/*/*/*.cu.d tests/*/*.cu.d)
-include $(NVCC_HEADER_LISTS)
CLEANFILES += $(NVCC_HEADER_LISTS)
