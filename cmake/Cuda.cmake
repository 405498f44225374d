# SPDX-License-Identifier: GPL-3.0-or-later
# Enables CUDA if a toolkit is found, and sets CUREDUCE_CUDA.

set(CUREDUCE_CUDA OFF)
if(NOT CUREDUCE_ENABLE_CUDA)
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(CUREDUCE_NVCC nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda
                 PATH_SUFFIXES bin)
    if(NOT CUREDUCE_NVCC)
        message(NOTICE "No CUDA Toolkit was found, so only the CPU backend is built. For the GPU, "
                       "install one from https://developer.nvidia.com/cuda-downloads or use "
                       "environment.yml, then build again.")
        return()
    endif()
    set(CMAKE_CUDA_COMPILER ${CUREDUCE_NVCC})
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE cards ERROR_QUIET RESULT_VARIABLE failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    if(failed OR NOT cards)
        # The oldest that CUDA 13 supports. Its PTX serves every later card.
        set(cards 75)
    endif()
    string(REPLACE "." "" cards "${cards}")
    list(REMOVE_DUPLICATES cards)
    set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "GPU architectures")
endif()

enable_language(CUDA)
find_package(CUDAToolkit 11.5 REQUIRED) # the first with 128-bit integers in device code
set(CMAKE_CUDA_STANDARD 17)
set(CUREDUCE_CUDA ON)
message(STATUS "CUDA ${CUDAToolkit_VERSION}, architectures ${CMAKE_CUDA_ARCHITECTURES}")
