# SPDX-License-Identifier: GPL-3.0-or-later
# Finds an nvcc that works on this machine, and the architectures to ask it for. It asks nvcc
# first, since enable_language(CUDA) ends the configuration on any failure.

set(CUREDUCE_OLDEST_CUDA 12.0) # scripts/build-oldest-cuda builds with it

# Compute capabilities such as 86, from the user or else from the cards that are here. `known` are
# those that nvcc has.
function(cureduce_wanted_architectures result known)
    set(wanted "${CMAKE_CUDA_ARCHITECTURES}")
    if(wanted STREQUAL "")
        set(wanted "$ENV{CUDAARCHS}")
    endif()
    if(wanted STREQUAL "common")
        # Machine code also runs on the later cards of its major version, but not on Jetsons. The
        # PTX of 7.5 serves whatever card is left.
        set(wanted 75 80-real 90-real 100-real 120)
        if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
            foreach(jetson 72 87 101 110) # Xavier, Orin, and Thor as CUDA 12 and 13 number it
                if(jetson IN_LIST known)
                    list(APPEND wanted ${jetson}-real)
                endif()
            endforeach()
        endif()
    elseif(wanted STREQUAL "" OR wanted STREQUAL "native")
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                        OUTPUT_VARIABLE cards ERROR_QUIET RESULT_VARIABLE failed)
        string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
        string(REPLACE "." "" wanted "${cards}")
        if(failed OR NOT cards)
            set(wanted 75) # the oldest that CUDA 13 supports; its PTX serves every later card
        endif()
    endif()
    set(${result} "${wanted}" PARENT_SCOPE)
endfunction()

# Those of `wanted` that this nvcc can serve. One that it does not know gets the PTX of the newest
# before it, which the driver compiles.
function(cureduce_usable_architectures result known version wanted)
    set(usable "")
    foreach(architecture IN LISTS wanted)
        string(REGEX MATCH "^[0-9]+" number ${architecture})
        set(nearest "")
        foreach(candidate IN LISTS known)
            if(candidate LESS_EQUAL number)
                set(nearest ${candidate})
            endif()
        endforeach()
        string(REGEX REPLACE "([0-9])$" ".\\1" dotted "${number}")
        if(NOT number OR nearest EQUAL number) # "all" has no number
            list(APPEND usable ${architecture})
        elseif(nearest)
            list(APPEND usable ${nearest}-virtual)
            message(NOTICE "CUDA ${version} does not know compute capability ${dotted}, so that "
                           "card gets PTX, which takes about a minute to compile at first use. A "
                           "newer CUDA Toolkit saves that.")
        elseif(number GREATER_EQUAL 50)
            message(NOTICE "CUDA ${version} cannot build for compute capability ${dotted}. To use "
                           "that card, install CUDA 12 (environment.yml has it) and name its nvcc "
                           "with -DCMAKE_CUDA_COMPILER in a new build folder.")
        else()
            message(NOTICE "A card of compute capability ${dotted} is too old; the least is 5.0.")
        endif()
    endforeach()
    list(REMOVE_DUPLICATES usable)
    set(${result} "${usable}" PARENT_SCOPE)
endfunction()

# Empty, or nvcc's complaint about the host compiler or its standard library.
function(cureduce_host_compiler_error result nvcc)
    set(host "$ENV{CUDAHOSTCXX}") # CMake lets this override its own variable
    if(NOT host)
        set(host "${CMAKE_CUDA_HOST_COMPILER}")
    endif()
    separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
    if(host)
        list(APPEND flags -ccbin=${host})
    endif()
    set(probe ${CMAKE_BINARY_DIR}/CMakeFiles/host_compiler_probe.cu)
    file(WRITE ${probe} "#include <cmath>\n#include <functional>\n#include <vector>\n")
    execute_process(COMMAND ${nvcc} ${flags} -std=c++17 -c ${probe} -o ${probe}.o
                    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    set(complaint "")
    if(failed)
        string(REGEX MATCH "(error|fatal)[ :][^\n]*" complaint "${log}\nerror: ${failed}")
    endif()
    set(${result} "${complaint}" PARENT_SCOPE)
endfunction()

# Sets both results, or says why there will be no GPU backend and leaves them empty.
function(cureduce_choose_cuda nvcc_result architectures_result)
    set(${nvcc_result} "" PARENT_SCOPE)
    set(${architectures_result} "" PARENT_SCOPE)
    set(cpu_only "Only the CPU backend is built.")
    set(cure "For the GPU, install a CUDA Toolkit from https://developer.nvidia.com/cuda-downloads "
             "or use environment.yml, then build again.")

    if(CMAKE_CUDA_COMPILER)
        set(nvcc ${CMAKE_CUDA_COMPILER})
    elseif(DEFINED ENV{CUDACXX})
        separate_arguments(nvcc UNIX_COMMAND "$ENV{CUDACXX}")
    else()
        find_program(nvcc nvcc NO_CACHE PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda
                     PATH_SUFFIXES bin)
    endif()
    if(NOT nvcc)
        message(NOTICE "${cpu_only} No CUDA Toolkit was found. " ${cure})
        return()
    endif()

    execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
    if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)")
        message(FATAL_ERROR "${nvcc} does not run, or is not NVIDIA's nvcc. Name one with "
                            "-DCMAKE_CUDA_COMPILER, or give -DCUREDUCE_ENABLE_CUDA=OFF.")
    endif()
    set(version ${CMAKE_MATCH_1})
    if(version VERSION_LESS CUREDUCE_OLDEST_CUDA)
        message(NOTICE "${cpu_only} ${nvcc} is CUDA ${version}, and the oldest that works is "
                       "${CUREDUCE_OLDEST_CUDA}. " ${cure})
        return()
    endif()

    cureduce_host_compiler_error(complaint "${nvcc}")
    if(complaint)
        message(NOTICE "${cpu_only} CUDA ${version} rejects the host compiler: ${complaint}\n"
                       "For the GPU, install a GCC that it supports and name it, as in "
                       "-DCMAKE_CUDA_HOST_COMPILER=g++-12; or use a newer CUDA Toolkit, or "
                       "environment.yml.")
        return()
    endif()

    execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(SORT known COMPARE NATURAL)
    cureduce_wanted_architectures(wanted "${known}")
    cureduce_usable_architectures(architectures "${known}" ${version} "${wanted}")
    if(NOT architectures)
        message(NOTICE "${cpu_only} This CUDA Toolkit serves none of the cards.")
        return()
    endif()
    set(${nvcc_result} "${nvcc}" PARENT_SCOPE)
    set(${architectures_result} "${architectures}" PARENT_SCOPE)
endfunction()
