# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds a SigMF recording's metadata and dataset: side by side, or in an archive."""

import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from .messages import ToolError
from .recording import Opener, Recording, read_extents
from .sigmf_metadata import Metadata

META, DATA = ".sigmf-meta", ".sigmf-data"
ARCHIVES = (".sigmf", ".sigmf.gz", ".sigmf.xz", ".sigmf.zip")


@dataclass(frozen=True)
class _Member:
    """A file on its own or in an archive."""

    size: int
    open: Opener
    location: tuple[Path, int] | None  # file and offset, unless it is compressed


def _recording(
    name: str, metadata: Metadata, dataset: _Member, files: tuple[Path, ...]
) -> Recording:
    extents = metadata.extents(dataset.size) if dataset.size else []
    contiguous = None
    if dataset.location and len(extents) == 1:
        contiguous = dataset.location[0], dataset.location[1] + extents[0].offset
    return Recording(
        name,
        metadata.encoding,
        lambda: read_extents(dataset.open, extents),
        sum(extent.size for extent in extents),
        files=files,
        contiguous=contiguous,
        channels=metadata.channels,
        sample_rate=metadata.sample_rate,
        frequency=metadata.frequency,
    )


def _dataset_name(metadata: Metadata, metadata_name: str) -> str:
    """The specification keeps a dataset in its metadata's directory."""
    return PurePosixPath(metadata.dataset).name or metadata_name[: -len(META)] + DATA


def _beside(path: Path, name: str, role: str) -> Path:
    """The file `name` in the directory of `path`, in any letter case."""
    matches = [other for other in path.parent.iterdir() if other.name.lower() == name.lower()]
    if not matches:
        raise ToolError(f"{path}: its SigMF {role} {name} is missing")
    match = min(matches, key=lambda other: (other.name != name, other.stem != path.stem))
    if not match.is_file():
        raise ToolError(f"{path}: its SigMF {role} {name} is not a regular file")
    return match


def open_pair(path: Path) -> Recording:
    """Opens a recording by either of its files."""
    meta = path
    if not path.name.lower().endswith(META):
        meta = _beside(path, path.name[: -len(DATA)] + META, "metadata")
    with meta.open("rb") as stream:
        metadata = Metadata(str(meta), stream)
    data = _beside(meta, _dataset_name(metadata, meta.name), "dataset")
    dataset = _Member(data.stat().st_size, lambda: data.open("rb"), (data, 0))
    return _recording(str(path), metadata, dataset, (meta, data))


@contextmanager
def _archive_errors(path: Path) -> Iterator[None]:
    """The archive and compression modules share no base class for what bad input raises."""
    try:
        yield
    except ToolError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(":") or type(error).__name__
        raise ToolError(f"{path}: truncated or not a SigMF archive ({cause})") from error


def _tar_members(path: Path, compressed: bool) -> dict[str, _Member]:
    def member(info: tarfile.TarInfo) -> _Member:
        @contextmanager
        def opener() -> Iterator[IO[bytes]]:
            with _archive_errors(path), tarfile.open(path) as archive:
                stream = archive.extractfile(info)
                assert stream is not None  # only regular files become members
                yield stream

        in_place = not compressed and not info.issparse()
        return _Member(info.size, opener, (path, info.offset_data) if in_place else None)

    with tarfile.open(path) as archive:
        return {info.name: member(info) for info in archive if info.isfile()}


def _zip_members(path: Path) -> dict[str, _Member]:
    def member(info: zipfile.ZipInfo) -> _Member:
        @contextmanager
        def opener() -> Iterator[IO[bytes]]:
            with _archive_errors(path), zipfile.ZipFile(path) as archive:
                yield archive.open(info)

        return _Member(info.file_size, opener, None)

    with zipfile.ZipFile(path) as archive:
        return {info.filename: member(info) for info in archive.infolist()}


def open_archive(path: Path, head: bytes) -> Recording:
    """Reads the archive in place: nothing is extracted to disk."""
    with _archive_errors(path):
        if head.startswith(b"PK\x03\x04"):
            listing = _zip_members(path)
        else:
            listing = _tar_members(path, head.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"BZh")))
    members = {PurePosixPath(name.lower()): member for name, member in listing.items()}
    # macOS adds a "._" file of attributes beside each file that it archives.
    metas = [name for name in members if name.suffix == META and not name.name.startswith("._")]
    if not metas:
        raise ToolError(f"{path}: truncated or not a SigMF archive: it holds no {META} file")
    if len(metas) > 1:
        raise ToolError(f"{path}: it holds {len(metas)} recordings; unpack it and name one")
    with members[metas[0]].open() as stream:
        metadata = Metadata(str(path), stream)
    data = metas[0].parent / _dataset_name(metadata, metas[0].name).lower()
    if data not in members:
        raise ToolError(f"{path}: truncated or incomplete: the archive lacks {data.name}")
    return _recording(str(path), metadata, members[data], (path,))
