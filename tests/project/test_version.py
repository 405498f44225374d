# SPDX-License-Identifier: GPL-3.0-or-later
"""The library, the package and the changelog tell one version."""

import re
from pathlib import Path

import yaml
from gnuradio import cureduce

CHECKOUT = Path(__file__).resolve().parents[2]


def test_the_version_is_the_newest_in_the_changelog_and_the_packages():
    newest = re.search(r"^## (.*)", (CHECKOUT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    recipe = yaml.safe_load((CHECKOUT / "packaging/conda/recipe.yaml").read_text())
    assert cureduce.__version__ == newest == recipe["context"]["version"]
