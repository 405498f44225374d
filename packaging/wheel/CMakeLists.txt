# SPDX-License-Identifier: GPL-3.0-or-later
# The package that pip installs. Its one extension holds the core, so it needs no library of ours.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

set(source ${PROJECT_SOURCE_DIR}/python)
set(bindings arguments.cc arrays.cc catalog.cc dlpack.cc)
list(TRANSFORM bindings PREPEND ${source}/bindings/)
pybind11_add_module(_arrays NO_EXTRAS ${bindings})
target_link_libraries(_arrays PRIVATE cureduce_core)
target_compile_options(_arrays PRIVATE $<$<CONFIG:Release>:-O1>) # quicker to compile
# Only Python's entry is exported, so that gnuradio.cureduce can live in the same process.
target_link_options(_arrays PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(_arrays PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS _arrays DESTINATION cureduce)
install(FILES __init__.py ${source}/cureduce/_arrays.pyi ${source}/cureduce/py.typed
        DESTINATION cureduce)
install(DIRECTORY ${source}/cureduce/arrays DESTINATION cureduce PATTERN __pycache__ EXCLUDE)
