noinst_LTLIBRARIES += src/liboptions.la
src_liboptions_la_SOURCES = \
	src/options/params.h \
	src/options/scale.c \
	src/options/sort.c
