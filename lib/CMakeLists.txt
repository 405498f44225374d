# SPDX-License-Identifier: GPL-3.0-or-later
# The library's insides, which the engine's tests link too.
file(GLOB sources CONFIGURE_DEPENDS */*.cc backend/cpu/*.cc catalog/reductions/*.cc)
add_library(cureduce_internals OBJECT ${sources})
target_sources(cureduce_internals INTERFACE $<TARGET_OBJECTS:cureduce_kernels>)
target_include_directories(cureduce_internals PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cureduce_internals PUBLIC gnuradio::gnuradio-runtime gnuradio::gnuradio-fft
                                                Volk::volk Threads::Threads)
target_compile_options(cureduce_internals PRIVATE -ffp-contract=off -fno-semantic-interposition)
set_target_properties(cureduce_internals PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                    VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(catalog/catalog.cc PROPERTIES COMPILE_DEFINITIONS
                                                          CUREDUCE_VERSION="${PROJECT_VERSION}")
file(GLOB catalog CONFIGURE_DEPENDS catalog/*.cc catalog/reductions/*.cc)
set_property(SOURCE ${catalog} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>) # runs once

# Most of these files take longer to read their headers than to compile. A build with the tests goes
# without, since clang-tidy cannot read GCC's precompiled headers.
if(NOT CUREDUCE_BUILD_TESTS)
    target_precompile_headers(cureduce_internals PRIVATE <algorithm> <any> <complex> <deque>
        <functional> <map> <memory> <mutex> <sstream> <variant> <gnuradio/tags.h>)
endif()

if(CUREDUCE_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda/*.cc)
    list(FILTER cuda_sources EXCLUDE REGEX "/absent.cc$")
    target_sources(cureduce_internals PRIVATE ${cuda_sources})
    set_source_files_properties(backend/cuda/fft.cc PROPERTIES COMPILE_DEFINITIONS
                                CUREDUCE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    # The static runtime finds the driver when it runs, so the library loads where there is none.
    target_link_libraries(cureduce_internals PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
    target_sources(cureduce_internals PRIVATE backend/cuda/absent.cc)
endif()

add_library(gnuradio-cureduce SHARED)
add_library(gnuradio::gnuradio-cureduce ALIAS gnuradio-cureduce)
target_link_libraries(gnuradio-cureduce PUBLIC gnuradio::gnuradio-runtime
                      PRIVATE $<BUILD_INTERFACE:cureduce_internals>)
target_include_directories(
    gnuradio-cureduce
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(gnuradio-cureduce PUBLIC cxx_std_17)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(gnuradio-cureduce PRIVATE LINKER:--version-script=${exports})
# SOVERSION rises whenever a public struct or class changes its layout.
set_target_properties(gnuradio-cureduce PROPERTIES SOVERSION 2 LINKER_LANGUAGE CXX
                                                   LINK_DEPENDS ${exports})

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-cureduce)
write_basic_package_version_file(gnuradio-cureduceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS gnuradio-cureduce EXPORT gnuradio-cureduceTargets)
install(EXPORT gnuradio-cureduceTargets NAMESPACE gnuradio:: DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/cmake/gnuradio-cureduceConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/gnuradio-cureduceConfigVersion.cmake
        DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/gnuradio TYPE INCLUDE)
