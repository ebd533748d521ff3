noinst_LTLIBRARIES += tools/bench/libcommon.la
tools_bench_libcommon_la_SOURCES = \
	tools/bench/common/looks.c tools/bench/common/looks.h \
	tools/bench/common/picture.c tools/bench/common/picture.h \
	tools/bench/common/report.c tools/bench/common/report.h \
	tools/bench/common/sweep.c tools/bench/common/sweep.h
tools_bench_libcommon_la_LIBADD = tools/draw/libscene.la libpixweft-io.la libpixweft.la -lm
