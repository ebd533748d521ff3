check_PROGRAMS += tests/io-formats
TESTS += tests/io-formats
tests_io_formats_SOURCES = \
	tests/io/allocations.c \
	tests/io/colour.c \
	tests/io/endings.c \
	tests/io/formats.c \
	tests/io/frames.c \
	tests/io/jpeg.c \
	tests/io/limits.c \
	tests/io/loader.c \
	tests/io/narrowing.c \
	tests/io/makers.c tests/io/makers.h \
	tests/io/metadata.c \
	tests/io/netpbm.c \
	tests/io/npy.c \
	tests/io/orientation.c \
	tests/io/outputs.c \
	tests/io/plain_jpeg.c src/io/formats/jpeg/plain.c src/io/formats/jpeg/scan.c src/io/input.c \
	tests/io/png.c \
	tests/io/previews.c \
	tests/io/progress.c \
	tests/io/replacing.c tests/io/replacing.h \
	tests/io/scanlines.c \
	tests/io/support.c tests/io/support.h \
	tests/io/y4m.c
if HAVE_OPENEXR
tests_io_formats_SOURCES += tests/io/exr.c
endif
if HAVE_LIBTIFF
tests_io_formats_SOURCES += tests/io/tiff.c tests/io/tiff_tags.c
endif
if HAVE_LIBWEBP
tests_io_formats_SOURCES += tests/io/webp.c
endif
if HAVE_GIFLIB
tests_io_formats_SOURCES += tests/io/gif.c
endif
if HAVE_LIBHEIF
tests_io_formats_SOURCES += \
	tests/io/heif.c tests/io/heif_makers.c tests/io/heif_makers.h tests/io/heif_refusals.c
endif
tests_io_formats_CPPFLAGS = $(AM_CPPFLAGS) $(CODECS_CFLAGS)
tests_io_formats_LDADD = libpixweft-io.la libpixweft.la src/libcommon.la $(CRITERION_LIBS) \
	$(CODECS_LIBS) $(LIBTIFF_LIBS) $(LIBHEIF_LIBS) -lm

if HAVE_NVJPEG
check_PROGRAMS += tests/io-cuda
TESTS += tests/io-cuda
tests_io_cuda_SOURCES = \
	tests/io/cuda_codec.c tests/io/makers.c tests/io/support.c tests/support/needs_gpu.c
tests_io_cuda_CPPFLAGS = $(tests_io_formats_CPPFLAGS)
tests_io_cuda_LDADD = libpixweft-io.la libpixweft.la $(CRITERION_LIBS) $(CODECS_LIBS) $(CUDA_LIBS) -lm
endif
EXTRA_DIST += tests/io/read_back.py
