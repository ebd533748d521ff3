AC_INIT([pixweft], [2.0.0])
AC_CONFIG_SRCDIR([include/pixweft/pixweft.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
# Libtool would compile everything twice, so tools/packaging/local.mk makes the static libraries.
LT_INIT([disable-static])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [no])
AM_CONDITIONAL([OWN_ARCHIVES], [test "$enable_static" = no && test "$OBJCOPY" != no])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

PIXWEFT_CPU
PIXWEFT_CUDA
PIXWEFT_CODECS
PIXWEFT_FREI0R
PIXWEFT_CPU_PEERS

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

AC_CONFIG_FILES([
  Makefile
  tools/packaging/pixweft.pc
  tools/packaging/pixweft-io.pc
  tools/packaging/pixweft-config.cmake
  tools/packaging/pixweft-config-version.cmake
])
AC_OUTPUT

cat <<SUMMARY

pixweft $PACKAGE_VERSION
  CPU kernels   $cpu_summary
  CUDA          $cuda_summary
  Formats       $codecs_summary
  Editors       frei0r: $have_frei0r
  Tests         Criterion: $have_criterion
  Prefix        $prefix
SUMMARY
