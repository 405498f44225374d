# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads an array's axes as streams, time, the positions of a vector, inputs, and I and Q."""

import math
from typing import Any, NamedTuple

from .. import _arrays
from .elements import Reading, options_of

Shape = tuple[int, ...]


class Streams(NamedTuple):
    """The separate streams in an array of samples."""

    batch: Shape  # the axes that tell them apart
    items: int  # in each
    time_axis: int = 0  # where their results go
    order: Shape | None = None  # of the axes, that makes each stream one run; None if it is so


def shape_of_samples(shape: Shape, reading: Reading) -> Shape:
    """With no axis for I and Q."""
    if not shape:
        raise ValueError("a lone number is not allowed: give an array")
    if not reading.is_pairs:
        return shape
    if shape[-1] % 2:
        raise ValueError(f"an array of shape {shape} cannot hold whole pairs of I and Q")
    return shape[:-1] + (() if len(shape) > 1 and shape[-1] == 2 else (shape[-1] // 2,))


def streams_in(shape: Shape, name: str, options: dict[str, Any]) -> Streams:
    """Takes `axis` from the options, and sets `vlen` and `inputs` where the shape gives them."""
    axis = options.pop("axis", None)
    if axis is None:
        return Streams((), _items(shape, name, options))
    time = _arrays.whole_number("axis", axis)
    if not -len(shape) <= time < len(shape):
        raise ValueError(
            f"axis={axis} is not allowed: samples of shape {shape} have the axes"
            f" {-len(shape)} to {len(shape) - 1}"
        )
    time %= len(shape)
    batch, own = [each for each in range(len(shape)) if each != time], [time]
    if options.get("interleaved") and batch:
        own.append(batch.pop())
        if options.setdefault("inputs", shape[own[1]]) != shape[own[1]]:
            raise ValueError(
                f"inputs={options['inputs']!r} is not allowed: with axis={axis}, samples of shape"
                f" {shape} have {shape[own[1]]} inputs"
            )
    order = (*batch, *own)
    long_axes = [each for each in order if shape[each] != 1]
    return Streams(
        tuple(shape[each] for each in batch),
        _items((math.prod(shape[each] for each in own),), name, options),
        sum(each < time for each in batch),
        None if long_axes == sorted(long_axes) else order,
    )


def _items(shape: Shape, name: str, options: dict[str, Any]) -> int:
    """Of one stream. Also sets `vlen` and `inputs` from the axes after the first."""
    takes = options_of(name)
    axes = ["vlen"] * ("vlen" in takes) + ["inputs"] * bool(options.get("interleaved"))
    if len(shape) > 1 + len(axes):
        allowed = " by ".join(["items", *axes]) if axes else "a plain stream"
        raise ValueError(
            f"samples of shape {shape} are not allowed: {name} takes {allowed};"
            " for several streams, name their time axis, as in axis=-1"
        )
    if len(axes) == 2 and len(shape) == 2:  # one axis holds both
        given = "inputs" if "inputs" in options else "vlen"
        (other,) = set(axes) - {given}
        count = _arrays.whole_number(given, options.setdefault(given, 1))
        options.setdefault(other, max(shape[1] // max(count, 1), 1))
    elif len(shape) > 1:
        options.update(dict(zip(axes, shape[1:], strict=True)) | options)
    sizes = {
        key: _arrays.whole_number(key, options.get(key, 1 + (key == "inputs"))) for key in axes
    }
    width = max(math.prod(sizes.values()), 1)
    fits = (
        shape[0] % width == 0 if len(shape) == 1 else shape[1:] in ((width,), tuple(sizes.values()))
    )
    if not fits:
        said = " and ".join(f"{key}={size}" for key, size in sizes.items())
        raise ValueError(f"samples of shape {shape} are not whole items of {said}")
    return math.prod(shape) // width
