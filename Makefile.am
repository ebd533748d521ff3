ACLOCAL_AMFLAGS = -I m4

# A switch that leaves out one of its enum's values is an error in every build.
WARNINGS = -Werror=switch -Wall -Wextra -Wpedantic -Wconversion -Wformat=2 -Wundef -Wvla
if WERROR
WARNINGS += -Werror
endif

# Same bits everywhere: a product and a sum are rounded one after the other, never as an FMA.
EXACT_ARITHMETIC = -ffp-contract=off

AM_CPPFLAGS = -include config.h -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(EXACT_ARITHMETIC) $(WARNINGS) \
	-Wstrict-prototypes -Wmissing-prototypes

LIBRARY_LDFLAGS = -version-info 2:0:0 -no-undefined -export-symbols-regex '^pxw_'

# Each folder's local.mk adds to these.
lib_LTLIBRARIES = libpixweft.la
noinst_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
pkginclude_HEADERS =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE docs images

include src/local.mk
include src/options/local.mk
include src/cpu/local.mk
include cuda/local.mk
include src/io/local.mk
include src/frei0r/local.mk
include src/python/local.mk
include tools/cli/local.mk
include tools/timing/local.mk
include tools/layouts/local.mk
include tools/bench/local.mk
include tools/local.mk
include tools/packaging/local.mk
include tests/local.mk
