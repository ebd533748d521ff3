include tools/bench/common/local.mk
include tools/bench/cpu/local.mk
noinst_PROGRAMS += tools/bench/bench-colour
tools_bench_bench_colour_SOURCES = tools/bench/colour.c
tools_bench_bench_colour_LDADD = tools/bench/libcommon.la tools/timing/libtiming.la \
	 libpixweft-io.la libpixweft.la
EXTRA_DIST += tools/bench/chart.py tools/bench/files tools/bench/page.py
include tools/bench/gpu/local.mk
