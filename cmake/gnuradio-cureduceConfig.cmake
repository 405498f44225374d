# SPDX-License-Identifier: GPL-3.0-or-later
include(CMakeFindDependencyMacro)
if(NOT TARGET gnuradio::gnuradio-runtime)
    find_dependency(Gnuradio 3.10)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/gnuradio-cureduceTargets.cmake")
