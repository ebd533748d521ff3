pkginclude_HEADERS += include/pixweft/options.h

# The rows and their rules, which the steps use too.
noinst_LTLIBRARIES += src/liboptions.la
src_liboptions_la_SOURCES = \
	src/options/geometry.c \
	src/options/looks.c \
	src/options/params.h \
	src/options/rows.h \
	src/options/rules.c src/options/rules.h \
	src/options/scale.c \
	src/options/sort.c \
	src/options/table.c \
	src/options/value_checks.c \
	src/options/values.c src/options/values.h

# These call the API, and so stand above it.
libpixweft_la_SOURCES += src/options/chain.c src/options/chain.h src/options/slips.c
