noinst_LTLIBRARIES += tools/draw/libscene.la
tools_draw_libscene_la_SOURCES = tools/draw/scene.c tools/draw/scene.h
tools_draw_libscene_la_LIBADD = -lm
