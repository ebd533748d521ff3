pkginclude_HEADERS += include/pixweft/colour.h

libpixweft_io_la_SOURCES += \
	src/io/colour/conversion.c src/io/colour/conversion.h \
	src/io/colour/inks.c src/io/colour/inks.h \
	src/io/colour/loading.c src/io/colour/loading.h \
	src/io/colour/polyline.h \
	src/io/colour/profile.c src/io/colour/profile.h \
	src/io/colour/saving.c src/io/colour/saving.h \
	src/io/colour/space.c src/io/colour/space.h \
	src/io/colour/stages.c src/io/colour/stages.h \
	src/io/colour/views.c \
	src/pixel/hdr.h src/pixel/primaries.h
