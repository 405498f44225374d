# SPDX-License-Identifier: GPL-3.0-or-later
# rattler-build build --recipe packaging/conda -c conda-forge
context:
  version: "1.1.0" # CMake reads this line too

package:
  name: gnuradio-cureduce
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script: build.sh

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ compiler('cuda') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
    - pkg-config
  host:
    - cuda-cudart-dev
    - cuda-cudart-static
    - cuda-version ${{ cuda_compiler_version }}.*
    - fftw
    - fmt
    - gmp
    - gnuradio-core
    - libboost-devel
    - libcufft-dev
    - numpy
    - pybind11
    - pybind11-abi
    - python
    - spdlog
    - tbb-devel
    - volk
  run:
    - matplotlib-base
    - numpy
    - python
  ignore_run_exports:
    from_package:
      - cuda-cudart-dev # linked statically

tests:
  - python:
      imports:
        - gnuradio.cureduce
      pip_check: false
  - script:
      - cureduce info
      - cureduce stats
  - package_contents:
      files:
        - include/gnuradio/cureduce/blocks.h
        - share/gnuradio/grc/blocks/cureduce_sum.block.yml

about:
  summary: GNU Radio blocks for reductions on a CUDA GPU or the CPU
  license: GPL-3.0-or-later
  license_file: LICENSE
