# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds a SigMF recording's metadata and dataset: side by side, or in an archive."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..messages import ToolError, warn
from ..recording import Recording
from .names import DATA, META
from .sigmf_metadata import Metadata
from .source import Source


def _dataset_name(metadata: Metadata, metadata_name: str) -> str:
    """The specification keeps a dataset in its metadata's directory."""
    return PurePosixPath(metadata.dataset).name or metadata_name[: -len(META)] + DATA


def _find(path: Path, name: str) -> Path | None:
    """The file `name` in the directory of `path`, in any letter case."""
    matches = [other for other in path.parent.iterdir() if other.name.lower() == name.lower()]
    return min(matches, key=lambda each: (each.name != name, each.stem != path.stem), default=None)


def _beside(path: Path, name: str, role: str) -> Path:
    match = _find(path, name)
    if match is None:
        raise ToolError(f"{path}: its SigMF {role} {name} is missing")
    if not match.is_file():
        raise ToolError(f"{path}: its SigMF {role} {name} is not a regular file")
    return match


def open_pair(source: Source) -> Recording:
    """Opens a recording by either of its files."""
    path = source.path
    stem = path.name[: -len(META)]
    meta = path if is_metadata(source) else _beside(path, stem + META, "metadata")
    metadata = Metadata(Source.of_file(meta, source.ignores_length))
    name = _dataset_name(metadata, meta.name)
    if not _find(meta, name) and _find(meta, stem + DATA):  # the pair was renamed
        warn(f"{meta}: its dataset {name} is missing, so reading {stem + DATA}")
        name = stem + DATA
    data = _beside(meta, name, "dataset")
    if path != meta and not data.samefile(path):
        raise source.error(
            f"{meta.name} describes {data.name}, not this file; name {meta.name} to measure that "
            f"one, or give --format {metadata.encoding.name} for this one"
        )
    recording = metadata.recording(Source.of_file(data, source.ignores_length), str(path))
    return replace(recording, files=(meta, data))


def is_metadata(source: Source) -> bool:
    return source.inner_name.lower().endswith(META)


def checked_member(member: Source) -> Source:
    if is_metadata(member):
        member.require_small(member.size)
    return member


def open_archive(archive: Source, members: list[Source]) -> Recording:
    metas = list(filter(is_metadata, members))
    if len(metas) > 1:
        raise archive.error(f"it holds {len(metas)} recordings; unpack it and name one")
    metadata, place = Metadata(metas[0]), PurePosixPath(metas[0].inner_name.lower())
    data = place.parent / _dataset_name(metadata, place.name).lower()
    for member in members:
        if PurePosixPath(member.inner_name.lower()) == data:
            return metadata.recording(member, str(archive.path))
    raise archive.error(f"truncated or incomplete: the archive lacks {data.name}")
