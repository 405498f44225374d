# SPDX-License-Identifier: GPL-3.0-or-later
"""Building C++ programs against the library in $CUREDUCE_BUILD_DIR, which is not installed."""

import os
import shutil
from pathlib import Path

import pytest
from companion_support import CHECKOUT, run

BUILD_DIR = Path(os.environ.get("CUREDUCE_BUILD_DIR", CHECKOUT / "build")).resolve()

# Stands in for the installed package, so that a project's own find_package() works.
PACKAGE = """\
find_package(Gnuradio 3.10 REQUIRED COMPONENTS blocks)
add_library(gnuradio::gnuradio-cureduce SHARED IMPORTED)
set_target_properties(gnuradio::gnuradio-cureduce PROPERTIES
    IMPORTED_LOCATION "{library}"
    INTERFACE_INCLUDE_DIRECTORIES "{include}"
    INTERFACE_LINK_LIBRARIES gnuradio::gnuradio-runtime)
"""


def build_project(source, folder):
    """Builds a CMake project in a folder. CMake itself follows $CXX."""
    if not shutil.which("cmake"):
        pytest.skip("cmake is not installed")
    library = BUILD_DIR / "lib" / "libgnuradio-cureduce.so"
    assert library.exists(), f"no {library}: set CUREDUCE_BUILD_DIR"
    folder.mkdir(exist_ok=True)
    package = PACKAGE.format(library=library, include=CHECKOUT / "include")
    (folder / "gnuradio-cureduceConfig.cmake").write_text(package)
    prefix = os.environ.get("CONDA_PREFIX", "")
    settings = [f"-Dgnuradio-cureduce_DIR={folder}", f"-DCMAKE_PREFIX_PATH={prefix}"]
    run("cmake", "-S", source, "-B", folder, *settings)
    run("cmake", "--build", folder)
    return folder
