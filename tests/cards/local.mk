# The simulated runtime comes first in the link, so the real one stays in its archive. If the linker
# finds CUDA's functions defined twice, the library calls one that is not simulated yet.
check_PROGRAMS += tests/cards/suite
TESTS += tests/cards/suite
tests_cards_suite_SOURCES = \
	tests/api/cuda_callers.c $(workload) \
	tests/cards/allocator.c \
	tests/cards/devices.c \
	tests/cards/failures.c \
	tests/cards/jobs.c tests/cards/jobs.h \
	tests/cards/limits.c \
	tests/cards/lists.c \
	tests/cards/models.c \
	tests/cards/runtime.c tests/cards/runtime.h \
	tests/cards/runtime_kernels.c \
	tests/cards/runtime_memory.c \
	tests/cards/simulator.h
tests_cards_suite_CFLAGS = $(AM_CFLAGS) -Wno-unused-parameter
tests_cards_suite_LDADD = $(library_objects) $(CRITERION_LIBS)
EXTRA_tests_cards_suite_DEPENDENCIES = libpixweft.la
