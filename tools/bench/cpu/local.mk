noinst_PROGRAMS += tools/bench/bench-cpu
tools_bench_bench_cpu_SOURCES = \
	tools/bench/cpu/looks.c tools/bench/cpu/looks.h \
	tools/bench/cpu/main.c \
	tools/bench/cpu/peers.h \
	tools/bench/cpu/plain.c \
	tools/bench/cpu/race.c tools/bench/cpu/race.h \
	tools/bench/cpu/sweep.c tools/bench/cpu/sweep.h \
	tools/bench/cpu/video.c tools/bench/cpu/video.h
tools_bench_bench_cpu_CPPFLAGS = $(AM_CPPFLAGS) $(PEER_CPPFLAGS)
tools_bench_bench_cpu_CXXFLAGS = -std=c++17 $(WARNINGS) $(VECTORIZE_CFLAGS)
tools_bench_bench_cpu_LDADD = tools/bench/libcommon.la libpixweft.la $(PEER_LIBS) -lm
# As C, so that a build without the peers needs no C++ compiler.
tools_bench_bench_cpu_LINK = $(LINK)
if HAVE_OPENCV
tools_bench_bench_cpu_SOURCES += tools/bench/cpu/opencv.cpp
endif
if HAVE_LIBYUV
tools_bench_bench_cpu_SOURCES += tools/bench/cpu/libyuv.c
endif
if HAVE_HIGHWAY
tools_bench_bench_cpu_SOURCES += tools/bench/cpu/highway.cpp
endif
