#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
set -euo pipefail

# shellcheck disable=SC2086 # CMAKE_ARGS is a list of words
cmake -B conda-build -G Ninja ${CMAKE_ARGS} \
    -DCMAKE_CUDA_ARCHITECTURES=common \
    -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib -DPython_EXECUTABLE="$PYTHON"
cmake --build conda-build --parallel "$CPU_COUNT"
cmake --install conda-build
