# SPDX-License-Identifier: GPL-3.0-or-later
"""Scores detect on scenes of known bursts, and times it in flowgraphs and on one core."""

import statistics
import time
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import bursts
import looping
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
REPEATS = 5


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
    for _ in range(REPEATS):
        began = time.process_time()
        module.reduce(name, x, threads=1, **OPTIONS | own)
        times.append(time.process_time() - began)
    return {"msps_a_core": len(x) / statistics.median(times) / 1e6}


def measure_flowgraph(module: Any, scene: str, dtype: str, backend: str) -> Figures:
    from gnuradio import blocks, gr

    x, truth = signal(scene)
    items = (x if dtype == "fc32" else bursts.rounded(x, np.int16)).view("u1").reshape(len(x), -1)
    top, source, store = (
        gr.top_block(),
        looping.source_of(gr, items, bool(truth)),
        blocks.message_debug(),
    )
    block = module.detect(dtype=dtype, backend=backend, **OPTIONS)
    top.connect(source, block)
    top.msg_connect(block, "detection", store, "store")
    figures, stats = looping.steady_figures(top, block, items.shape[1], 2 * len(x))
    # Each time round, a carrier comes in pieces, and the seam may make a box or two.
    each_time = (store.num_messages() + stats["skipped_detections"]) / (stats["items"] / len(x))
    if not 0.8 * len(truth) <= each_time <= 1.5 * len(truth):
        raise ArithmeticError(f"wrong answer: {each_time:.1f} boxes for {len(truth)} signals")
    return figures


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


if __name__ == "__main__":
    peers.main(all_cases(), looping.load)
