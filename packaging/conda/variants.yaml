# SPDX-License-Identifier: GPL-3.0-or-later
# What conda-forge's global pinning supplies to a feedstock, for building the recipe on its own.
c_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
cuda_compiler: [cuda-nvcc]
cuda_compiler_version: ["12.9"]
cxx_compiler_version: ["14"]
gnuradio_core: ["3.10.12"]
python: ["3.10"]
