pkginclude_HEADERS += \
	include/pixweft/arrays.h \
	include/pixweft/common.h \
	include/pixweft/context.h \
	include/pixweft/geometry.h \
	include/pixweft/image.h \
	include/pixweft/pixweft.h \
	include/pixweft/plan.h \
	include/pixweft/scale.h \
	include/pixweft/sort.h \
	include/pixweft/statistics.h

# Plumbing that libpixweft, libpixweft-io and the command all link.
noinst_LTLIBRARIES += src/libcommon.la
src_libcommon_la_SOURCES = \
	src/base/fault.c src/base/fault.h \
	src/base/float_mode.h \
	src/base/meter.h \
	src/base/params.c src/base/params.h \
	src/base/quota.c src/base/quota.h \
	src/base/threads.c src/base/threads.h
src_libcommon_la_LIBADD = -lm

noinst_LTLIBRARIES += src/libbase.la
src_libbase_la_SOURCES = \
	src/base/access.c src/base/access.h \
	src/base/arena.h \
	src/base/backend.h \
	src/base/check.c src/base/check.h \
	src/base/clock.h \
	src/base/geometry.c src/base/geometry.h \
	src/base/jobs.c src/base/jobs.h \
	src/base/map.c src/base/map.h \
	src/base/names.h \
	src/base/overlap.c src/base/overlap.h \
	src/base/sizes.h \
	src/base/video.h \
	src/base/view.c src/base/view.h \
	src/pixel/alpha.h \
	src/pixel/code.h \
	src/pixel/curves.h \
	src/pixel/filter.h \
	src/pixel/flow.h \
	src/pixel/flow_lanes.h \
	src/pixel/gate.h \
	src/pixel/key.h \
	src/pixel/lines.h \
	src/pixel/means.h \
	src/pixel/placement.h \
	src/pixel/quantile.h \
	src/pixel/sample.h \
	src/pixel/scale.h \
	src/pixel/selection.h \
	src/pixel/spans.h \
	src/pixel/srgb.h \
	src/pixel/yuv.h

noinst_LTLIBRARIES += src/libplan.la
src_libplan_la_SOURCES = \
	src/plan/choose.c src/plan/choose.h \
	src/plan/cost.c src/plan/cost.h \
	src/plan/devices.c src/plan/devices.h \
	src/plan/explain.c \
	src/plan/passes.c src/plan/passes.h \
	src/plan/plan.c src/plan/plan.h \
	src/plan/probe.c src/plan/probe.h \
	src/plan/run.c \
	src/plan/staging.c src/plan/staging.h \
	src/plan/tables.c src/plan/tables.h \
	src/steps/geometry.c \
	src/steps/guides.c src/steps/guides.h \
	src/steps/map.c src/steps/map.h \
	src/steps/mask.c \
	src/steps/measure.c \
	src/steps/quantiles.c \
	src/steps/relay.c src/steps/relay.h \
	src/steps/rules.h \
	src/steps/scale.c \
	src/steps/selection.c src/steps/selection.h \
	src/steps/sort.c src/steps/sort.h \
	src/steps/sort_jobs.c \
	src/steps/sort_lines.c \
	src/steps/step.c src/steps/step.h \
	src/steps/unique.c
src_libplan_la_LIBADD = src/liboptions.la \
	src/cpu/libcpu.la cuda/libgpu.la src/libbase.la src/libcommon.la

libpixweft_la_SOURCES = \
	src/api/arrays.c \
	src/api/calls.c \
	src/api/chain.c src/api/chain.h \
	src/api/context.c src/api/context.h \
	src/api/image.c \
	src/api/plan.c \
	src/api/questions.c
libpixweft_la_LIBADD = src/libplan.la
libpixweft_la_LDFLAGS = $(LIBRARY_LDFLAGS)
