bin_PROGRAMS += pixweft-layouts
pixweft_layouts_SOURCES = \
	tools/cli/report/text.c \
	tools/layouts/chart.c \
	tools/layouts/device.c tools/layouts/device.h \
	tools/layouts/figure.c tools/layouts/figure.h \
	tools/layouts/json.c \
	tools/layouts/main.c \
	tools/layouts/measure_images.c \
	tools/layouts/measure_records.c \
	tools/layouts/record_loops.c \
	tools/layouts/records.c tools/layouts/records.h \
	tools/layouts/results.h \
	tools/layouts/table.c \
	tools/layouts/verdict.c
pixweft_layouts_CFLAGS = $(AM_CFLAGS) $(VECTORIZE_CFLAGS)
pixweft_layouts_LDADD = \
	tools/draw/libscene.la tools/timing/libtiming.la libpixweft-io.la libpixweft.la -lm
if HAVE_CUDA
pixweft_layouts_SOURCES += tools/layouts/record_kernels.cu
endif
