EXTRA_DIST += tests/installed/check
installcheck-local:
	CC='$(CC)' CXX='$(CXX)' $(srcdir)/tests/installed/check $(DESTDIR)$(prefix) $(DESTDIR)$(libdir)

if HAVE_CRITERION
AM_CPPFLAGS += $(CRITERION_CFLAGS) $(CUDA_CPPFLAGS)

# Criterion finds tests by their section, which a linker does not pull out of an archive. So each
# program names the suite's sources, and Automake compiles them once.
api_suite = \
	tests/api/alpha.c \
	tests/api/arrays.c \
	tests/api/callers.c \
	tests/api/chains.c \
	tests/api/conversions.c \
	tests/api/curves.c \
	tests/api/far_rows.c \
	tests/api/flow.c \
	tests/api/geometry.c \
	tests/api/lists.c \
	tests/api/looks.c \
	tests/api/mixed_sizes.c \
	tests/api/permutation.c \
	tests/api/pitfalls.c \
	tests/api/refusals.c \
	tests/api/scale.c \
	tests/api/selections.c \
	tests/api/sort_options.c \
	tests/api/sort_sizes.c \
	tests/api/statistics.c \
	tests/api/unique.c \
	tests/api/views.c \
	tests/api/yuv.c
api_support = \
	tests/support/arrangement.c tests/support/arrangement.h \
	tests/support/checked_buffer.c tests/support/checked_buffer.h \
	tests/support/cases.c tests/support/cases.h \
	tests/support/content.c tests/support/content.h \
	tests/support/mixed.c tests/support/mixed.h \
	tests/support/moves.c tests/support/moves.h \
	tests/support/picture.c tests/support/picture.h \
	tests/support/plain_cpu.h \
	tests/support/reference.h \
	tests/support/reference_flow.c \
	tests/support/reference_geometry.c \
	tests/support/reference_lines.c \
	tests/support/reference_means.c \
	tests/support/reference_order.c \
	tests/support/reference_pixels.c \
	tests/support/reference_sort.c \
	tests/support/target.h \
	tests/support/trial.h \
	tests/support/trial_draw.c \
	tests/support/trial_run.c \
	tests/support/watcher.h
workload = tests/resources/workload.c tests/resources/workload.h
leak_suite = tests/resources/leaks.c $(workload)
library_objects = $(libpixweft_la_OBJECTS) $(libpixweft_la_LIBADD)

check_PROGRAMS += tests/api-cpu tests/resources-cpu
TESTS += tests/api-cpu tests/resources-cpu
tests_api_cpu_SOURCES = $(api_suite) tests/api/progress.c $(api_support) tests/support/target_cpu.c
tests_api_cpu_LDADD = libpixweft.la $(CRITERION_LIBS) -lm

tests_resources_cpu_SOURCES = \
	tests/resources/allocations.c $(leak_suite) $(api_support) tests/support/target_cpu.c
tests_resources_cpu_LDADD = $(library_objects) $(CRITERION_LIBS)
tests_resources_cpu_LDFLAGS = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=posix_memalign
EXTRA_tests_resources_cpu_DEPENDENCIES = libpixweft.la

check_PROGRAMS += tests/planning
TESTS += tests/planning
tests_planning_SOURCES = tests/plan/choice.c tests/plan/described.h tests/plan/new_step.c \
	tests/plan/passes.c
tests_planning_LDADD = src/libplan.la $(CRITERION_LIBS)
tests_planning_LDFLAGS = -Wl,--wrap=gpu_open

check_PROGRAMS += tests/winners
TESTS += tests/winners
tests_winners_SOURCES = tests/layouts/winners.c tools/layouts/figure.c tools/timing/clock.c
tests_winners_LDADD = $(CRITERION_LIBS) -lm
tests_winners_CFLAGS = $(AM_CFLAGS)

if HAVE_CUDA
cuda_support = $(api_support) tests/support/needs_gpu.c \
	tests/support/target_cuda.c tests/support/target_cuda.h
check_PROGRAMS += tests/api-cuda tests/callers-cuda tests/resources-cuda tests/full-cuda
TESTS += tests/api-cuda tests/callers-cuda tests/resources-cuda tests/full-cuda
tests_api_cuda_SOURCES = $(api_suite) tests/api/streams.c $(cuda_support)
tests_api_cuda_LDADD = libpixweft.la $(CRITERION_LIBS) $(CUDA_LIBS) -lm
tests_callers_cuda_SOURCES = tests/api/cuda_callers.c $(workload) $(cuda_support)
tests_callers_cuda_LDADD = $(library_objects) $(CRITERION_LIBS) $(CUDA_LIBS)
EXTRA_tests_callers_cuda_DEPENDENCIES = libpixweft.la
tests_resources_cuda_SOURCES = $(leak_suite) $(cuda_support)
tests_resources_cuda_LDADD = $(tests_api_cuda_LDADD)
tests_full_cuda_SOURCES = tests/resources/full_card.c $(cuda_support)
tests_full_cuda_LDADD = $(tests_api_cuda_LDADD)
# One watches the card's free memory and one takes it all, so they wait their turn. The variables
# keep Automake from taking these lines for the logs' own rules.
second_cuda_log = tests/resources-cuda.log
third_cuda_log = tests/full-cuda.log
$(second_cuda_log): | $(filter tests/api-cuda.log tests/callers-cuda.log tests/io-cuda.log,$(TEST_LOGS))
$(third_cuda_log): | $(second_cuda_log)
include tests/cards/local.mk
endif
endif

if HAVE_CRITERION
include tests/io/local.mk
include tests/options/local.mk
include tests/cli/local.mk
endif
EXTRA_DIST += tests/cards/toolkits tests/fuzz
include tests/cpu/local.mk
