# Finds the libraries behind libpixweft-io.
AC_DEFUN([PIXWEFT_CODECS], [
codecs_summary=none
])
