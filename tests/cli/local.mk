shell_tests = \
	tests/cli/animations.sh \
	tests/cli/batches.sh \
	tests/cli/clips.sh \
	tests/cli/colour.sh \
	tests/cli/curves.sh \
	tests/cli/formats.sh \
	tests/cli/geometry.sh \
	tests/cli/layouts.sh \
	tests/cli/levels.sh \
	tests/cli/limits.sh \
	tests/cli/links.sh \
	tests/cli/looks.sh \
	tests/cli/motion.sh \
	tests/cli/replacing.sh \
	tests/cli/resuming.sh \
	tests/cli/safety.sh \
	tests/cli/slips.sh \
	tests/cli/steps.sh \
	tests/cli/streams.sh \
	tests/cli/terminal.sh \
	tests/cli/usage.sh \
	tests/cli/video.sh \
	tests/cli/video_codecs.sh \
	tests/cli/video_files.sh
TESTS += $(shell_tests)
EXTRA_DIST += $(shell_tests) tests/cli/harness.sh
