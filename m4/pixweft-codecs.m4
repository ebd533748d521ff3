# PIXWEFT_OPTIONAL_CODEC(NAME, option, formats, requirement, module, check)
# Adds --without-option, and HAVE_NAME for make and C. The check sets have_option=yes if it finds
# the library, and NAME_CFLAGS. If it does not, pkg-config's module tells which version is there.
AC_DEFUN([PIXWEFT_OPTIONAL_CODEC], [
AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out $3 files (default: use it if found)])])
have_$2=no
AS_IF([test "$with_$2" != no], [$6])
AM_CONDITIONAL([HAVE_$1], [test "$have_$2" = yes])
AS_IF([test "$have_$2" = yes], [
  AC_DEFINE([HAVE_$1], [1], [Define for $3 files.])
  codecs_summary="$codecs_summary, $3"
  CODECS_CFLAGS="$CODECS_CFLAGS $$1_CFLAGS"
], [
  AS_IF([test "$with_$2" = no], [codec_reason="left out by --without-$2"],
    [codec_version=`$PKG_CONFIG --modversion $5 2>/dev/null`],
    [codec_reason="needs $4, but this system has $codec_version"],
    [codec_reason="needs $4, which was not found"])
  AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([$3 $codec_reason])])
  codecs_missing="$codecs_missing
  Missing       $3: $codec_reason"
])
])

# PIXWEFT_LATE_LIBRARY(NAME, option, modules, function)
# A check for the above, of a library that is loaded at run time. Defines NAME_SONAME.
AC_DEFUN([PIXWEFT_LATE_LIBRARY], [
PKG_CHECK_MODULES([$1], [$3], [
  AC_MSG_CHECKING([for the soname of $2])
  late_saved_LIBS=$LIBS late_soname=
  LIBS="$$1_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_CALL([], [$4])],
    [late_soname=`$OBJDUMP -p conftest$EXEEXT | sed -n 's/^ *NEEDED *\($2\.\)/\1/p'`])
  LIBS=$late_saved_LIBS
  AC_MSG_RESULT([${late_soname:-none}])
  AS_IF([test -n "$late_soname"], [
    have_$2=yes
    AC_DEFINE_UNQUOTED([$1_SONAME], ["$late_soname"], [The name that $2 is loaded by.])])
], [:])
])

# Finds the libraries behind libpixweft-io. Sets CODECS_CFLAGS and CODECS_LIBS.
AC_DEFUN([PIXWEFT_CODECS], [
PKG_CHECK_MODULES([CODECS], [libpng >= 1.6 libjpeg zlib lcms2 >= 2.8])
# stb is compiled in from its headers, so its library is not linked.
PKG_CHECK_MODULES([STB], [stb], [], [
  # Not every system has an stb.pc. Those without keep the headers at the top, or in a folder.
  stb_found=no
  stb_saved_CPPFLAGS=$CPPFLAGS
  AC_MSG_CHECKING([for stb's headers])
  for stb_flags in "$STB_CFLAGS" -I/usr/include/stb -I/usr/local/include/stb; do
    CPPFLAGS="$stb_saved_CPPFLAGS $stb_flags"
    AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <stb_image_write.h>]])], [stb_found=yes STB_CFLAGS=$stb_flags; break])
  done
  CPPFLAGS=$stb_saved_CPPFLAGS
  AC_MSG_RESULT([$stb_found])
  AS_IF([test $stb_found = no],
    [AC_MSG_ERROR([stb_image_write.h was not found; set STB_CFLAGS=-IFOLDER])])])
codecs_summary="PNG, JPEG, .npy, Netpbm, PFM, BMP, TGA, HDR"
codecs_missing=

PIXWEFT_OPTIONAL_CODEC([OPENEXR], [openexr], [OpenEXR], [OpenEXR 3.1.5 or later], [OpenEXR],
  [PKG_CHECK_MODULES([OPENEXR], [OpenEXR >= 3.1.5], [have_openexr=yes
    # Only its C library: loading the C++ ones would slow every start.
    for flag in $OPENEXR_LIBS; do
      AS_CASE([$flag], [-L*|-lOpenEXRCore*], [CODECS_LIBS="$CODECS_LIBS $flag"])
    done], [:])])
PIXWEFT_OPTIONAL_CODEC([LIBTIFF], [libtiff], [TIFF], [libtiff 4.5 or later], [libtiff-4],
  [PIXWEFT_LATE_LIBRARY([LIBTIFF], [libtiff], [libtiff-4 >= 4.5], [TIFFClientOpenExt])])
PIXWEFT_OPTIONAL_CODEC([LIBWEBP], [libwebp], [WebP], [libwebp 1.2 or later], [libwebp],
  [PKG_CHECK_MODULES([LIBWEBP], [libwebpdemux libwebpmux libwebp >= 1.2],
    [have_libwebp=yes CODECS_LIBS="$CODECS_LIBS $LIBWEBP_LIBS"], [:])])
# giflib has no pkg-config file of its own.
PIXWEFT_OPTIONAL_CODEC([GIFLIB], [giflib], [GIF], [giflib 5.2 or later], [giflib],
  [AC_CHECK_HEADER([gif_lib.h], [AC_CHECK_LIB([gif], [DGifGetImageHeader],
    [have_giflib=yes CODECS_LIBS="$CODECS_LIBS -lgif"])])])
PIXWEFT_OPTIONAL_CODEC([LIBDE265], [libde265], [HEIC], [libde265 1.0.11 or later], [libde265],
  [PIXWEFT_LATE_LIBRARY([LIBDE265], [libde265], [libde265 >= 1.0.11], [de265_init])])
PIXWEFT_OPTIONAL_CODEC([LIBDAV1D], [libdav1d], [AVIF], [dav1d 1.0 or later], [dav1d],
  [PIXWEFT_LATE_LIBRARY([LIBDAV1D], [libdav1d], [dav1d >= 1.0], [dav1d_open])])
AM_CONDITIONAL([HAVE_HEIF], [test $have_libde265 = yes || test $have_libdav1d = yes])
# Only the tests of those two use libheif, to make their files.
have_libheif=no
AS_IF([test $have_libde265$have_libdav1d = yesyes],
  [PKG_CHECK_MODULES([LIBHEIF], [libheif >= 1.15], [have_libheif=yes
    CODECS_CFLAGS="$CODECS_CFLAGS $LIBHEIF_CFLAGS"
    AC_DEFINE([HAVE_LIBHEIF], [1], [Define if the tests can make HEIC and AVIF files.])], [:])])
AM_CONDITIONAL([HAVE_LIBHEIF], [test $have_libheif = yes])
codecs_summary=$codecs_summary$codecs_missing
AC_CHECK_FUNC([dlopen], [], [CODECS_LIBS="$CODECS_LIBS -ldl"])

# Warnings in these headers are not ours to mend.
CODECS_CFLAGS=`echo " $CODECS_CFLAGS $STB_CFLAGS" | sed 's/ -I/ -isystem /g'`
])
