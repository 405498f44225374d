# SPDX-License-Identifier: GPL-3.0-or-later
# Finds the libraries that the core needs, and names all that are missing in one error.

find_package(Threads REQUIRED)
find_package(TBB 2021.5 QUIET CONFIG)
find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_LIBRARY fftw3f)
find_library(FFTW_THREADS_LIBRARY fftw3f_threads)

set(missing "")
if(NOT FFTW_INCLUDE_DIR OR NOT FFTW_LIBRARY OR NOT FFTW_THREADS_LIBRARY)
    list(APPEND missing "FFTW 3.3.6 or later")
endif()
if(NOT TBB_FOUND)
    list(APPEND missing "oneTBB 2021.5 or later")
endif()
if(CUREDUCE_CUDA)
    find_path(BOOST_INCLUDE_DIR boost/icl/interval_set.hpp)
    if(NOT BOOST_INCLUDE_DIR)
        list(APPEND missing "Boost's headers")
    endif()
endif()
if(missing)
    list(JOIN missing ", " missing)
    message(FATAL_ERROR "The build needs: ${missing}. One of these installs all that it needs:\n"
                        "  apt-get install g++ python3-dev libfftw3-dev libtbb-dev libboost-dev\n"
                        "  dnf install gcc-c++ python3-devel fftw-devel tbb-devel boost-devel\n"
                        "  conda install -c conda-forge cxx-compiler fftw tbb-devel libboost-headers")
endif()

add_library(cureduce_fftw INTERFACE IMPORTED)
target_include_directories(cureduce_fftw INTERFACE ${FFTW_INCLUDE_DIR})
target_link_libraries(cureduce_fftw INTERFACE ${FFTW_THREADS_LIBRARY} ${FFTW_LIBRARY})
