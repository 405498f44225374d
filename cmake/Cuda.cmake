# SPDX-License-Identifier: GPL-3.0-or-later
# Enables CUDA if a Toolkit that works here is found, and sets CUREDUCE_CUDA.

set(CUREDUCE_CUDA OFF)
if(NOT CUREDUCE_ENABLE_CUDA)
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/ChooseCuda.cmake)
cureduce_choose_cuda(chosen_nvcc chosen_architectures)
if(NOT chosen_nvcc)
    return()
endif()
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${chosen_nvcc})
endif()
set(CMAKE_CUDA_ARCHITECTURES ${chosen_architectures})

enable_language(CUDA)
find_package(CUDAToolkit ${CUREDUCE_OLDEST_CUDA} REQUIRED)
set(CMAKE_CUDA_STANDARD 17)
set(CUREDUCE_CUDA ON)
message(STATUS "CUDA ${CUDAToolkit_VERSION}, architectures ${CMAKE_CUDA_ARCHITECTURES}")
