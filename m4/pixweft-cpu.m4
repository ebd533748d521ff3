# Chooses the instruction sets that the CPU kernels are built for, and the flags that vectorise them.
AC_DEFUN([PIXWEFT_CPU], [
AC_REQUIRE([AC_CANONICAL_HOST])
AS_CASE([$host_cpu],
    [x86_64], [cpu_summary="SSE2, AVX2, AVX-512"
        AC_DEFINE([HAVE_X86_KERNELS], [1], [Define if AVX2 and AVX-512 kernels are built.])],
    [aarch64], [cpu_summary=NEON],
    [cpu_summary=baseline])
AM_CONDITIONAL([X86_KERNELS], [test "$host_cpu" = x86_64])

# At -O2, GCC leaves most loops scalar, and Clang warns of each that a sanitizer keeps so.
# Without traps both sides of a choice can be computed, which changes no value.
AC_CHECK_DECL([__clang__],
    [VECTORIZE_CFLAGS="-Wno-pass-failed"],
    [VECTORIZE_CFLAGS="-ftree-vectorize -fvect-cost-model=dynamic -funswitch-loops -fpeel-loops"])
AC_SUBST([VECTORIZE_CFLAGS], ["$VECTORIZE_CFLAGS -fno-trapping-math"])
])
