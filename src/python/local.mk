# `make python PYTHON=...` leaves the package in python/, for a Python that has nanobind. It uses the
# libraries where they were built; tools/packaging/wheels.py makes a wheel of it.
PYTHON = python3

python_sources = \
	src/python/pixweft/__init__.py \
	src/python/pixweft/__main__.py \
	src/python/pixweft/_arrays.py \
	src/python/pixweft/_batches.py \
	src/python/pixweft/_colour.py \
	src/python/pixweft/_core.pyi \
	src/python/pixweft/_errors.py \
	src/python/pixweft/_files.py \
	src/python/pixweft/_frames.py \
	src/python/pixweft/_geometry.py \
	src/python/pixweft/_kinds.py \
	src/python/pixweft/_originals.py \
	src/python/pixweft/_pictures.py \
	src/python/pixweft/_plans.py \
	src/python/pixweft/_statistics.py \
	src/python/pixweft/_steps.py \
	src/python/pixweft/_yuv.py \
	src/python/pixweft/options.py \
	src/python/pixweft/py.typed
EXTRA_DIST += $(python_sources) src/python/flags.py pyproject.toml tools/packaging/wheels.py \
	tests/python tools/bench/python

EXTRA_LTLIBRARIES = src/python/_core.la
src_python__core_la_SOURCES = \
	src/python/binding/array.cpp src/python/binding/array.h \
	src/python/binding/batches.cpp src/python/binding/batches.h \
	src/python/binding/calls.cpp src/python/binding/calls.h \
	src/python/binding/chain.cpp src/python/binding/chain.h \
	src/python/binding/file.cpp src/python/binding/file.h \
	src/python/binding/frames.cpp src/python/binding/frames.h \
	src/python/binding/image.cpp src/python/binding/image.h \
	src/python/binding/keywords.cpp src/python/binding/keywords.h \
	src/python/binding/kind.cpp src/python/binding/kind.h \
	src/python/binding/lender.cpp src/python/binding/lender.h \
	src/python/binding/loader.cpp src/python/binding/loader.h \
	src/python/binding/loading.cpp src/python/binding/loading.h \
	src/python/binding/module.cpp \
	src/python/binding/nanobind.cpp \
	src/python/binding/package.cpp src/python/binding/package.h \
	src/python/binding/picture.cpp src/python/binding/picture.h \
	src/python/binding/plans.cpp src/python/binding/plans.h \
	src/python/binding/saving.cpp src/python/binding/saving.h \
	src/python/binding/settings.cpp src/python/binding/settings.h \
	src/python/binding/step.cpp src/python/binding/step.h \
	src/python/binding/unlocked.h \
	src/python/binding/worker.cpp src/python/binding/worker.h
src_python__core_la_CPPFLAGS = -I$(srcdir)/include -DNDEBUG -DNB_COMPACT_ASSERTIONS \
	@$(builddir)/python-flags
src_python__core_la_CXXFLAGS = -std=c++17 -fvisibility=hidden -fno-strict-aliasing \
	$(EXACT_ARITHMETIC) $(WARNINGS)
src_python__core_la_LIBADD = libpixweft-io.la libpixweft.la
src_python__core_la_LDFLAGS = -module -avoid-version -shared -rpath $(abs_builddir)/python/pixweft
CLEANFILES += src/python/_core.la python-flags

# It changes only if the Python does.
$(src_python__core_la_OBJECTS): python-flags
python-flags: ask-python
	$(AM_V_at)'$(PYTHON)' $(srcdir)/src/python/flags.py >$@.new
	$(AM_V_at)cmp -s $@.new $@ && rm $@.new || mv $@.new $@

python: src/python/_core.la
	$(AM_V_GEN)rm -rf python && $(MKDIR_P) python/pixweft && \
	cp $(addprefix $(srcdir)/,$(python_sources)) src/python/.libs/_core.so python/pixweft

clean-local:
	rm -rf python

.PHONY: python ask-python
