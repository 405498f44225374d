# SPDX-License-Identifier: GPL-3.0-or-later
"""dot_product against fixed taps."""

import numpy as np
import pytest

from .harness import Graph, array_source, live, results
from .reference import dot, energy
from .samples import RADIO_TYPES, noise, size_of, widen

LENGTHS = [1, 2, 3, 15, 16, 17, 63, 255, 256, 257, 1023, 4096, 4097, 32_769, 131_073]


@pytest.mark.parametrize("taps_type", ["f64", "fc64"])
@pytest.mark.parametrize("dtype", [*RADIO_TYPES, "f64", "fc64"])
def test_random_taps_across_tile_edges(make, dtype, taps_type):
    random = np.random.default_rng(size_of(dtype))
    raw = noise(dtype, 270_000)
    x = widen(raw, dtype)
    graph, chains = Graph(), []
    for window in LENGTHS:
        taps = widen(noise(taps_type, window, seed=window), taps_type)
        flags = {"conjugate": random.random() < 0.5, "normalize": random.random() < 0.3}
        out = "fc64" if np.iscomplexobj(x[0] * taps[0]) else "f64"
        count = min(len(x), 40 * window + 1)
        block = make("dot_product", window, dtype, taps=taps, out=out, **flags)
        source = array_source(raw[: count * len(raw) // len(x)], size_of(dtype))
        columns = x[: count - count % window].reshape(-1, window).T
        chains.append((columns, taps[:, None], flags, graph.attach(block, source)[0]))
    graph.run()

    for columns, taps, flags, output in chains:
        norms = np.sqrt(energy(columns) * energy(taps))
        with np.errstate(invalid="ignore"):
            expected = np.where(norms == 0, 0, dot(columns, taps, **flags))
        assert output.values().shape == expected.shape
        error = abs(output.values() - expected)
        assert np.all(error <= 1e-12 * (1 if flags["normalize"] else norms)), (len(taps), flags)


def test_taps_are_held_as_doubles(make):
    block = make("dot_product", 2, taps=[1 + 2**-40, -1], out="f64")
    assert results(block, np.ones(2, np.float32)).tolist() == [2**-40]


@pytest.mark.parametrize("per_bin", [True, False])
@pytest.mark.parametrize(("window", "vlen"), [(5, 3), (300, 16), (1100, 7)])
def test_a_tap_applies_to_its_whole_item(make, window, vlen, per_bin):
    raw, taps = noise("sc16", 3 * window * vlen), noise("f64", window)
    block = make("dot_product", window, "sc16", taps=taps, vlen=vlen, per_bin=per_bin, out="fc64")
    terms = widen(raw, "sc16").reshape(3, window, vlen) * taps[:, None]
    expected = terms.sum(1 if per_bin else (1, 2))
    np.testing.assert_allclose(results(block, raw), expected, 0, 1e-12 * abs(terms).sum())


@pytest.mark.parametrize(("before", "old_windows"), [(0, 0), (4, 1), (6, 2)])
def test_set_taps_applies_at_the_next_boundary(make, before, old_windows):
    block = make("dot_product", 4, taps=[1, 2, 3, 4])
    with live(block) as rig:
        rig.push(np.ones(before, np.float32))
        block.set_taps([10, 20, 30, 40])
        rig.push(np.ones(16 - before, np.float32))
    assert rig.outputs[0].values().tolist() == [10] * old_windows + [100] * (4 - old_windows)


def test_changes_that_do_not_fit_are_refused_and_change_nothing(make):
    block = make("dot_product", 4, taps=[1, 2, 3, 4])
    with pytest.raises(ValueError, match=r"(?s)taps.*\b3\b"):
        block.set_taps([1, 2, 3])
    with pytest.raises(ValueError, match="taps"):
        block.set_taps([1j, 2, 3, 4])  # the output port is real
    with pytest.raises(ValueError, match="taps"):
        block.set_window(8)
    with pytest.raises(ValueError, match="taps"):
        make("dot_product", 4).set_taps([1, 2, 3, 4])
    assert results(block, np.ones(8, np.float32)).tolist() == [10, 10]
