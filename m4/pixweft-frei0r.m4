# Decides whether the plug-in for video editors is built, and where it is installed.
AC_DEFUN([PIXWEFT_FREI0R], [
AC_ARG_WITH([frei0r],
  [AS_HELP_STRING([--with-frei0r@<:@=DIR@:>@],
    [the plug-in for editors, and its folder @<:@default: built if frei0r.h is found@:>@])],
  [], [with_frei0r=check])
have_frei0r=no
AS_IF([test "$with_frei0r" != no], [AC_CHECK_HEADER([frei0r.h], [have_frei0r=yes],
  [AS_IF([test "$with_frei0r" != check], [AC_MSG_ERROR([frei0r.h was not found])])])])
AM_CONDITIONAL([HAVE_FREI0R], [test "$have_frei0r" = yes])

# Hosts look in lib whatever the system's libdir is, and have a place of their own in a home.
AS_CASE([$with_frei0r:${prefix%/}],
  [/*], [frei0rdir=$with_frei0r],
  [*:"$HOME" | *:"$HOME/.local"], [frei0rdir=$HOME/.frei0r-1/lib],
  [frei0rdir='${exec_prefix}/lib/frei0r-1'])
AC_SUBST([frei0rdir])
])
