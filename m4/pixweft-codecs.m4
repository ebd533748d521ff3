# Finds the libraries behind libpixweft-io. Sets CODECS_CFLAGS and CODECS_LIBS.
AC_DEFUN([PIXWEFT_CODECS], [
PKG_CHECK_MODULES([CODECS], [libpng >= 1.6 libjpeg zlib])
# stb is compiled in from its headers, so its library is not linked.
PKG_CHECK_MODULES([STB], [stb], [], [
  # Not every system has an stb.pc. Those without keep the headers at the top, or in a folder.
  stb_found=no
  stb_saved_CPPFLAGS=$CPPFLAGS
  AC_MSG_CHECKING([for stb's headers])
  for stb_flags in "$STB_CFLAGS" -I/usr/include/stb -I/usr/local/include/stb; do
    CPPFLAGS="$stb_saved_CPPFLAGS $stb_flags"
    AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <stb_image.h>
#include <stb_image_write.h>]])], [stb_found=yes STB_CFLAGS=$stb_flags; break])
  done
  CPPFLAGS=$stb_saved_CPPFLAGS
  AC_MSG_RESULT([$stb_found])
  AS_IF([test $stb_found = no],
    [AC_MSG_ERROR([stb_image.h and stb_image_write.h were not found; set STB_CFLAGS=-IFOLDER])])])
codecs_summary="PNG, JPEG, .npy, Netpbm, PFM, BMP, TGA, HDR"

AC_ARG_WITH([openexr],
  [AS_HELP_STRING([--without-openexr], [leave out OpenEXR files (default: use it if found)])])
have_openexr=no
AS_IF([test "$with_openexr" != no],
  [PKG_CHECK_MODULES([OPENEXR], [OpenEXR >= 3.1.5], [have_openexr=yes],
    [AS_IF([test "$with_openexr" = yes], [AC_MSG_ERROR([OpenEXR 3.1.5 or later was not found])])])])
AM_CONDITIONAL([HAVE_OPENEXR], [test "$have_openexr" = yes])
AS_IF([test "$have_openexr" = yes], [
  AC_DEFINE([HAVE_OPENEXR], [1], [Define to read and write OpenEXR.])
  codecs_summary="$codecs_summary, OpenEXR"
  CODECS_CFLAGS="$CODECS_CFLAGS $OPENEXR_CFLAGS"
  # Only its C library: loading the C++ ones would slow every start.
  for flag in $OPENEXR_LIBS; do
    AS_CASE([$flag], [-L*|-lOpenEXRCore*], [CODECS_LIBS="$CODECS_LIBS $flag"])
  done
], [codecs_summary="$codecs_summary; no OpenEXR"])

# Warnings in these headers are not ours to mend.
CODECS_CFLAGS=`echo " $CODECS_CFLAGS $STB_CFLAGS" | sed 's/ -I/ -isystem /g'`
])
