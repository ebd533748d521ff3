# Chooses the instruction sets that the CPU kernels are built for, and the flags that vectorise them.
AC_DEFUN([PIXWEFT_CPU], [
AC_REQUIRE([AC_CANONICAL_HOST])
AC_ARG_ENABLE([avx],
    [AS_HELP_STRING([--disable-avx], [leave out the AVX2 and AVX-512 kernels, to build sooner])])
have_avx=no
AS_CASE([$host_cpu,$enable_avx],
    [x86_64,no], [cpu_summary=SSE2],
    [x86_64,*], [cpu_summary="SSE2, AVX2, AVX-512" have_avx=yes
        AC_DEFINE([HAVE_X86_KERNELS], [1], [Define if AVX2 and AVX-512 kernels are built.])],
    [aarch64,*], [cpu_summary=NEON],
    [cpu_summary=baseline])
AM_CONDITIONAL([X86_KERNELS], [test "$have_avx" = yes])

# At -O2, GCC leaves most loops scalar, and Clang warns of each that a sanitizer keeps so.
# Without traps both sides of a choice can be computed, which changes no value.
AC_CHECK_DECL([__clang__],
    [VECTORIZE_CFLAGS="-Wno-pass-failed"],
    [VECTORIZE_CFLAGS="-ftree-vectorize -fvect-cost-model=dynamic -funswitch-loops -fpeel-loops"])
AC_SUBST([VECTORIZE_CFLAGS], ["$VECTORIZE_CFLAGS -fno-trapping-math"])
])

# PIXWEFT_PEER(NAME, HEADER, CPPFLAGS, LIBS): a library that the CPU benchmark can do without.
AC_DEFUN([PIXWEFT_PEER], [
AC_MSG_CHECKING([for $1, to benchmark against])
AC_LANG_PUSH([C++])
saved_cppflags=$CPPFLAGS saved_libs=$LIBS
CPPFLAGS="$CPPFLAGS $3" LIBS="$4 $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <$2>])], [have_peer=yes], [have_peer=no])
CPPFLAGS=$saved_cppflags LIBS=$saved_libs
AC_LANG_POP([C++])
AC_MSG_RESULT([$have_peer])
AS_IF([test $have_peer = yes], [
    AC_DEFINE([HAVE_]m4_toupper([$1]), [1], [Define if the CPU benchmark has $1.])
    PEER_CPPFLAGS="$PEER_CPPFLAGS $3" PEER_LIBS="$PEER_LIBS $4"])
AM_CONDITIONAL([HAVE_]m4_toupper([$1]), [test $have_peer = yes])
])

# Debian's OpenCV core comes with no pkg-config file, nor does libyuv.
AC_DEFUN([PIXWEFT_CPU_PEERS], [
PIXWEFT_PEER([OpenCV], [opencv2/core.hpp], [-isystem /usr/include/opencv4], [-lopencv_core -lstdc++])
PIXWEFT_PEER([libyuv], [libyuv/planar_functions.h], [], [-lyuv])
PIXWEFT_PEER([Highway], [hwy/contrib/sort/vqsort.h], [], [-lhwy_contrib -lhwy -lstdc++])
AC_SUBST([PEER_CPPFLAGS])
AC_SUBST([PEER_LIBS])
])
