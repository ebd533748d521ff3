if HAVE_LIBHEIF
libpixweft_io_la_SOURCES += \
	src/io/formats/heif/library.c src/io/formats/heif/library.h \
	src/io/formats/heif/read.c
endif
