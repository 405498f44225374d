# SPDX-License-Identifier: GPL-3.0-or-later
"""The named tuples in which several ports come."""

import warnings
from collections import namedtuple
from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def tuple_type(name: str, ports: tuple[str, ...]) -> Any:
    # Pickle could not find the class by its name, so it is told how to make it again.
    def for_pickle(self: Any) -> Any:
        return restore, (name, ports, tuple(self))

    made = namedtuple(name, ports)  # type: ignore[misc]
    made.__reduce__ = for_pickle  # type: ignore[method-assign]
    return made


def boxes_from(name: str, found: tuple[dict[str, Any], int], convert: Callable[[Any], Any]) -> Any:
    columns, forced_out = found
    if forced_out:
        warnings.warn(
            f"{name} left out {forced_out} weak boxes, since there were too many at once;"
            " a shorter history makes room for more",
            RuntimeWarning,
            stacklevel=4,
        )
    return tuple_type(name, tuple(columns))(*map(convert, columns.values()))


def restore(name: str, ports: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    """Users' pickles name this function and its module, so neither may change."""
    return tuple_type(name, ports)(*values)
