pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = tools/packaging/pixweft.pc tools/packaging/pixweft-io.pc

cmakedir = $(libdir)/cmake/pixweft
nodist_cmake_DATA = \
	tools/packaging/pixweft-config.cmake \
	tools/packaging/pixweft-config-version.cmake

# A static library is the shared one's objects, joined into one in which only pxw_ names are global,
# so that none of ours can clash with a program's.
if OWN_ARCHIVES
archivedir = $(libdir)
nodist_archive_DATA = tools/packaging/libpixweft.a tools/packaging/libpixweft-io.a
CLEANFILES += $(nodist_archive_DATA)
endif

built_by_libtool = $(join $(dir $(1)),$(addprefix .libs/,$(notdir $(1))))
parts_of = $(call built_by_libtool,$(patsubst %.lo,%.o,$(filter %.lo,$(1))) \
	$(patsubst %.la,%.a,$(filter src/%.la,$(1))))
make_archive = $(CC) -r -nostdlib -Wl,--force-group-allocation,--whole-archive \
		$(call parts_of,$(1)) -o $(@:.a=.o) && \
	$(OBJCOPY) --wildcard --keep-global-symbol='pxw_*' $(@:.a=.o) && \
	rm -f $@ && $(AR) crs $@ $(@:.a=.o) && rm $(@:.a=.o)

tools/packaging/libpixweft.a: libpixweft.la
	$(AM_V_GEN)$(call make_archive,$(libpixweft_la_OBJECTS) $(libpixweft_la_LIBADD))
tools/packaging/libpixweft-io.a: libpixweft-io.la
	$(AM_V_GEN)$(call make_archive,$(libpixweft_io_la_OBJECTS) $(libpixweft_io_la_LIBADD))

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
