# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.22)
# The version stands in the conda recipe alone, since a recipe cannot read another file.
set(version_file ${CMAKE_CURRENT_SOURCE_DIR}/packaging/conda/recipe.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_file})
file(STRINGS ${version_file} version REGEX "^  version: \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(gr-cureduce VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "GNU Radio blocks that reduce sample streams on a GPU")

option(CUREDUCE_ENABLE_CUDA "Build the CUDA backend if a CUDA Toolkit is found" ON)
option(CUREDUCE_ENABLE_BLOCKS "Build the blocks; without them only the core, which needs no GNU Radio" ON)
option(CUREDUCE_ENABLE_PYTHON "Build the Python module" ON)
option(CUREDUCE_BUILD_TESTS "Build the C++ tests" OFF)
option(CUREDUCE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(CUREDUCE_BUILD_EXAMPLES "Build the C++ examples" OFF)
set(CUREDUCE_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
if(CUREDUCE_SANITIZE)
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${CUREDUCE_SANITIZE};-fno-sanitize-recover=all>")
    add_compile_definitions(CUREDUCE_SANITIZED)
    add_link_options(-fsanitize=${CUREDUCE_SANITIZE})
endif()

include(GNUInstallDirs)
# Read by GNU Radio's package, which would otherwise ask for Boost.Test.
set(ENABLE_TESTING OFF CACHE BOOL "Unused; see CUREDUCE_BUILD_TESTS")
if(CUREDUCE_ENABLE_BLOCKS)
    find_package(Gnuradio 3.10 REQUIRED COMPONENTS blocks fft)
endif()
if(Gnuradio_VERSION VERSION_GREATER_EQUAL 3.11)
    message(FATAL_ERROR "gr-cureduce needs GNU Radio 3.10, and ${Gnuradio_DIR} is "
                        "${Gnuradio_VERSION}, whose buffers and tags differ. Name a 3.10 with "
                        "-DGnuradio_DIR, or use environment.yml.")
endif()
include(cmake/Cuda.cmake)
include(cmake/Libraries.cmake)

# Compiles each target's files as one, for those that spend most of their time reading a large
# library's headers. A build with the tests keeps them apart, for clang-tidy.
function(compile_as_one)
    if(NOT CUREDUCE_BUILD_TESTS)
        set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
endfunction()

add_subdirectory(kernels)
add_subdirectory(lib)
if(SKBUILD) # pip is building
    add_subdirectory(packaging/wheel)
endif()
if(CUREDUCE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests/cpp)
endif()
if(NOT CUREDUCE_ENABLE_BLOCKS)
    return()
endif()
if(CUREDUCE_ENABLE_PYTHON)
    add_subdirectory(python)
endif()
add_subdirectory(grc)
add_subdirectory(examples)
if(CUREDUCE_BUILD_TESTS)
    add_subdirectory(tests/engine)
endif()
if(CUREDUCE_BUILD_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
include(cmake/Packaging.cmake)
