# Chooses the instruction sets that the CPU kernels are built for.
AC_DEFUN([PIXWEFT_CPU], [
cpu_summary=baseline
])
