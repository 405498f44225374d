# SPDX-License-Identifier: GPL-3.0-or-later
add_library(cureduce_kernels OBJECT tiling.cc cpu/correlate.cc cpu/dispatch.cc cpu/histogram.cc
                                    cpu/pairs.cc cpu/totals.cc cpu/unpack.cc)
target_include_directories(cureduce_kernels PRIVATE . ../include)
set_target_properties(cureduce_kernels PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                  CUDA_VISIBILITY_PRESET hidden)
# The CUDA compiler may not fuse on its own, since aligned and unaligned tiles take different paths
# that must give the same bits; on the CPU a tile has one path. The next two flags let sqrt and
# selects vectorise, and change no value. SIMD values never cross a call, so their ABI is moot.
target_compile_options(
    cureduce_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast;-fno-math-errno;-fno-trapping-math;-Wno-psabi>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xfatbin=-compress-all>")
# These save a fifth of the time to compile, in passes that no hot loop needs. nvcc's -O is for the
# host's code alone.
target_compile_options(
    cureduce_kernels PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=vect-epilogues-nomask=0;-fno-split-loops>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-split-paths;-fno-predictive-commoning>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-loop-unroll-and-jam;-fno-gcse-after-reload>")
string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
if(CUREDUCE_CUDA)
    target_sources(cureduce_kernels PRIVATE cuda/correlate.cu cuda/histogram.cu cuda/pairs.cu
                                            cuda/shape.cc cuda/totals.cu cuda/unpack.cu)
    target_compile_definitions(cureduce_kernels PRIVATE CUREDUCE_CUDA)
endif()

# Each file in ops/ becomes one source file for each backend.
function(instantiate family backend driver extension)
    configure_file(instantiate.in ${family}_on_${backend}.${extension} @ONLY)
    target_sources(cureduce_kernels PRIVATE
                   ${CMAKE_CURRENT_BINARY_DIR}/${family}_on_${backend}.${extension})
endfunction()

file(GLOB operator_files CONFIGURE_DEPENDS ops/*.h)
foreach(file IN LISTS operator_files)
    get_filename_component(family ${file} NAME_WE)
    string(APPEND family_calls " FAMILY(${family})")
    instantiate(${family} cpu driver.h cc)
    if(CUREDUCE_CUDA)
        instantiate(${family} cuda driver.cuh cu)
    endif()
endforeach()
configure_file(families.cc.in families.cc @ONLY)
target_sources(cureduce_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/families.cc)
