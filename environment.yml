# SPDX-License-Identifier: GPL-3.0-or-later
# GNU Radio, a CUDA Toolkit and everything else needed to build and test, without root:
#   conda env create -f environment.yml && conda activate gr-cureduce
name: gr-cureduce
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gnuradio-core=3.10.12
  - gnuradio-grc
  - matplotlib-base
  - numpy
  # Building. GNU Radio's pybind11-abi dependency selects the pybind11 that matches it.
  - cmake
  - cxx-compiler
  - fftw
  - gmp
  - libboost-devel
  - ninja
  - pkg-config
  - pybind11
  - tbb-devel
  # The GPU backend. Leave these out for a build with the CPU backend alone.
  - cuda-version=12.*
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvcc
  - libcufft-dev
  # Tests and examples.
  - gnuradio-qtgui
  - gnuradio-soapy
  - gnuradio-zeromq
  - gtest
  - pyqtgraph
  - pytest
  - qwt=6.3.0=*_0 # later builds are for Qt 6, and abort in GNU Radio's Qt 5 sinks
  - scipy
