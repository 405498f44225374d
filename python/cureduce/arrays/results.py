# SPDX-License-Identifier: GPL-3.0-or-later
"""The named tuples in which several ports come."""

from collections import namedtuple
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


def restore(name: str, ports: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    """Users' pickles name this function and its module, so neither may change."""
    return tuple_type(name, ports)(*values)
