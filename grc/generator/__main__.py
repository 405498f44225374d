# SPDX-License-Identifier: GPL-3.0-or-later
"""scripts/generate runs this, on a build of the catalog."""

import argparse
import sys
from pathlib import Path

from . import block_page, catalog, cpp_api, definition, manual, python_api

CHECKOUT = Path(__file__).resolve().parents[2]


def generated_files(root: Path) -> dict[Path, str]:
    """What each generated file should hold."""
    files = {}
    for name, reduction in catalog.reductions().items():
        files[root / "grc" / f"cureduce_{name}.block.yml"] = definition.render(reduction)
        files[root / "docs/blocks" / f"{name}.md"] = block_page.render(reduction)
    files[root / "docs/blocks/README.md"] = manual.index_page()
    files[root / "docs/npp.md"] = manual.npp_page()
    options = "include/gnuradio/cureduce/options.h"
    code = {
        options: cpp_api.options((CHECKOUT / options).read_text(encoding="utf-8")),
        "include/gnuradio/cureduce/blocks.h": cpp_api.blocks(),
        "python/cureduce/blocks.py": python_api.blocks(),
        "python/cureduce/__init__.py": python_api.package(),
    }
    files |= {root / name: text for name, text in code.items()}
    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m grc.generator", description=__doc__)
    parser.add_argument("--check", action="store_true", help="list stale files; write nothing")
    parser.add_argument("--root", type=Path, default=CHECKOUT, help="the folder with grc/, docs/")
    arguments = parser.parse_args()

    stale = {
        path: text
        for path, text in generated_files(arguments.root).items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
    for path, text in stale.items():
        print("stale:" if arguments.check else "wrote:", path.relative_to(arguments.root))
        if not arguments.check:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return 1 if arguments.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
