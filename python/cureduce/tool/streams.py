# SPDX-License-Identifier: GPL-3.0-or-later
"""A block with no flowgraph, for the commands that hand it each piece themselves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _arrays
from .encoding import Array
from .flowgraph import Run, device_name
from .messages import ToolError


class Stream:
    """Gives the results of a block's one port, each of the shape and type of a row of `model`."""

    def __init__(self, name: str, options: dict[str, Any], model: Array) -> None:
        self._models, self._device = [model], options["device"]
        try:
            self.native = _arrays.stream(_arrays.reduction(name, options, 0), prefers_gpu=True)
        except (ValueError, RuntimeError) as error:
            raise ToolError(str(error)) from error

    def push(self, pieces: Sequence[Array]) -> Array:
        """Takes a piece of each input. No pieces end it."""
        items = len(pieces[0]) if pieces else 0
        try:
            return np.asarray(self.native.push(pieces, items, self._models)[0])
        except RuntimeError as error:
            raise ToolError(str(error)) from error

    def summary(self, samples: int, seconds: float) -> Run:
        device = device_name(self._device) if self.native.on_gpu() else None
        return Run(samples, seconds, "cuda" if device else "cpu", device, self.native.gpu_batches())
