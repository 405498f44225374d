# SPDX-License-Identifier: GPL-3.0-or-later
function(add_kernels target)
    add_library(${target} OBJECT ${ARGN})
    target_include_directories(${target} PRIVATE . ../include)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                               CUDA_VISIBILITY_PRESET hidden)
endfunction()

file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cc)
add_kernels(cureduce_kernels tiling.cc ${cpu_sources} ${CMAKE_CURRENT_BINARY_DIR}/families.cc)
target_link_libraries(cureduce_kernels PRIVATE cureduce_fftw TBB::tbb)
if(CUREDUCE_SANITIZE STREQUAL thread) # it cannot follow oneTBB's own tasks
    set_source_files_properties(cpu/threads.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
# On the CPU a tile has one path, so it may fuse. The next two flags let sqrt and selects vectorise,
# and change no value. SIMD values never cross a call, so their ABI is moot. GCC's own flags save a
# fifth of the time to compile, in passes that no hot loop needs.
target_compile_options(
    cureduce_kernels PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math -Wno-psabi
    "$<$<CXX_COMPILER_ID:GNU>:--param=vect-epilogues-nomask=0;-fno-split-loops;-fno-split-paths>"
    "$<$<CXX_COMPILER_ID:GNU>:-fno-predictive-commoning;-fno-loop-unroll-and-jam>"
    "$<$<CXX_COMPILER_ID:GNU>:-fno-gcse-after-reload>")

if(CUREDUCE_CUDA)
    string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}") # the host's code
    add_kernels(cureduce_cuda_kernels cuda/correlate.cu cuda/dwells.cu cuda/histogram.cu
                cuda/lags.cu cuda/pairs.cu cuda/powers.cu cuda/shape.cc cuda/strips.cu
                cuda/teams.cu cuda/unpack.cu)
    # It may not fuse, since aligned and unaligned tiles take different paths to the same bits.
    target_compile_options(cureduce_cuda_kernels PRIVATE
                           "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xfatbin=-compress-all>")
    add_compile_definitions(CUREDUCE_CUDA)
endif()

# Each file in ops/ becomes one source file for each backend.
function(instantiate target family backend driver extension)
    configure_file(instantiate.in ${family}_on_${backend}.${extension} @ONLY)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${family}_on_${backend}.${extension})
endfunction()

file(GLOB operator_files CONFIGURE_DEPENDS ops/*.h)
foreach(file IN LISTS operator_files)
    get_filename_component(family ${file} NAME_WE)
    string(APPEND family_calls " FAMILY(${family})")
    instantiate(cureduce_kernels ${family} cpu driver.h cc)
    if(CUREDUCE_CUDA)
        instantiate(cureduce_cuda_kernels ${family} cuda driver.cuh cu)
    endif()
endforeach()
configure_file(families.cc.in families.cc @ONLY)
