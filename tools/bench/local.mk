include tools/bench/common/local.mk
include tools/bench/cpu/local.mk
EXTRA_DIST += tools/bench/chart.py tools/bench/files
include tools/bench/gpu/local.mk
