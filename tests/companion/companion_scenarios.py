# SPDX-License-Identifier: GPL-3.0-or-later
"""Uses a compiled Qt example as a person would: `companion_scenarios.py EXAMPLE FOLDER BACKEND`.

It runs in a process of its own, which owns the Qt application.
"""

import importlib
import math
import sys
import time

import numpy as np
from PyQt5 import Qt

PATIENCE = 60  # seconds; only to end a failing test


def expect(read, low, high):
    """Keeps the window alive until a reading lies between two limits."""
    deadline = time.monotonic() + PATIENCE
    while not low <= (value := read()) <= high:
        assert time.monotonic() < deadline, f"{value} is not within {low} to {high}"
        Qt.QApplication.processEvents()
        time.sleep(0.02)


def radiometer(example):
    for source_db in (-15, 0):
        example.set_source_db(source_db)
        total = 10 * math.log10(1 + 10 ** (source_db / 10))
        expect(example.total_power.last, total - 0.02, total + 0.02)
    example.set_integration_ms(7)
    expect(example.total_power.window, 7000, 7000)

    example.set_integration_ms(1000)  # the plot must still get its 100 points a second
    counts = example.total_power.stats
    before = counts()
    expect(lambda: counts()["items"] - before["items"], 2e6, math.inf)
    assert counts()["windows"] - before["windows"] > 150


def spectrum_analyser(example):
    def carrier(block, port):
        return lambda: block.last(port)[example.fft_size // 4]

    now, least, most = (
        carrier(example.analyser, 0),
        carrier(example.hold, 0),
        carrier(example.hold, 1),
    )
    for trace in (now, least, most):
        expect(trace, -0.1, 0.1)
    expect(lambda: np.median(example.analyser.last(0)), -69, -65)

    example.carrier.set_amplitude(0.1)
    expect(least, -20.1, -19.9)
    assert abs(most()) < 0.1
    example.reset_button.click()
    expect(most, -20.1, -19.9)


def correlator(example):
    for phase_deg, noise_db in ((40, 0), (-100, -10)):
        example.set_phase_deg(phase_deg)
        example.set_noise_db(noise_db)
        expected = np.exp(1j * np.radians(phase_deg)) / (1 + 10 ** (noise_db / 10))
        expect(lambda expected=expected: abs(example.correlation.last() - expected), 0, 0.01)


def adc_monitor(example):
    example.set_level(20)
    expect(lambda: abs(example.moments.last(0) - (3 - 2j)), 0, 0.2)
    expect(lambda: example.moments.last(1), 19.8, 20.2)
    expect(example.clipping.last, 0, 0)

    example.set_level(180)
    share = math.erfc(127 / 180)  # I and Q each have a deviation of level / √2
    expect(lambda: example.clipping.last() / (2 * example.samples), share - 0.01, share + 0.01)


def fixed_point(example):
    expect(example.float_power.last, 0.0098, 0.0102)
    expect(example.fixed_power.last, 0.0098 * 2**15, 0.0102 * 2**15)
    expect(example.power_error.last, 1e-6, 2e-3)
    rounding = 2**-15 / math.sqrt(12) / 0.1
    expect(example.sample_error.last, 0.95 * rounding, 1.05 * rounding)

    example.set_level_db(-60)  # a power of 1e-6 is below Q15's last bit
    expect(example.fixed_power.last, 0, 0)
    expect(example.power_error.last, 1, 1)


def brightest(picture):
    """The row and column of its greatest cell."""
    return np.unravel_index(np.nan_to_num(picture.cells, nan=-1e9).argmax(), picture.cells.shape)


def first_steps(example):
    found = example.waterfall.detections
    expect(lambda: len(found), 3, math.inf)
    starts = sorted(each.start for each in found)[:3]
    assert np.allclose(starts, [150e3, 350e3, 600e3], atol=5e3), starts


def spectrum_monitor(example):
    waterfall = example.waterfall
    expect(lambda: len(waterfall.detections), 8, math.inf)

    def excess_in_newest_burst():
        box = [each for each in waterfall.detections if each.high - each.low > 0.02][-1]
        row = round((box.start + box.end) / 2 / waterfall.scales.row_samples) - waterfall.items
        columns = slice(*(round((edge + 0.5) * example.fft_size) for edge in (box.low, box.high)))
        return waterfall.cells[row, columns].mean() - np.median(waterfall.cells[-1])

    expect(excess_in_newest_burst, 8, 30)
    expect(lambda: -75 + brightest(example.persistence)[0] * 50 / 120, -64, -47)
    example.set_centre(868e6)
    expect(lambda: np.mean(waterfall.qwidget().plot.viewRange()[0]), 867.99e6, 868.01e6)


def passive_radar(example):
    for picture, cell in (example.plain_map, (32, 0)), (example.cleaned_map, (24, 40)):
        expect(lambda p=picture: np.isfinite(p.cells).all(), True, True)
        assert brightest(picture) == cell


def preamble_finder(example):
    found = example.waterfall.detections
    expect(lambda: len(found), 4, math.inf)
    assert [(each.start, each.text) for each in found][:4] == [
        (10_000 + 48_000 * number, str(number % 3)) for number in range(4)
    ]


def direction_finder(example):
    for bearing in (20, -35):
        example.set_bearing(bearing)
        expect(lambda: np.nan_to_num(example.bearings.cells[-1]).argmax() - 90, bearing, bearing)
        step = 180 * math.sin(math.radians(bearing))
        expect(lambda: np.nan_to_num(example.matrix.cells[1, 0]), step - 3, step + 3)


def main(name, folder, backend):
    sys.path.insert(0, folder)
    application = Qt.QApplication([])
    example = getattr(importlib.import_module(name), name)()
    example.start()
    example.show()
    try:
        globals()[name](example)
        ours = [block for block in vars(example).values() if hasattr(block, "backend")]
        assert {(block.backend(), block.error()) for block in ours} == {(backend, "")}
    finally:
        example.stop()
        example.wait()
        application.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
