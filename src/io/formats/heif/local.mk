if HAVE_HEIF
libpixweft_io_la_SOURCES += \
	src/io/formats/heif/boxes.h \
	src/io/formats/heif/compose.c src/io/formats/heif/compose.h \
	src/io/formats/heif/geometry.c src/io/formats/heif/geometry.h \
	src/io/formats/heif/index.c src/io/formats/heif/index.h \
	src/io/formats/heif/layout.c src/io/formats/heif/layout.h \
	src/io/formats/heif/paint.c src/io/formats/heif/picture.h \
	src/io/formats/heif/pieces.c src/io/formats/heif/pieces.h \
	src/io/formats/heif/read.c
endif
if HAVE_LIBDAV1D
libpixweft_io_la_SOURCES += src/io/formats/heif/av1.c
endif
if HAVE_LIBDE265
libpixweft_io_la_SOURCES += \
	src/io/formats/heif/exceptions.c src/io/formats/heif/exceptions.h \
	src/io/formats/heif/hevc.c \
	src/io/formats/heif/hevc_headers.c src/io/formats/heif/hevc_headers.h
endif
