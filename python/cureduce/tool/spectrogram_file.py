# SPDX-License-Identifier: GPL-3.0-or-later
"""Saves spectra in a NumPy file as they come, however many there will be."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib.format import write_array_header_1_0

from .encoding import Array
from .inputs import refuse_overwriting, require_writable
from .messages import ToolError
from .recording import Recording


class SpectrogramFile:
    """Holds float32 as rows by bins, or as curves by rows by bins if there are several."""

    def __init__(self, path: Path, recording: Recording, curves: int, bins: int) -> None:
        refuse_overwriting(str(path), path, [recording])
        if path.suffix.lower() != ".npy":
            raise ToolError(f"{path}: the name for --npy must end in .npy")
        require_writable(path)
        self._path, self._curves, self._bins, self._rows = path, curves, bins, 0
        self._files: list[IO[bytes]] = []

    @property
    def shape(self) -> tuple[int, ...]:
        return (self._curves, self._rows, self._bins)[self._curves == 1 :]

    @contextmanager
    def written(self) -> Iterator[None]:
        """add() may be called inside it. The file takes its name only once it is whole."""
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self._path.parent)))
            names = [folder / str(curve) for curve in range(self._curves)]
            self._files = [stack.enter_context(name.open("w+b")) for name in names]
            self._write_header()
            yield
            first, *others = self._files
            with self._naming_failures():
                for each in others:
                    each.seek(0)
                    shutil.copyfileobj(each, first)
                self._write_header()
                first.close()
                names[0].replace(self._path)

    def add(self, curves: Sequence[Array]) -> None:
        with self._naming_failures():
            for file, rows in zip(self._files, curves, strict=True):
                file.write(np.ascontiguousarray(rows, "<f4").data)
        self._rows += len(curves[0])

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ToolError(f"{self._path}: {error.strerror}") from error

    def _write_header(self) -> None:
        """NumPy pads it to 128 bytes for any of our shapes."""
        self._files[0].seek(0)
        header = {"descr": "<f4", "fortran_order": False, "shape": self.shape}
        write_array_header_1_0(self._files[0], header)  # type: ignore[no-untyped-call]
