# SPDX-License-Identifier: GPL-3.0-or-later
"""What the module needs at run time, and what it does without."""

import os
import subprocess
import sys
import textwrap

import pmt

from .harness import PATIENCE, gpu_only


def run_python(source, **environment):
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(source)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_loads_no_nvidia_library():
    maps = run_python("from gnuradio import cureduce; print(open('/proc/self/maps').read())")
    assert "libgnuradio-cureduce" in maps
    for library in ("libnpp", "libcufft", "libcudart", "libcuda.so"):
        assert library not in maps


@gpu_only
def test_only_spectrum_needs_cufft(backend, tmp_path):
    for version in range(10, 16):  # some other library stands in its place
        (tmp_path / f"libcufft.so.{version}").symlink_to(pmt.pmt_python.__file__)
    printed = run_python(
        """
        from gnuradio import cureduce
        print("sum on", cureduce.sum(8).backend())
        print("spectrum on", cureduce.spectrum(64, 2).backend())
        print("common sizes on", {cureduce.spectrum(256 << n, 2).backend() for n in range(5)})
        try:
            cureduce.spectrum(64, 2, backend="cuda")
        except RuntimeError as error:
            print("refused:", error)
        """,
        LD_LIBRARY_PATH=f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}",
    )
    assert "sum on cuda" in printed
    assert "spectrum on cpu" in printed
    assert "common sizes on {'cuda'}" in printed
    assert "refused: libcufft" in printed
