# SPDX-License-Identifier: GPL-3.0-or-later
# GNU Radio's package names the Python that it belongs to, which may not be the first on the PATH.
if(NOT Python_EXECUTABLE AND EXISTS "${PYTHON_EXECUTABLE}")
    set(Python_EXECUTABLE ${PYTHON_EXECUTABLE})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/MatchPybind11.cmake)
require_matching_pybind11()

# The build tree is importable with PYTHONPATH=<build>/python, through links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/gnuradio/cureduce)
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cureduce cureduce/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cureduce/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

add_library(cureduce_bindings OBJECT bindings/arguments.cc bindings/catalog.cc)
target_link_libraries(cureduce_bindings PUBLIC pybind11::module)
target_include_directories(cureduce_bindings PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(cureduce_bindings PUBLIC $<$<CONFIG:Release>:-O1>) # quicker to compile
set_target_properties(cureduce_bindings PROPERTIES CXX_VISIBILITY_PRESET hidden)
pybind11_add_module(_native NO_EXTRAS bindings/module.cc bindings/newest_items.cc
                    bindings/pick_bytes.cc)
pybind11_add_module(_arrays NO_EXTRAS bindings/arrays.cc bindings/dlpack.cc)
compile_as_one(cureduce_bindings _native _arrays)
target_link_libraries(_native PRIVATE cureduce_bindings gnuradio-cureduce)
target_link_libraries(_arrays PRIVATE cureduce_bindings cureduce-core)
target_compile_definitions(cureduce_bindings PUBLIC ${GR_PYBIND11_DEFINITIONS})

# For the prefix /usr, GNU Radio proposes a site-packages that Debian's Python does not search.
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND Python_SITEARCH MATCHES "^/usr/.*/dist-packages$"
   AND NOT DEFINED CACHE{GR_PYTHON_DIR})
    set(GR_PYTHON_DIR lib/python3/dist-packages)
endif()
cmake_path(ABSOLUTE_PATH GR_PYTHON_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE site)
file(RELATIVE_PATH library_from_package ${site}/gnuradio/cureduce ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(_native _arrays PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
                                                 INSTALL_RPATH "$ORIGIN/${library_from_package}")
install(TARGETS _native _arrays DESTINATION ${GR_PYTHON_DIR}/gnuradio/cureduce)
install(DIRECTORY cureduce DESTINATION ${GR_PYTHON_DIR}/gnuradio PATTERN __pycache__ EXCLUDE)

file(RELATIVE_PATH CUREDUCE_PYTHON_DIR_FROM_BIN ${CMAKE_INSTALL_FULL_BINDIR} ${site})
configure_file(cureduce.in launcher/cureduce @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/launcher/cureduce TYPE BIN)
