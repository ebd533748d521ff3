if HAVE_CRITERION
AM_CPPFLAGS += $(CRITERION_CFLAGS) $(CUDA_CPPFLAGS)

# One suite, linked with each target. Its tests are found by section, so they are objects that
# both programs name, not a library.
api_suite = \
	tests/api/arrays.c \
	tests/api/chains.c \
	tests/api/scale.c \
	tests/api/sort_options.c \
	tests/api/sort_sizes.c \
	tests/api/statistics.c \
	tests/api/unique.c \
	$(api_support)
api_support = \
	tests/support/arrangement.c tests/support/arrangement.h \
	tests/support/canvas.c tests/support/canvas.h \
	tests/support/cases.c tests/support/cases.h \
	tests/support/content.c tests/support/content.h \
	tests/support/picture.c tests/support/picture.h \
	tests/support/reference.h \
	tests/support/reference_order.c \
	tests/support/reference_pixels.c \
	tests/support/reference_sort.c \
	tests/support/target.h \
	tests/support/trial.h \
	tests/support/trial_draw.c \
	tests/support/trial_run.c

check_PROGRAMS += tests/api-cpu
TESTS += tests/api-cpu
tests_api_cpu_SOURCES = $(api_suite) tests/support/target_cpu.c
tests_api_cpu_LDADD = libpixweft.la $(CRITERION_LIBS) -lm

if HAVE_CUDA
check_PROGRAMS += tests/api-cuda
TESTS += tests/api-cuda
tests_api_cuda_SOURCES = $(api_suite) tests/support/target_cuda.c
tests_api_cuda_LDADD = libpixweft.la $(CRITERION_LIBS) $(CUDA_LIBS) -lm
endif
endif
