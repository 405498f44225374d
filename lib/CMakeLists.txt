# SPDX-License-Identifier: GPL-3.0-or-later
function(add_internals target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} OBJECT ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-semantic-interposition)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                               VISIBILITY_INLINES_HIDDEN ON)
endfunction()

function(add_exporting_library target internals)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    add_library(${target} SHARED)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${internals}>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_compile_features(${target} PUBLIC cxx_std_17)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--no-undefined)
    # SOVERSION rises whenever a public struct or class changes its layout.
    set_target_properties(${target} PROPERTIES SOVERSION 3 LINKER_LANGUAGE CXX
                                               LINK_DEPENDS ${exports})
endfunction()

# The core is all that needs no GNU Radio.
add_internals(cureduce_core base/*.cc backend/cpu/*.cc pipeline/*.cc bursts/*.cc catalog/*.cc
              catalog/reductions/*.cc reducer/*.cc machine/*.cc arrays/*.cc)
target_sources(cureduce_core INTERFACE $<TARGET_OBJECTS:cureduce_kernels>)
target_link_libraries(cureduce_core PUBLIC cureduce_fftw TBB::tbb Threads::Threads)
set_source_files_properties(catalog/catalog.cc PROPERTIES COMPILE_DEFINITIONS
                                                          CUREDUCE_VERSION="${PROJECT_VERSION}")
file(GLOB bursts CONFIGURE_DEPENDS bursts/*.cc) # these flags let their selects vectorise
set_source_files_properties(${bursts} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
                            "-fno-math-errno;-fno-trapping-math;-Wno-psabi")
file(GLOB catalog CONFIGURE_DEPENDS catalog/*.cc catalog/reductions/*.cc)
set_property(SOURCE ${catalog} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>) # runs once

# Most of these files take longer to read their headers than to compile. A build with the tests goes
# without, since clang-tidy cannot read GCC's precompiled headers.
if(NOT CUREDUCE_BUILD_TESTS)
    target_precompile_headers(cureduce_core PRIVATE <algorithm> <any> <complex> <deque> <functional>
                              <map> <memory> <mutex> <sstream> <variant>)
endif()

if(CUREDUCE_CUDA)
    add_internals(cureduce_cuda backend/cuda/*.cc)
    compile_as_one(cureduce_cuda)
    target_include_directories(cureduce_cuda SYSTEM PUBLIC ${BOOST_INCLUDE_DIR})
    target_compile_definitions(cureduce_cuda PUBLIC CUREDUCE_CUDA)
    target_compile_definitions(cureduce_core PUBLIC CUREDUCE_CUDA)
    set_source_files_properties(backend/cuda/absent.cc PROPERTIES HEADER_FILE_ONLY ON)
    set_source_files_properties(backend/cuda/fft.cc PROPERTIES COMPILE_DEFINITIONS
                                CUREDUCE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    # The static runtime finds the driver when it runs, so the library loads where there is none.
    target_link_libraries(cureduce_cuda PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
    target_link_libraries(cureduce_core INTERFACE cureduce_cuda)
    target_sources(cureduce_core INTERFACE $<TARGET_OBJECTS:cureduce_cuda>
                                           $<TARGET_OBJECTS:cureduce_cuda_kernels>)
else()
    target_sources(cureduce_core PRIVATE backend/cuda/absent.cc)
endif()

if(SKBUILD) # its extension holds the core
    return()
endif()
add_exporting_library(cureduce-core cureduce_core)
install(TARGETS cureduce-core)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/gnuradio TYPE INCLUDE)
if(NOT CUREDUCE_ENABLE_BLOCKS)
    return()
endif()

# The blocks' library holds the core too, so a program links one library, which exports no internals.
add_internals(cureduce_internals stream/*.cc block/*.cc)
compile_as_one(cureduce_internals)
target_sources(cureduce_internals INTERFACE $<TARGET_OBJECTS:cureduce_core>)
target_link_libraries(cureduce_internals PUBLIC cureduce_core gnuradio::gnuradio-runtime
                                                gnuradio::gnuradio-fft)
add_exporting_library(gnuradio-cureduce cureduce_internals)
add_library(gnuradio::gnuradio-cureduce ALIAS gnuradio-cureduce)
target_link_libraries(gnuradio-cureduce PUBLIC gnuradio::gnuradio-runtime)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-cureduce)
write_basic_package_version_file(gnuradio-cureduceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS gnuradio-cureduce EXPORT gnuradio-cureduceTargets)
install(EXPORT gnuradio-cureduceTargets NAMESPACE gnuradio:: DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/cmake/gnuradio-cureduceConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/gnuradio-cureduceConfigVersion.cmake
        DESTINATION ${package_dir})
