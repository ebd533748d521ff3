bin_PROGRAMS += pixweft
pixweft_SOURCES = \
	tools/cli/chain.c tools/cli/chain.h \
	tools/cli/clashes.c tools/cli/clashes.h \
	tools/cli/command.h \
	tools/cli/files.c \
	tools/cli/frames.c \
	tools/cli/help.c tools/cli/help.h \
	tools/cli/info.c \
	tools/cli/jobs.h \
	tools/cli/list.c \
	tools/cli/main.c \
	tools/cli/options.c tools/cli/options.h \
	tools/cli/outputs.c tools/cli/outputs.h \
	tools/cli/parse.c \
	tools/cli/progress.c tools/cli/progress.h \
	tools/cli/rules.c \
	tools/cli/say.c tools/cli/say.h \
	tools/cli/team.c tools/cli/team.h \
	tools/cli/text.c tools/cli/text.h \
	tools/cli/values.c \
	tools/cli/worker.c tools/cli/worker.h
pixweft_LDADD = libpixweft-io.la libpixweft.la -lm

dist_man1_MANS = tools/cli/pixweft.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = tools/cli/completion/pixweft
