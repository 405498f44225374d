# SPDX-License-Identifier: GPL-3.0-or-later
"""The committed block definitions and the manual's tables follow the catalog."""

import json
import re
import shutil

import pytest
import yaml
from companion_support import CHECKOUT, run_python
from gnuradio import cureduce

GENERATOR = ("-m", "grc.generator")


def test_committed_files_are_current():
    """On failure, run scripts/generate."""
    assert "stale" not in run_python(*GENERATOR, "--check", cwd=CHECKOUT)


def test_stale_files_are_found_and_mended(tmp_path):
    for folder in ("grc", "docs"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    (tmp_path / "grc/cureduce_sum.block.yml").unlink()
    page = tmp_path / "docs/npp.md"
    page.write_text(page.read_text().replace("| `nppsSum_32f` |", "| `wrong` |"))

    with pytest.raises(AssertionError, match=r"stale: grc/cureduce_sum.*\nstale: docs/npp.md"):
        run_python(*GENERATOR, "--check", "--root", tmp_path, cwd=CHECKOUT)
    run_python(*GENERATOR, "--root", tmp_path, cwd=CHECKOUT)
    for file in ("grc/cureduce_sum.block.yml", "docs/npp.md"):
        assert (tmp_path / file).read_text() == (CHECKOUT / file).read_text()


def test_there_is_one_definition_for_each_block():
    expected = {f"cureduce_{row['block']}.block.yml" for row in cureduce.variants()}
    assert {path.name for path in (CHECKOUT / "grc").glob("*.yml")} == expected


def test_each_call_in_the_npp_table_makes_its_variant():
    page = (CHECKOUT / "docs/npp.md").read_text()
    calls = dict(re.findall(r"^\| `(npps\w+)` \| `(\w+\(.*\))`", page, re.MULTILINE))
    catalog = {row["name"]: row for row in cureduce.npp_functions()}
    assert len(calls) == 197
    assert calls.keys() == catalog.keys()
    for function, call in calls.items():
        block = eval(call, {**vars(cureduce), "n": 8, "s": 1, "inf": float("inf")})
        options = catalog[function]["options"]
        assert type(block) is getattr(cureduce, catalog[function]["block"])
        assert block.ports()[0]["type"] == options.get("out", options["dtype"]), function


def test_what_release_1_0_0_stored_is_still_understood():
    """The file has each parameter's default, and then its choices."""
    for block, stored in json.loads(
        (CHECKOUT / "tests/data/companion_1.0.0.json").read_text()
    ).items():
        definition = yaml.safe_load((CHECKOUT / f"grc/{block}.block.yml").read_text())
        now = {parameter["id"]: parameter for parameter in definition["parameters"]}
        for name, (default, *choices) in stored.items():
            assert now[name]["default"] == default, (block, name)
            assert set(choices) <= set(now[name].get("options", [])), (block, name)
