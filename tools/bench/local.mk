include tools/bench/common/local.mk
include tools/bench/cpu/local.mk
EXTRA_DIST += tools/bench/files
