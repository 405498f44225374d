# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps what is made from options, by their content, so that a repeated call finds it again."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

Made = TypeVar("Made")

# How many are kept of what holds little memory, and of what may hold much.
MOST_LIGHT, MOST_HEAVY = 32, 4
_MOST_LIGHT_NUMBERS = 256
# Longer lists are not copied, so that one past a block's limit is refused at no cost.
_MOST_NUMBERS = 1 << 24
_CONSTANTS = (int, str, float, type(None), np.number, np.bool_, np.dtype, type)


class _Content:
    """An option that is equal to another with the same numbers, as they were when it was made."""

    def __init__(self, value: Any, numbers: Any) -> None:
        self.value, self.size = value, numbers.size
        self._key = numbers.dtype, numbers.shape, numbers.tobytes()

    def __hash__(self) -> int:
        return hash(self._key[2][:1024])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Content) and self._key == other._key


def _content_of(value: Any) -> Any:
    """Gives NotImplemented for what the block will refuse, or must read itself."""
    if isinstance(value, _CONSTANTS) or hasattr(type(value), "__members__"):  # an enumeration
        return value
    try:
        first: Any = value[0] if len(value) else 0
        width = len(first) if np.ndim(first) else 1
        if len(value) * width > _MOST_NUMBERS or np.ndim(first) > 1:
            return NotImplemented
        rows = value if isinstance(value, list | tuple) and np.ndim(first) else [value]
        if any(map(np.ma.is_masked, rows)):
            return NotImplemented
        numbers = np.asarray(value)
    except (TypeError, ValueError, LookupError, RuntimeError):
        return NotImplemented
    return _Content(value, numbers) if numbers.dtype.kind in "iufcU" else NotImplemented


def kept(make: Callable[[str, Any, dict[str, Any]], Made]) -> Callable[..., Made]:
    """Wraps `make(name, key, options)`, which may change its copy of the options."""

    def from_contents(name: str, key: Any, /, **contents: Any) -> Made:
        values = {k: v.value if isinstance(v, _Content) else v for k, v in contents.items()}
        return make(name, key, values)

    light = lru_cache(MOST_LIGHT, typed=True)(from_contents)
    heavy = lru_cache(MOST_HEAVY, typed=True)(from_contents)

    def find(name: str, key: Any, options: dict[str, Any]) -> Made:
        for value in options.values():
            if not isinstance(value, _CONSTANTS):
                break
        else:
            return light(name, key, **options)
        contents = {option: _content_of(value) for option, value in options.items()}
        if any(each is NotImplemented for each in contents.values()):
            return make(name, key, dict(options))
        numbers = sum(each.size for each in contents.values() if isinstance(each, _Content))
        return (light if numbers <= _MOST_LIGHT_NUMBERS else heavy)(name, key, **contents)

    return find
