noinst_LTLIBRARIES += tools/timing/libtiming.la
tools_timing_libtiming_la_SOURCES = tools/timing/clock.c tools/timing/timing.h
if HAVE_CUDA
tools_timing_libtiming_la_SOURCES += tools/timing/events.cu tools/timing/need_cuda.cuh
tools_timing_libtiming_la_LIBADD = $(CUDA_LIBS)
endif
