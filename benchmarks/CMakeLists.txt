# SPDX-License-Identifier: GPL-3.0-or-later
# The programs that scripts/bench runs. They are not installed.

find_package(Gnuradio REQUIRED COMPONENTS filter)

set(oracle ${PROJECT_SOURCE_DIR}/tests/cpp/oracle.cc ${PROJECT_SOURCE_DIR}/tests/cpp/samples.cc
           ${PROJECT_SOURCE_DIR}/tests/cpp/truth.cc)
set(common common/answers.cpp common/arrays.cpp common/harness.cpp common/job.cpp
           common/samples.cpp common/search.cpp)
add_library(bench_common STATIC ${common} ${oracle})
target_include_directories(bench_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(bench_common PUBLIC gnuradio::gnuradio-cureduce)
target_compile_options(bench_common PRIVATE -O2)

# None of these runs while a clock does, and they compile sooner unoptimised.
set(wiring flowgraph/main.cpp flowgraph/arrays.cpp flowgraph/fed.cpp flowgraph/graph.cpp
           flowgraph/live.cpp flowgraph/memory.cpp flowgraph/sharing.cpp flowgraph/sliding.cpp
           flowgraph/stock.cpp flowgraph/throughput.cpp flowgraph/verify.cpp)
set_source_files_properties(${wiring} PROPERTIES COMPILE_OPTIONS -O0)
add_executable(bench_flowgraph flowgraph/endpoints.cpp flowgraph/sliding_totals.cpp
                               flowgraph/volk.cpp ${wiring})
target_link_libraries(bench_flowgraph PRIVATE bench_common gnuradio::gnuradio-blocks
                                              gnuradio::gnuradio-fft gnuradio::gnuradio-filter
                                              Volk::volk)

if(CUREDUCE_CUDA)
  target_link_libraries(bench_flowgraph PRIVATE CUDA::cudart_static)
  target_compile_definitions(bench_flowgraph PRIVATE BENCH_HAS_CUDA)

  add_executable(bench_device device/main.cpp device/arrays.cpp device/ceilings.cpp device/gpu.cpp
                              device/kernels.cpp device/own_kernels.cu device/search.cpp
                              device/trial.cpp)
  target_link_libraries(bench_device PRIVATE bench_common CUDA::cudart_static)

  find_path(CUREDUCE_CUB_INCLUDE_DIR cub/cub.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS}
            PATH_SUFFIXES cccl)
  if(CUREDUCE_CUB_INCLUDE_DIR)
    target_sources(bench_device PRIVATE device/cub_sum.cu)
    target_compile_definitions(bench_device PRIVATE BENCH_HAS_CUB)
  endif()

  set(CUREDUCE_NPP_ROOT "" CACHE PATH "Holds NPP's include/ and lib/, if the CUDA Toolkit does not")
  find_path(CUREDUCE_NPP_INCLUDE_DIR npps_statistics_functions.h
            HINTS ${CUREDUCE_NPP_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
  # NVIDIA's Python packages have the versioned name alone.
  find_library(CUREDUCE_NPP_LIBRARY NAMES npps libnpps.so.${CUDAToolkit_VERSION_MAJOR}
               HINTS ${CUREDUCE_NPP_ROOT}/lib ${CUREDUCE_NPP_ROOT}/lib64 ${CUDAToolkit_LIBRARY_DIR})
  if(CUREDUCE_NPP_INCLUDE_DIR AND CUREDUCE_NPP_LIBRARY)
    message(STATUS "Benchmarking against ${CUREDUCE_NPP_LIBRARY}")
    target_sources(bench_device PRIVATE device/npp.cpp)
    target_include_directories(bench_device SYSTEM PRIVATE ${CUREDUCE_NPP_INCLUDE_DIR})
    target_link_libraries(bench_device PRIVATE ${CUREDUCE_NPP_LIBRARY})
    target_compile_definitions(bench_device PRIVATE BENCH_HAS_NPP)
  else()
    message(STATUS "Benchmarking without NPP; set CUREDUCE_NPP_ROOT to include it")
  endif()
endif()
