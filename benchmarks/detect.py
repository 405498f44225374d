# SPDX-License-Identifier: GPL-3.0-or-later
"""Scores detect on scenes of known bursts, and times it in flowgraphs and on one core."""

import importlib
import os
import statistics
import sys
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import bursts
import numpy as np
import peers
from peers import Case, Figures

OPTIONS = {"fft_size": 1024, "window": 4}
SCENES: dict[str, dict[str, Any]] = {
    "plain": {},
    "drifting": {"drift_db": 6},
    "weak": {"snrs": (3, 6, 10)},
    "crowded": {"pieces": 8, "bursts": 250},
}
SAMPLES = 32 * bursts.PIECE
INTERVAL_SECONDS, INTERVALS = 0.2, 5


@cache
def signal(name: str) -> tuple[Any, list[bursts.Box]]:
    if name == "noise":
        return bursts.noise(np.random.default_rng(0), SAMPLES) * np.float32(bursts.NOISE_COUNTS), []
    return bursts.scene(**SCENES[name])


def measure_score(module: Any, scene: str, backend: str) -> Figures:
    x, truth = signal(scene)
    stored = {"dtype": "sc8"} if scene == "weak" else {}
    samples = bursts.rounded(x, np.int8) if stored else x
    found = module.reduce("detect", samples, backend=backend, **OPTIONS, **stored)
    return bursts.score(bursts.boxes_of(found), truth)


def measure_core(module: Any, scene: str, name: str) -> Figures:
    """The spectrum has the same frames, and gives only their mean over a history."""
    own = {"window": 4096, "overlap": 0.5, "outputs": ["mean"]} if name == "spectrum" else {}
    x, times = signal(scene)[0], []
    for _ in range(INTERVALS):
        began = time.process_time()
        module.reduce(name, x, threads=1, **OPTIONS | own)
        times.append(time.process_time() - began)
    return {"msps_a_core": len(x) / statistics.median(times) / 1e6}


def looping_source(gr: Any, items: Any, keeps_all: bool) -> Any:
    """Writes the items once, and then gives its buffer again and again unwritten."""

    class Source(gr.sync_block):  # type: ignore[misc]
        def work(self, _inputs: Any, outputs: Any) -> int:
            fresh = items[self.nitems_written(0) :][: len(outputs[0])]
            outputs[0][: len(fresh)] = fresh
            return len(outputs[0])

    source = Source("looping", None, [(np.uint8, (items.shape[1],))])
    if keeps_all:
        source.set_min_output_buffer(0, len(items))
    return source


def measure_flowgraph(module: Any, scene: str, dtype: str, backend: str) -> Figures:
    from gnuradio import blocks, gr

    x, truth = signal(scene)
    items = (x if dtype == "fc32" else bursts.rounded(x, np.int16)).view("u1").reshape(len(x), -1)
    top, source, store = (
        gr.top_block(),
        looping_source(gr, items, bool(truth)),
        blocks.message_debug(),
    )
    block = module.detect(dtype=dtype, backend=backend, **OPTIONS)
    top.connect(source, block)
    top.msg_connect(block, "detection", store, "store")
    top.start()
    while block.stats()["items"] < 2 * len(x) and not block.error():
        time.sleep(INTERVAL_SECONDS / 10)
    marks = []
    for _ in range(INTERVALS + 1):
        marks.append((block.stats()["items"], time.perf_counter()))
        time.sleep(INTERVAL_SECONDS)
    stats = block.stats()
    top.stop()
    top.wait()
    if block.error():
        raise RuntimeError(block.error())
    # Each time round, a carrier comes in pieces, and the seam may make a box or two.
    each_time = (store.num_messages() + stats["skipped_detections"]) / (stats["items"] / len(x))
    if not 0.8 * len(truth) <= each_time <= 1.5 * len(truth):
        raise ArithmeticError(f"wrong answer: {each_time:.1f} boxes for {len(truth)} signals")
    counts, seconds = np.diff(marks, axis=0).T
    rate = float(np.median(counts / seconds))
    return {
        "msps": rate / 1e6,
        "gbps": rate * items.shape[1] / 1e9,
        "memory_mib": (stats["pinned_bytes"] + stats["device_bytes"]) / 2**20,
    }


def all_cases() -> Iterator[Case]:
    for scene in ("noise", "plain"):
        for dtype in ("fc32", "sc16"):
            for who in ("cuda", "cpu"):
                run = partial(measure_flowgraph, scene=scene, dtype=dtype, backend=who)
                yield "detect", f"{scene} {dtype}", who, run
        for name in ("detect", "spectrum"):
            yield (
                "detect_a_core",
                f"{scene} {name}",
                "cpu",
                partial(measure_core, scene=scene, name=name),
            )
    for scene in SCENES:
        for who in ("cuda", "cpu"):
            yield "detect_scores", scene, who, partial(measure_score, scene=scene, backend=who)


def load(who: str) -> Any:
    module = importlib.import_module("gnuradio.cureduce")
    if who == "cuda" and not module.devices():
        print("skipped: detect on a GPU: there is none", file=sys.stderr)
        return None
    return module


if __name__ == "__main__":
    build = os.environ.get("CUREDUCE_BUILD_DIR") or Path(__file__).parents[1] / "build"
    sys.path.insert(1, f"{build}/python")
    peers.main(all_cases(), load)
