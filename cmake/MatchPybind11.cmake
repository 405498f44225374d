# SPDX-License-Identifier: GPL-3.0-or-later
# A module built with another pybind11 than GNU Radio's compiles, and then fails to import with
# "unknown base type". The two agree if they name their shared internals alike.

# conda-forge leaves the compiler out of that name, by definitions in GNU Radio's own CMake macros.
file(STRINGS ${Gnuradio_DIR}/GrPybind.cmake GR_PYBIND11_DEFINITIONS REGEX "PYBIND11_[A-Z_]+=")
string(REGEX MATCHALL "PYBIND11_[A-Z_]+=\"[^\"]*\"" GR_PYBIND11_DEFINITIONS
       "${GR_PYBIND11_DEFINITIONS}")
list(REMOVE_DUPLICATES GR_PYBIND11_DEFINITIONS)

function(require_matching_pybind11)
    set(pattern "__pybind11_internals_v[A-Za-z0-9_]+")
    execute_process(
        COMMAND ${Python_EXECUTABLE} -c
                "from gnuradio.gr import gr_python; print(gr_python.__file__, end='')"
        OUTPUT_VARIABLE module ERROR_VARIABLE why RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "${Python_EXECUTABLE} cannot import GNU Radio. Name the Python that "
                            "can with -DPython_EXECUTABLE=.\n${why}")
    endif()
    file(STRINGS ${module} theirs REGEX ${pattern} LIMIT_COUNT 1)
    string(REGEX MATCH ${pattern} theirs "${theirs}")
    set(checked "${theirs} ${pybind11_INCLUDE_DIRS}")
    if(checked STREQUAL CUREDUCE_PYBIND11_CHECKED)
        return()
    endif()

    set(probe ${CMAKE_CURRENT_BINARY_DIR}/pybind11_probe)
    list(TRANSFORM GR_PYBIND11_DEFINITIONS REPLACE "(.+)=(.+)" "#define \\1 \\2\n"
         OUTPUT_VARIABLE definitions)
    file(WRITE ${probe}.cc ${definitions} "#include <pybind11/pybind11.h>\n"
                           "const char* id() { return PYBIND11_INTERNALS_ID; }\n")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(built ${probe} ${probe}.cc COPY_FILE ${probe}.a OUTPUT_VARIABLE why
                CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${pybind11_INCLUDE_DIRS};${Python_INCLUDE_DIRS}")
    if(NOT built)
        message(FATAL_ERROR "pybind11 ${pybind11_VERSION} does not compile:\n${why}")
    endif()
    file(STRINGS ${probe}.a ours REGEX ${pattern} LIMIT_COUNT 1)
    string(REGEX MATCH ${pattern} ours "${ours}")
    if(NOT ours STREQUAL theirs)
        message(FATAL_ERROR
                "pybind11 ${pybind11_VERSION} in ${pybind11_DIR} does not match GNU Radio's: with "
                "this compiler it has ${ours}, and GNU Radio has ${theirs}. Use the pybind11 and "
                "compiler that GNU Radio was built with; -Dpybind11_DIR= selects the former.")
    endif()
    set(CUREDUCE_PYBIND11_CHECKED "${checked}" CACHE INTERNAL "")
endfunction()
