# SPDX-License-Identifier: GPL-3.0-or-later
"""What configuring makes of the Toolkits, cards and GNU Radios that people have."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")

# As `nvcc --list-gpu-arch` gives them.
ARCHITECTURES = {
    "11.8": "35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90",
    "12.0": "50 52 53 60 61 62 70 72 75 80 86 87 89 90",
    "12.9": "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}
REJECTION = "host_config.h:132:2: error: #error -- unsupported GNU version!"


def program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def stand_in_nvcc(folder, version, compiles=True):
    program(
        folder / "nvcc",
        f"""case "$*" in
            --version) echo "Cuda compilation tools, release {version}, V{version}.1";;
            --list-gpu-arch) printf 'compute_%s\\n' {ARCHITECTURES[version]};;
            *) {"" if compiles else f"echo '{REJECTION}' >&2; exit 1"};;
        esac""",
    )


def cmake(folder, cards, *arguments):
    """Runs with the folder's programs first on the PATH, and gives the status and what it said."""
    program(folder / "nvidia-smi", f"printf '%s\\n' {cards}" if cards else "exit 9")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("CUDA")}
    environment["PATH"] = f"{folder}:{environment['PATH']}"
    done = subprocess.run(
        ["cmake", *map(str, arguments)], cwd=folder, env=environment, capture_output=True, text=True
    )
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def configure(folder, cards, *settings):
    """Gives what it said, and the commands that would compile CUDA."""
    status, said = cmake(folder, cards, "-S", CHECKOUT, "-B", "build", *settings)
    assert status == 0, said
    commands = (folder / "build/compile_commands.json").read_text().splitlines()
    return said, [line for line in commands if '"command"' in line and ".cu.o" in line]


def choose(folder, version, cards, asked, *more):
    """What configuring says, ending with the architectures that it chose."""
    stand_in_nvcc(folder, version)
    (folder / "choose.cmake").write_text(
        f"""cmake_minimum_required(VERSION 3.22)
        include({CHECKOUT}/cmake/ChooseCuda.cmake)
        cureduce_choose_cuda(compiler architectures)
        message(NOTICE "chose <${{architectures}}>")"""
    )
    settings = [f"-DCMAKE_CUDA_ARCHITECTURES={asked}", f"-DCMAKE_CUDA_COMPILER={folder}/nvcc"]
    status, said = cmake(folder, cards, *settings, *more, "-P", "choose.cmake")
    assert status == 0, said
    return said


@pytest.mark.parametrize(
    ("version", "cards", "asked", "chosen", "words"),
    [
        ("13.0", "9.0 9.0 8.6", "", "90;86", ""),
        ("13.0", "", "", "75", ""),
        ("12.0", "6.1", "", "61", ""),
        ("12.0", "12.0", "", "90-virtual", "does not know compute capability 12.0"),
        ("12.0", "12.0", "native", "90-virtual", "gets PTX"),
        ("13.0", "10.7", "", "103-virtual", "gets PTX"),
        ("13.0", "6.1 8.9", "", "89", "cannot build for compute capability 6.1"),
        ("13.0", "9.0", "61;86-real;90a", "86-real;90a", "install CUDA 12"),
        ("13.0", "6.1", "all-major", "all-major", ""),
        ("13.0", "", "common", "75;80-real;90-real;100-real;120", ""),
        ("12.0", "", "common", "75;80-real;90-real;90-virtual", "gets PTX"),
        ("12.0", "3.5", "", "", "too old"),
    ],
)
def test_each_card_gets_what_nvcc_can_give(tmp_path, version, cards, asked, chosen, words):
    said = choose(tmp_path, version, cards, asked)
    assert said.endswith(f"chose <{chosen}>")
    assert words in said if words else said == f"chose <{chosen}>"


@pytest.mark.parametrize(
    ("version", "jetsons"),
    [
        ("12.0", "72-real;87-real"),
        ("12.9", "72-real;87-real;101-real"),
        ("13.0", "87-real;110-real"),
    ],
)
def test_common_has_the_jetsons_on_arm(tmp_path, version, jetsons):
    said = choose(tmp_path, version, "", "common", "-DCMAKE_SYSTEM_PROCESSOR=aarch64")
    assert "chose <75;80-real;" in said
    assert said.endswith(f";{jetsons}>")


@pytest.mark.parametrize(
    ("version", "cards", "compiles", "words"),
    [
        ("13.0", "6.1", True, ["compute capability 6.1", "install CUDA 12"]),
        ("12.0", "8.6", False, ["unsupported GNU version", "-DCMAKE_CUDA_HOST_COMPILER="]),
        ("11.8", "8.6", True, ["the oldest that works is 12.0"]),
    ],
)
def test_the_cpu_backend_is_built_with_the_way_to_the_gpu(
    tmp_path, version, cards, compiles, words
):
    stand_in_nvcc(tmp_path, version, compiles)
    said, cuda_commands = configure(tmp_path, cards, f"-DCMAKE_CUDA_COMPILER={tmp_path}/nvcc")
    assert all(each in said for each in ["Only the CPU backend is built", *words]), said
    assert cuda_commands == []


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on the PATH")
def test_a_real_nvcc_configures_for_a_card_from_the_future(tmp_path):
    said, cuda_commands = configure(tmp_path, "99.0")
    assert "gets PTX" in said
    assert cuda_commands
    assert all("compute_" in line and "sm_" not in line for line in cuda_commands)


def test_gnu_radio_3_11_is_refused_by_name(tmp_path):
    (tmp_path / "GnuradioConfig.cmake").write_text("")
    (tmp_path / "GnuradioConfigVersion.cmake").write_text(
        "set(PACKAGE_VERSION 3.11.0.git)\nset(PACKAGE_VERSION_COMPATIBLE TRUE)\n"
    )
    status, said = cmake(tmp_path, "", "-S", CHECKOUT, "-B", "build", f"-DGnuradio_DIR={tmp_path}")
    assert status != 0
    assert "needs GNU Radio 3.10" in said and "3.11.0.git" in said


def test_missing_libraries_are_named_in_one_error(tmp_path):
    hidden = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{each}=ONLY" for each in ("LIBRARY", "PACKAGE")]
    settings = ["-DCUREDUCE_ENABLE_BLOCKS=OFF", "-DCUREDUCE_ENABLE_CUDA=OFF", *hidden]
    root = f"-DCMAKE_FIND_ROOT_PATH={tmp_path}"
    status, said = cmake(tmp_path, "", "-S", CHECKOUT, "-B", "build", root, *settings)
    assert status != 0
    assert said.count("CMake Error") == 1
    assert "The build needs: FFTW 3.3.6 or later, oneTBB 2021.5 or later." in said
