# SPDX-License-Identifier: GPL-3.0-or-later
add_library(
    gnuradio-cureduce SHARED
    $<TARGET_OBJECTS:cureduce_kernels>
    block.cc call_limit.cc carry.cc catalog.cc checks.cc input_ports.cc npp_names.cc publisher.cc
    recipe.cc reducer.cc sample_type.cc stall.cc
    stream/batcher.cc stream/cpu_executor.cc stream/engine.cc stream/plan.cc
    stream/shared_state.cc stream/tags.cc stream/timeline.cc stream/weights.cc)
add_library(gnuradio::gnuradio-cureduce ALIAS gnuradio-cureduce)
target_include_directories(
    gnuradio-cureduce
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gnuradio-cureduce PUBLIC gnuradio::gnuradio-runtime
                      PRIVATE gnuradio::gnuradio-fft Volk::volk Threads::Threads)
target_compile_features(gnuradio-cureduce PUBLIC cxx_std_17)
target_compile_options(gnuradio-cureduce PRIVATE -ffp-contract=off -fno-semantic-interposition)
set_source_files_properties(catalog.cc PROPERTIES COMPILE_DEFINITIONS
                                                  CUREDUCE_VERSION="${PROJECT_VERSION}")
# SOVERSION rises whenever a public struct or class changes its layout.
set_target_properties(gnuradio-cureduce PROPERTIES SOVERSION 2 LINKER_LANGUAGE CXX)

if(CUREDUCE_CUDA)
    target_sources(gnuradio-cureduce PRIVATE cuda/call.cc cuda/devices.cc cuda/executor.cc
                                             cuda/fft.cc cuda/pin.cc cuda/spectrum.cc)
    set_source_files_properties(cuda/fft.cc PROPERTIES COMPILE_DEFINITIONS
                                CUREDUCE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    # The static runtime finds the driver when it runs, so the library loads where there is none.
    target_link_libraries(gnuradio-cureduce PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
    target_link_options(gnuradio-cureduce PRIVATE LINKER:--exclude-libs,libcudart_static.a)
else()
    target_sources(gnuradio-cureduce PRIVATE cuda/absent.cc)
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-cureduce)
write_basic_package_version_file(gnuradio-cureduceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS gnuradio-cureduce EXPORT gnuradio-cureduceTargets)
install(EXPORT gnuradio-cureduceTargets NAMESPACE gnuradio:: DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/cmake/gnuradio-cureduceConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/gnuradio-cureduceConfigVersion.cmake
        DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/gnuradio TYPE INCLUDE)
