cpu_exercises = tests/cpu/exercises.c tests/cpu/exercises.h
EXTRA_DIST += tests/cpu/cross

check_PROGRAMS += tests/cpu/digests
tests_cpu_digests_SOURCES = tests/cpu/digests.c $(cpu_exercises)
tests_cpu_digests_LDADD = libpixweft.la

if HAVE_CRITERION
tests_api_cpu_SOURCES += tests/cpu/maps.c tests/cpu/methods.c

check_PROGRAMS += tests/cpu/suite
TESTS += tests/cpu/suite
tests_cpu_suite_SOURCES = tests/cpu/quota.c tests/cpu/same_bits.c tests/cpu/threads.c $(cpu_exercises)
tests_cpu_suite_LDADD = $(libpixweft_la_OBJECTS) $(libpixweft_la_LIBADD) $(CRITERION_LIBS)
tests_cpu_suite_LDFLAGS = -Wl,--wrap=pthread_create
EXTRA_tests_cpu_suite_DEPENDENCIES = libpixweft.la
endif
