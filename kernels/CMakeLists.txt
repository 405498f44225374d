# SPDX-License-Identifier: GPL-3.0-or-later
add_library(cureduce_kernels OBJECT tiling.cc cpu/dispatch.cc cpu/unpack.cc)
target_include_directories(cureduce_kernels PRIVATE . ../include)
set_target_properties(cureduce_kernels PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                  CUDA_VISIBILITY_PRESET hidden)
# No fusing, so that every path gives the same bits. The other two let sqrt and selects vectorise,
# and change no value.
target_compile_options(
    cureduce_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xfatbin=-compress-all>")
if(CUREDUCE_CUDA)
    target_sources(cureduce_kernels PRIVATE cuda/shape.cc cuda/unpack.cu)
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
