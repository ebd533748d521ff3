# Finds the CUDA Toolkit, the architectures to build for, nvJPEG, and NPP for the benchmark.
AC_DEFUN([PIXWEFT_CUDA], [
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [the CUDA Toolkit @<:@default: found by nvcc@:>@])],
  [], [with_cuda=check])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST],
    [GPUs to build for, such as "86 90" @<:@default: the common ones@:>@])])
AC_ARG_WITH([nvjpeg],
  [AS_HELP_STRING([--with-nvjpeg=DIR], [nvJPEG, for --codec cuda @<:@default: in the Toolkit@:>@])])
AC_ARG_WITH([npp],
  [AS_HELP_STRING([--with-npp=DIR], [NPP, for the benchmark @<:@default: in the Toolkit@:>@])])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [more flags for the CUDA compiler])

AS_CASE([$with_cuda],
  [no], [NVCC=],
  [yes|check], [AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:/usr/local/cuda/bin])],
  [AC_PATH_PROG([NVCC], [nvcc], [], [$with_cuda/bin])])

have_cuda=no have_nvjpeg=no have_npp=no
AS_IF([test "$with_cuda" = no], [cuda_summary="no (--without-cuda)"],
  [test -z "$NVCC"], [cuda_summary="no (nvcc was not found)"],
  [cuda_version=$("$NVCC" --version | sed -n 's/.*release \(@<:@0-9.@:>@*\).*/\1/p')
   AS_VERSION_COMPARE([$cuda_version], [12.2],
     [cuda_summary="no (Toolkit $cuda_version is too old: 12.2 or later is needed)"],
     [have_cuda=yes], [have_cuda=yes])])
AS_IF([test "$have_cuda" = no && test "$with_cuda" != no && test "$with_cuda" != check],
  [AC_MSG_ERROR([CUDA was asked for: $cuda_summary])])
AS_IF([test "$have_cuda" = no], [cuda_summary="$cuda_summary; building for the CPU alone"])

AS_IF([test "$have_cuda" = yes], [
  # Toolkits from NVIDIA, conda and distributions are each laid out their own way.
  cuda_paths=$("$NVCC" --dryrun -c none.cu 2>&1 | grep -E ' (INCLUDES|LIBRARIES)=' | tr '"' ' ')
  for flag in $cuda_paths; do
    AS_CASE([$flag],
      [*/stubs], [],
      [-I*], [CUDA_CPPFLAGS="$CUDA_CPPFLAGS -isystem ${flag@%:@-I}" cuda_root=${flag@%:@-I}/..],
      [-L*], [CUDA_LIBS="$CUDA_LIBS $flag"])
  done
  # The static runtime loads the driver when first used, so the library starts without one.
  CUDA_LIBS="$CUDA_LIBS -lcudart_static -ldl -lrt -lstdc++"

  # A card that is newer than the Toolkit gets the newest architecture before it.
  cuda_known=$("$NVCC" --list-gpu-arch | tr -dc '0-9\n' | sort -n)
  cuda_architectures=$(for wanted in $(echo "${with_cuda_arch:-75 80 86 90 100 120}" | tr , ' '); do
      echo "$cuda_known" | awk -v wanted="$wanted" '$[]1 >= 75 && $[]1 <= wanted + 0' | tail -n 1
    done | sort -nu | xargs)
  AS_IF([test -z "$cuda_architectures"],
    [AC_MSG_ERROR([--with-cuda-arch names no GPU of compute capability 7.5 or later])])
  # With the PTX of the newest, for cards to come, and of the oldest, for those in between.
  for architecture in $cuda_architectures; do
    CUDA_GENCODE="$CUDA_GENCODE -gencode=arch=compute_$architecture,code=sm_$architecture"
    AS_CASE([$architecture], ["${cuda_architectures%% *}" | "${cuda_architectures@%:@@%:@* }"],
      [CUDA_GENCODE="$CUDA_GENCODE -gencode=arch=compute_$architecture,code=compute_$architecture"])
  done

  # It is loaded at run time, so its header is all that the build needs.
  AS_CASE([$with_nvjpeg], ['' | yes], [nvjpeg_root=${cuda_root:-/usr}], [nvjpeg_root=$with_nvjpeg])
  AS_IF([test "$with_nvjpeg" != no && test -f "$nvjpeg_root/include/nvjpeg.h"],
    [have_nvjpeg=yes NVJPEG_CPPFLAGS="$CUDA_CPPFLAGS -idirafter $nvjpeg_root/include"])

  npp_root=${with_npp:-${cuda_root:-/usr}}
  AS_IF([test -f "$npp_root/include/nppi.h"], [
    have_npp=yes
    AC_DEFINE([HAVE_NPP], [1], [The benchmark can time NPP.])
    NPP_CPPFLAGS="-isystem $npp_root/include"
    NPP_LIBS="-L$npp_root/lib64 -L$npp_root/lib -R$npp_root/lib64 -R$npp_root/lib"
    NPP_LIBS="$NPP_LIBS -lnppial -lnppicc -lnppidei -lnppig -lnppc"])

  AC_DEFINE([HAVE_CUDA], [1], [The CUDA back end is built.])
  cuda_summary="$cuda_version for $cuda_architectures; nvJPEG: $have_nvjpeg"
  cuda_summary="$cuda_summary; NPP for the benchmark: $have_npp"
])
AS_IF([test "${with_nvjpeg:-no}" != no && test "$have_nvjpeg" = no],
  [AC_MSG_ERROR([nvJPEG was asked for, but CUDA or nvjpeg.h was not found])])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_LIBS])
AC_SUBST([CUDA_GENCODE])
AC_SUBST([NVJPEG_CPPFLAGS])
AC_SUBST([NPP_CPPFLAGS])
AC_SUBST([NPP_LIBS])
AM_CONDITIONAL([HAVE_CUDA], [test "$have_cuda" = yes])
AM_CONDITIONAL([HAVE_NVJPEG], [test "$have_nvjpeg" = yes])
])
