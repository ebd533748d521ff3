noinst_LTLIBRARIES += cuda/libgpu.la
cuda_libgpu_la_SOURCES = cuda/gpu.h
EXTRA_DIST += cuda/nvcc-for-libtool

if HAVE_CUDA
cuda_libgpu_la_SOURCES += \
	cuda/arrays.cu \
	cuda/block.cuh \
	cuda/card.cu cuda/card.cuh \
	cuda/chunk_words.cuh \
	cuda/context.cu cuda/context.cuh \
	cuda/held_line.cuh \
	cuda/launch.cuh \
	cuda/line_coded.cuh \
	cuda/line_indexed.cuh \
	cuda/line_radix.cuh \
	cuda/line_ranks.cuh \
	cuda/map.cu \
	cuda/measure.cu \
	cuda/pairs.cu cuda/pairs.cuh \
	cuda/radix.cuh \
	cuda/radix_pass.cuh \
	cuda/sort.cu cuda/sort.cuh \
	cuda/sort_clusters.cu \
	cuda/sort_coded.cu \
	cuda/sort_global.cu \
	cuda/sort_lines.cu \
	cuda/strip_tile.cuh \
	cuda/strips.cuh \
	cuda/survey.cuh \
	cuda/tally.cu cuda/tally.cuh \
	cuda/tile_planes.cuh \
	cuda/tile_runs.cuh \
	cuda/unique.cu \
	cuda/word_view.cu cuda/word_view.cuh \
	cuda/words.cuh
cuda_libgpu_la_LIBADD = $(CUDA_LIBS)
else
cuda_libgpu_la_SOURCES += cuda/absent.c
endif

NVCC_WARNINGS = -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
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
NVCC_HEADER_LISTS = $(wildcard cuda/*.cu.d tools/*/*.cu.d tools/*/*/*.cu.d tests/*/*.cu.d)
-include $(NVCC_HEADER_LISTS)
CLEANFILES += $(NVCC_HEADER_LISTS)
