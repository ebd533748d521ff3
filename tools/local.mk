noinst_LTLIBRARIES += tools/draw/libscene.la
tools_draw_libscene_la_SOURCES = tools/draw/scene.c tools/draw/scene.h
tools_draw_libscene_la_LIBADD = -lm

check_PROGRAMS += tools/draw/draw
tools_draw_draw_SOURCES = tools/draw/draw.c
tools_draw_draw_LDADD = tools/draw/libscene.la libpixweft-io.la libpixweft.la

# Draws the samples, then runs the commands that the manual shows beside its pictures.
pictures: tools/draw/draw pixweft
	cd $(srcdir)/images && mkdir -p sorting && $(abs_builddir)/tools/draw/draw && \
	grep -ho 'pixweft [^`]* -o sorting/[^`]*' ../docs/sorting.md ../docs/video.md | \
	PATH="$(abs_builddir):$$PATH" sh -e
	cd $(srcdir)/images && $(abs_builddir)/pixweft looks | cut -f1 | xargs -I @ \
	$(abs_builddir)/pixweft sort --look @ then resize --fit 400 scene.png -o sorting/look-@.jpg
	cd $(srcdir)/images && $(abs_builddir)/pixweft resize --fit 224 then pad --size 224 --fill 0.447 \
	scene.png -o letterbox.jpg
.PHONY: pictures

EXTRA_DIST += CHANGELOG.md tools/demo tools/packages tools/page tools/setup tools/test \
	src/web tests/web

examplesdir = $(docdir)/examples
dist_examples_DATA = \
	tools/examples/CMakeLists.txt \
	tools/examples/cairo_crop.c \
	tools/examples/cuda_graph.c \
	tools/examples/ffmpeg_tensor.c \
	tools/examples/filter.c \
	tools/examples/gbr_planes.c \
	tools/examples/graph_edges.c \
	images/scene.png
