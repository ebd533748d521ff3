# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.17)
project(pixweft_examples C)

find_package(pixweft 1.0 REQUIRED)

add_executable(filter filter.c)
target_link_libraries(filter pixweft::io)

add_executable(gbr_planes gbr_planes.c)
target_link_libraries(gbr_planes pixweft::pixweft)

add_executable(graph_edges graph_edges.c)
target_link_libraries(graph_edges pixweft::pixweft)

find_package(PkgConfig)
pkg_check_modules(cairo IMPORTED_TARGET cairo)
if(cairo_FOUND)
  add_executable(cairo_crop cairo_crop.c)
  target_link_libraries(cairo_crop pixweft::pixweft PkgConfig::cairo)
endif()

pkg_check_modules(ffmpeg IMPORTED_TARGET libavformat>=59 libavcodec libavutil)
if(ffmpeg_FOUND)
  add_executable(ffmpeg_tensor ffmpeg_tensor.c)
  target_link_libraries(ffmpeg_tensor pixweft::pixweft PkgConfig::ffmpeg)
endif()

find_package(CUDAToolkit 12)
if(CUDAToolkit_FOUND)
  add_executable(cuda_graph cuda_graph.c)
  target_link_libraries(cuda_graph pixweft::pixweft CUDA::cudart)
endif()
