pkginclude_HEADERS += include/pixweft/loader.h

libpixweft_io_la_SOURCES += \
	src/io/loader/crew.c src/io/loader/crew.h \
	src/io/loader/each.c \
	src/io/loader/file.c src/io/loader/file.h \
	src/io/loader/loader.c src/io/loader/loader.h
