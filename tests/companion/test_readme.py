# SPDX-License-Identifier: GPL-3.0-or-later
"""The code in the README and in the manual runs as it is written."""

import re

import pytest
from companion_cpp import build_project
from companion_support import CHECKOUT, run, run_python

PAGES = [
    "README.md",
    *sorted(str(page.relative_to(CHECKOUT)) for page in CHECKOUT.glob("docs/**/*.md")),
]

PROJECT = """\
cmake_minimum_required(VERSION 3.18)
project(snippet CXX)
find_package(gnuradio-cureduce REQUIRED)
add_executable(snippet snippet.cpp)
target_link_libraries(snippet gnuradio::gnuradio-cureduce gnuradio::gnuradio-blocks)
"""


def code_blocks(page, language):
    text = (CHECKOUT / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def each_block(language):
    return [
        pytest.param(code, id=f"{page}-{number}")
        for page in PAGES
        for number, code in enumerate(code_blocks(page, language), 1)
    ]


def check_promised_output(code, output):
    """A comment `prints: TEXT` promises that text."""
    for promised in re.findall(r"(?:#|//) prints: (.*)", code):
        assert promised in output


def test_the_readme_has_an_example():
    assert code_blocks("README.md", "python")


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    source = CHECKOUT / page
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", source.read_text()):
        target = source.parent / file if file else source
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert anchor in anchors, file


@pytest.mark.parametrize("code", each_block("python"))
def test_python_runs(code, tmp_path):
    # It stands in for the package from pip, which is made from the same sources.
    (tmp_path / "cureduce.py").write_text("from gnuradio.cureduce import devices, reduce, stream")
    check_promised_output(code, run_python("-c", code, cwd=tmp_path))


@pytest.mark.parametrize("code", each_block("cpp"))
def test_cpp_runs(code, tmp_path):
    (tmp_path / "snippet.cpp").write_text(code)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    program = build_project(tmp_path, tmp_path / "build") / "snippet"
    check_promised_output(code, run(program, cwd=tmp_path))
