# Built on request, since the peers' templates take minutes: make tools/bench/bench-gpu
if HAVE_CUDA
EXTRA_PROGRAMS = tools/bench/bench-gpu
CLEANFILES += tools/bench/bench-gpu
tools_bench_bench_gpu_SOURCES = \
	tools/bench/gpu/arrays.cu \
	tools/bench/gpu/bench.cuh \
	tools/bench/gpu/conversions.cu \
	tools/bench/gpu/forms.cuh \
	tools/bench/gpu/geometry.cu \
	tools/bench/gpu/hosts.cu \
	tools/bench/gpu/images.cu \
	tools/bench/gpu/looks.cu \
	tools/bench/gpu/main.cu \
	tools/bench/gpu/maps.cu \
	tools/bench/gpu/peers.cuh \
	tools/bench/gpu/peers_block.cu \
	tools/bench/gpu/peers_cub.cu \
	tools/bench/gpu/peers_npp.cu \
	tools/bench/gpu/peers_thrust.cu \
	tools/bench/gpu/recipes.cuh \
	tools/bench/gpu/sorts.cu \
	tools/bench/gpu/sweep.cu \
	tools/bench/gpu/sweep_cub.cu tools/bench/gpu/sweep_cub.cuh \
	tools/bench/gpu/sweep_recipe.cu tools/bench/gpu/sweep_recipe.cuh \
	tools/bench/gpu/sweep_spans.cu tools/bench/gpu/sweep_spans.cuh \
	tools/bench/gpu/trial.cu
tools_bench_bench_gpu_LDADD = tools/bench/libcommon.la tools/timing/libtiming.la libpixweft.la \
	$(NPP_LIBS) $(CUDA_LIBS)
tools_bench_bench_gpu_LINK = $(LINK)
endif
