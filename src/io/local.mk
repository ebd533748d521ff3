pkginclude_HEADERS += include/pixweft/io.h

lib_LTLIBRARIES += libpixweft-io.la
libpixweft_io_la_SOURCES = \
	src/io/canvas.c src/io/canvas.h \
	src/io/codec.c src/io/codec.h \
	src/io/exif.c \
	src/io/feed.c src/io/feed.h \
	src/io/handle.c src/io/handle.h \
	src/io/metadata.h \
	src/io/reader.c src/io/reader.h \
	src/io/replace.c src/io/replace.h \
	src/io/report.c src/io/report.h \
	src/io/rows.c src/io/rows.h \
	src/io/source.c src/io/source.h \
	src/io/strips.c src/io/strips.h \
	src/io/writer.c src/io/writer.h \
	src/io/formats/bmp.c \
	src/io/formats/deflate.c src/io/formats/deflate.h \
	src/io/formats/hdr.c \
	src/io/formats/huffman.c src/io/formats/huffman.h \
	src/io/formats/jpeg_errors.h src/io/formats/jpeg_read.c src/io/formats/jpeg_write.c \
	src/io/formats/netpbm.c \
	src/io/formats/npy.c src/io/formats/npy_header.c src/io/formats/npy_header.h \
	src/io/formats/pfm.c \
	src/io/formats/png_read.c src/io/formats/png_write.c \
	src/io/formats/png_strip.c src/io/formats/png_strip.h \
	src/io/formats/stb.c src/io/formats/stb.h \
	src/io/formats/tga.c \
	src/io/formats/words.c src/io/formats/words.h
if HAVE_OPENEXR
libpixweft_io_la_SOURCES += \
	src/io/formats/exr.h src/io/formats/exr_read.c src/io/formats/exr_write.c
endif
libpixweft_io_la_CPPFLAGS = $(AM_CPPFLAGS) $(CODECS_CFLAGS)
libpixweft_io_la_CFLAGS = $(AM_CFLAGS) -ftree-vectorize
libpixweft_io_la_LIBADD = libpixweft.la $(CODECS_LIBS) -lm
libpixweft_io_la_LDFLAGS = $(LIBRARY_LDFLAGS)
