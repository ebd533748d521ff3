bin_PROGRAMS += pixweft
pixweft_SOURCES = \
	tools/cli/main.c \
	tools/cli/options/chain.c tools/cli/options/chain.h \
	tools/cli/options/command.h \
	tools/cli/options/file_list.c \
	tools/cli/options/folders.c \
	tools/cli/options/help.c \
	tools/cli/options/motion.c tools/cli/options/motion.h \
	tools/cli/options/numbers.c tools/cli/options/numbers.h \
	tools/cli/options/options.h \
	tools/cli/options/parse.c \
	tools/cli/options/rules.c \
	tools/cli/options/table.c \
	tools/cli/options/values.c \
	tools/cli/report/messages.c tools/cli/report/messages.h \
	tools/cli/report/progress.c tools/cli/report/progress.h \
	tools/cli/report/text.c tools/cli/report/text.h \
	tools/cli/run/clashes.c tools/cli/run/clashes.h \
	tools/cli/run/colour.c tools/cli/run/colour.h \
	tools/cli/run/encoding.c tools/cli/run/encoding.h \
	tools/cli/run/executor.c tools/cli/run/executor.h \
	tools/cli/run/files.c \
	tools/cli/run/frames.c \
	tools/cli/run/gpu_memory.c tools/cli/run/gpu_memory.h \
	tools/cli/run/guides.c tools/cli/run/guides.h \
	tools/cli/run/hangup.c tools/cli/run/hangup.h \
	tools/cli/run/info.c \
	tools/cli/run/inputs.c tools/cli/run/inputs.h \
	tools/cli/run/memory.c tools/cli/run/memory.h \
	tools/cli/run/outputs.c tools/cli/run/outputs.h \
	tools/cli/run/paths.c tools/cli/run/paths.h \
	tools/cli/run/patterns.c tools/cli/run/patterns.h \
	tools/cli/run/pool.c tools/cli/run/pool.h \
	tools/cli/run/remainder.c tools/cli/run/remainder.h \
	tools/cli/run/save.c \
	tools/cli/run/sink.c tools/cli/run/sink.h \
	tools/cli/run/source.c tools/cli/run/source.h \
	tools/cli/run/worker.c tools/cli/run/worker.h \
	tools/cli/video/child.c tools/cli/video/child.h \
	tools/cli/video/codecs.c tools/cli/video/codecs.h \
	tools/cli/video/colours.c tools/cli/video/colours.h \
	tools/cli/video/containers.c tools/cli/video/containers.h \
	tools/cli/video/decoder.c tools/cli/video/decoder.h \
	tools/cli/video/encoder.c tools/cli/video/encoder.h \
	tools/cli/video/footage.c tools/cli/video/footage.h \
	tools/cli/video/gif.c tools/cli/video/gif.h \
	tools/cli/video/mastering.c tools/cli/video/mastering.h \
	tools/cli/video/matroska.c tools/cli/video/matroska.h \
	tools/cli/video/padding.c tools/cli/video/padding.h \
	tools/cli/video/parcel.c tools/cli/video/parcel.h \
	tools/cli/video/reel.c tools/cli/video/reel.h \
	tools/cli/video/tracks.c tools/cli/video/tracks.h
pixweft_LDADD = libpixweft-io.la libpixweft.la src/libcommon.la -lm

dist_man1_MANS = tools/cli/pixweft.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = tools/cli/completion/pixweft
