pkginclude_HEADERS += \
	include/pixweft/arrays.h \
	include/pixweft/common.h \
	include/pixweft/context.h \
	include/pixweft/image.h \
	include/pixweft/pixweft.h \
	include/pixweft/plan.h \
	include/pixweft/scale.h \
	include/pixweft/sort.h \
	include/pixweft/statistics.h

noinst_LTLIBRARIES += src/libbase.la
src_libbase_la_SOURCES = \
	src/base/access.c src/base/access.h \
	src/base/arena.h \
	src/base/backend.h \
	src/base/fault.c src/base/fault.h \
	src/base/view.c src/base/view.h \
	src/pixel/code.h \
	src/pixel/key.h \
	src/pixel/lines.h \
	src/pixel/sample.h \
	src/pixel/scale.h \
	src/pixel/spans.h

libpixweft_la_SOURCES =
libpixweft_la_LIBADD = src/libbase.la src/cpu/libcpu.la -lm
