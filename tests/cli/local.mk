shell_tests = \
	tests/cli/geometry.sh \
	tests/cli/links.sh \
	tests/cli/replacing.sh \
	tests/cli/resuming.sh \
	tests/cli/video_files.sh
TESTS += $(shell_tests)
EXTRA_DIST += $(shell_tests) tests/cli/harness.sh

check_PROGRAMS += tests/cli-command
TESTS += tests/cli-command
tests_cli_command_SOURCES = \
	tests/cli/batches.c \
	tests/cli/clips.c \
	tests/cli/colour.c \
	tests/cli/curves.c \
	tests/cli/formats.c \
	tests/cli/layouts.c \
	tests/cli/levels.c \
	tests/cli/limits.c \
	tests/cli/motion.c \
	tests/cli/safety.c \
	tests/cli/shell.c tests/cli/shell.h \
	tests/cli/slips.c \
	tests/cli/steps.c \
	tests/cli/streams.c \
	tests/cli/terminal.c \
	tests/cli/usage.c \
	tests/cli/video.c
tests_cli_command_LDADD = $(CRITERION_LIBS)
EXTRA_tests_cli_command_DEPENDENCIES = pixweft$(EXEEXT) pixweft-layouts$(EXEEXT)
tests_cli_command_CPPFLAGS = $(AM_CPPFLAGS) \
	-DBUILD_FOLDER='"$(abs_builddir)"' -DSOURCE_FOLDER='"$(abs_srcdir)"'
