check_PROGRAMS += tests/options-table
TESTS += tests/options-table
tests_options_table_SOURCES = tests/options/chains.c tests/options/table.c tests/options/written.h
tests_options_table_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_FOLDER='"$(abs_srcdir)"'
tests_options_table_LDADD = libpixweft.la $(CRITERION_LIBS) -lm
