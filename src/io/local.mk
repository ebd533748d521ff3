pkginclude_HEADERS += include/pixweft/frames.h include/pixweft/io.h

lib_LTLIBRARIES += libpixweft-io.la
libpixweft_io_la_SOURCES = \
	src/io/bands.c src/io/bands.h \
	src/io/carry.c src/io/carry.h \
	src/io/codecs.c src/io/codecs.h \
	src/io/cuda/codec.h \
	src/io/cut.c \
	src/io/description.c src/io/description.h \
	src/io/exif.c src/io/exif.h \
	src/io/frames.c src/io/frames.h \
	src/io/gpu_views.c src/io/gpu_views.h \
	src/io/handle.c src/io/handle.h \
	src/io/input.c src/io/input.h \
	src/io/late_library.c src/io/late_library.h \
	src/io/load.c \
	src/io/metadata.c src/io/metadata.h \
	src/io/origin.h \
	src/io/photoshop.c src/io/photoshop.h \
	src/io/previews.c src/io/previews.h \
	src/io/reader.c src/io/reader.h \
	src/io/replace.c src/io/replace.h \
	src/io/row_sink.c src/io/row_sink.h \
	src/io/row_source.c src/io/row_source.h \
	src/io/rows.c src/io/rows.h \
	src/io/save.c \
	src/io/seekable_output.c src/io/seekable_output.h \
	src/io/sample_count.h \
	src/io/warnings.c src/io/warnings.h \
	src/io/writer.c src/io/writer.h \
	src/io/xmp.c src/io/xmp.h \
	src/io/formats/bmp/bmp.c \
	src/io/formats/bmp/runs.c src/io/formats/bmp/runs.h \
	src/io/formats/hdr/hdr.c \
	src/io/formats/hdr/rgbe.c src/io/formats/hdr/rgbe.h \
	src/io/formats/jpeg/coding.c src/io/formats/jpeg/coding.h \
	src/io/formats/jpeg/errors.h \
	src/io/formats/jpeg/metadata.c src/io/formats/jpeg/metadata.h \
	src/io/formats/jpeg/plain.c src/io/formats/jpeg/plain.h \
	src/io/formats/jpeg/read.c \
	src/io/formats/jpeg/scan.c src/io/formats/jpeg/scan.h \
	src/io/formats/jpeg/source.c src/io/formats/jpeg/source.h \
	src/io/formats/jpeg/write.c \
	src/io/formats/netpbm/netpbm.c \
	src/io/formats/netpbm/pfm.c \
	src/io/formats/netpbm/tokenizer.c src/io/formats/netpbm/tokenizer.h \
	src/io/formats/npy/header.c src/io/formats/npy/header.h \
	src/io/formats/npy/npy.c \
	src/io/formats/png/band.c src/io/formats/png/band.h \
	src/io/formats/png/deflate.c src/io/formats/png/deflate.h \
	src/io/formats/png/huffman.c src/io/formats/png/huffman.h \
	src/io/formats/png/metadata.c src/io/formats/png/metadata.h \
	src/io/formats/png/read.c \
	src/io/formats/png/text.c src/io/formats/png/text.h \
	src/io/formats/png/write.c \
	src/io/formats/scanlines.c src/io/formats/scanlines.h \
	src/io/formats/stb/stb.c src/io/formats/stb/stb.h \
	src/io/formats/tga/tga.c \
	src/io/formats/y4m/header.c src/io/formats/y4m/header.h \
	src/io/formats/y4m/read.c \
	src/io/formats/y4m/write.c
if HAVE_OPENEXR
libpixweft_io_la_SOURCES += \
	src/io/formats/exr/attributes.c src/io/formats/exr/attributes.h \
	src/io/formats/exr/channels.c src/io/formats/exr/channels.h src/io/formats/exr/read.c src/io/formats/exr/settings.h src/io/formats/exr/write.c
endif
if HAVE_LIBTIFF
libpixweft_io_la_SOURCES += \
	src/io/formats/tiff/blocks.c src/io/formats/tiff/blocks.h \
	src/io/formats/tiff/library.c src/io/formats/tiff/library.h \
	src/io/formats/tiff/read.c \
	src/io/formats/tiff/samples.c src/io/formats/tiff/samples.h \
	src/io/formats/tiff/directory.c src/io/formats/tiff/directory.h \
	src/io/formats/tiff/metadata.c src/io/formats/tiff/metadata.h \
	src/io/formats/tiff/page.c src/io/formats/tiff/page.h \
	src/io/formats/tiff/tags.c src/io/formats/tiff/tags.h \
	src/io/formats/tiff/walker.c src/io/formats/tiff/walker.h \
	src/io/formats/tiff/write.c
endif
if HAVE_LIBWEBP
libpixweft_io_la_SOURCES += \
	src/io/formats/webp/animation.c src/io/formats/webp/animation.h \
	src/io/formats/webp/read.c src/io/formats/webp/write.c
endif
if HAVE_GIFLIB
libpixweft_io_la_SOURCES += \
	src/io/formats/gif/canvas.c src/io/formats/gif/canvas.h src/io/formats/gif/read.c
endif
include src/io/colour/local.mk
include src/io/formats/heif/local.mk
include src/io/loader/local.mk
if HAVE_NVJPEG
libpixweft_io_la_SOURCES += \
	src/io/cuda/decode.c \
	src/io/cuda/encode.c \
	src/io/cuda/lanes.c src/io/cuda/lanes.h \
	src/io/cuda/libraries.c src/io/cuda/libraries.h
else
libpixweft_io_la_SOURCES += src/io/cuda/absent.c
endif
libpixweft_io_la_CPPFLAGS = $(AM_CPPFLAGS) $(CODECS_CFLAGS) $(NVJPEG_CPPFLAGS)
libpixweft_io_la_CFLAGS = $(AM_CFLAGS) -ftree-vectorize
libpixweft_io_la_LIBADD = libpixweft.la src/libcommon.la $(CODECS_LIBS) -lm
libpixweft_io_la_LDFLAGS = $(LIBRARY_LDFLAGS)
