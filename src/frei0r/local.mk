EXTRA_DIST += tests/frei0r/hosts tools/bench/frei0r
installcheck-local: installcheck-frei0r
.PHONY: installcheck-frei0r

if HAVE_FREI0R
frei0r_LTLIBRARIES = src/frei0r/pixweft_sort.la
src_frei0r_pixweft_sort_la_SOURCES = src/frei0r/controls.c src/frei0r/controls.h src/frei0r/plugin.c
src_frei0r_pixweft_sort_la_LIBADD = libpixweft.la -lm
src_frei0r_pixweft_sort_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^f0r_'

# Libtool links it again as it installs it, against the installed library.
install_plugin = install-frei0rLTLIBRARIES
$(install_plugin): install-libLTLIBRARIES

# The editors' panels for its controls.
kdenlivedir = $(datadir)/kdenlive/effects
dist_kdenlive_DATA = src/frei0r/kdenlive/frei0r_pixweft_sort.xml
shotcutdir = $(datadir)/shotcut/qml/filters/pixweft_sort
dist_shotcut_DATA = src/frei0r/shotcut/meta.qml src/frei0r/shotcut/ui.qml

installcheck-frei0r:
	PATH="$(DESTDIR)$(bindir):$$PATH" LD_LIBRARY_PATH="$(DESTDIR)$(libdir)" \
		$(srcdir)/tests/frei0r/hosts "$(DESTDIR)$(frei0rdir)"

if HAVE_CRITERION
check_PROGRAMS += tests/frei0r-plugin
TESTS += tests/frei0r-plugin
tests_frei0r_plugin_SOURCES = tests/frei0r/plugin.c $(src_frei0r_pixweft_sort_la_SOURCES)
tests_frei0r_plugin_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_FOLDER='"$(abs_srcdir)"'
tests_frei0r_plugin_LDADD = libpixweft.la $(CRITERION_LIBS) -lm
tests_frei0r_plugin_LDFLAGS = -Wl,--wrap=pxw_plan_create,--wrap=pxw_plan_update,--wrap=pxw_plan_run
endif
endif
