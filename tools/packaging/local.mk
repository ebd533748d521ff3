pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = tools/packaging/pixweft.pc tools/packaging/pixweft-io.pc

cmakedir = $(libdir)/cmake/pixweft
nodist_cmake_DATA = \
	tools/packaging/pixweft-config.cmake \
	tools/packaging/pixweft-config-version.cmake

# `make check-abi` fails on any difference from the baseline, and `make update-abi` rewrites it.
# Both want an x86-64 build with debugging information, and libabigail.
abi_baseline = $(srcdir)/tools/packaging
abi_dumps = libpixweft.abi libpixweft-io.abi
EXTRA_DIST += $(abi_dumps:%=tools/packaging/%) tools/packaging/private-types
CLEANFILES += $(abi_dumps)

.la.abi:
	$(AM_V_GEN)abidw --headers-dir $(srcdir)/include/pixweft --drop-private-types \
		--suppressions $(abi_baseline)/private-types \
		--exported-interfaces-only --drop-undefined-syms --no-elf-needed --no-corpus-path \
		--no-comp-dir-path --no-show-locs --short-locs --type-id-style hash \
		--out-file $@ .libs/$*.so

check-abi: $(abi_dumps)
	for dump in $(abi_dumps); do abidiff $(abi_baseline)/$$dump $$dump || exit; done

update-abi: $(abi_dumps)
	cp $(abi_dumps) $(abi_baseline)

.PHONY: check-abi update-abi
