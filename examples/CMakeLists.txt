# SPDX-License-Identifier: GPL-3.0-or-later
# Builds as part of the module, or on its own against an installed one: cmake -S examples -B DIR
cmake_minimum_required(VERSION 3.22)

if(TARGET gnuradio::gnuradio-cureduce)
    include(GNUInstallDirs)
    install(DIRECTORY ./
        DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/examples/cureduce
        USE_SOURCE_PERMISSIONS
        FILES_MATCHING
        PATTERN "*.grc" PATTERN "*.cpp" PATTERN "CMakeLists.txt"
        REGEX "/(tone_in_noise|packet_detector|preamble_search|hydrogen_line|antenna_delays|many_machines|make_recording)\\.py$"
        PATTERN "__pycache__" EXCLUDE)
    if(NOT CUREDUCE_BUILD_EXAMPLES)
        return()
    endif()
else()
    project(cureduce_examples C CXX)
    find_package(gnuradio-cureduce REQUIRED)
    find_package(CUDAToolkit QUIET)
    set(CUREDUCE_CUDA ${CUDAToolkit_FOUND})
endif()

if(NOT TARGET gnuradio::gnuradio-blocks)
    find_package(Gnuradio 3.10 REQUIRED COMPONENTS blocks)
endif()

add_executable(example_flowgraph flowgraph.cpp)
target_link_libraries(example_flowgraph PRIVATE gnuradio::gnuradio-cureduce gnuradio::gnuradio-blocks)

if(CUREDUCE_CUDA)
    add_executable(example_device_pointers device_pointers.cpp)
    target_link_libraries(example_device_pointers
        PRIVATE gnuradio::gnuradio-cureduce CUDA::cudart_static)
endif()
