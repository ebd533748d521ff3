# Finds the libraries behind libpixweft-io. Sets CODECS_CFLAGS and CODECS_LIBS.
AC_DEFUN([PIXWEFT_CODECS], [
PKG_CHECK_MODULES([CODECS], [libpng >= 1.6 libjpeg libexif zlib])
# stb is compiled in from its headers, so its library is not linked.
PKG_CHECK_MODULES([STB], [stb])
codecs_summary="PNG, JPEG, .npy, Netpbm, PFM, BMP, TGA, HDR"

# Warnings in these headers are not ours to mend.
CODECS_CFLAGS=`echo " $CODECS_CFLAGS $STB_CFLAGS" | sed 's/ -I/ -isystem /g'`
])
