# SPDX-License-Identifier: GPL-3.0-or-later
"""Times cross_correlate and correlate's dwells beside PyTorch and SciPy, and checks the answers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cores
import numpy as np
import peers
import reduce as reduce_cases
from peers import Case, Figures, require_close

WINDOW, LAGS, DOPPLERS, SEGMENT = 1 << 20, 512, 128, 1024
RADAR = {"window": WINDOW, "lags": (0, LAGS - 1), "dopplers": DOPPLERS, "segment": SEGMENT}
JOBS: dict[str, dict[str, Any]] = {
    "map": RADAR,
    "clutter": RADAR | {"clutter": (0, LAGS - 1)},
    "delays": {"window": WINDOW, "lags": 2048},
}
ECHO_LAG, ECHO_ROW = 300, 40
CODES, OFFSETS, DWELLS, PERIOD = 32, 97, 20, 4000
GPS_RESULTS, GPS_START = 4, 1234


def echoed(job: str, windows: int) -> tuple[Any, Any]:
    """Noise, and a moving copy of it. They repeat with each window."""
    a = np.random.default_rng(0).standard_normal(2 * WINDOW, np.float32).view(np.complex64)
    turns = np.arange(WINDOW) / WINDOW * ECHO_ROW * (job != "delays")
    b = (np.roll(a, ECHO_LAG) * np.exp(2j * np.pi * turns)).astype(np.complex64)
    return np.resize(a, windows * WINDOW + 4096), np.resize(b, windows * WINDOW + 4096)


def require_echo(job: str, lag: float, row: float) -> None:
    if (round(lag), round(row)) != (ECHO_LAG, ECHO_ROW * (job != "delays")):
        raise ArithmeticError(f"wrong answer: the peak is at lag {lag} and row {row}")


def plain_map(fft: Any, a: Any, b: Any) -> Any:
    """A map as passive radars make it from a window's segments, with no normalising."""
    size = SEGMENT + LAGS
    products = fft.fft(b, size)
    products *= fft.fft(a, size).conj()
    rows = fft.fft(fft.ifft(products)[..., :LAGS], None, -2)
    return abs(rows[..., np.arange(-DOPPLERS, DOPPLERS + 1), :])


def require_plain_echo(place: int) -> None:
    row, lag = divmod(place, LAGS)
    require_echo("map", lag, row - DOPPLERS)


def measure_device(reduce: Any, job: str, ours: bool) -> Figures:
    library, windows = peers.Torch(), 32
    a, b = (library.torch.from_numpy(x).cuda() for x in echoed(job, windows))

    def plainly() -> Any:
        segments = (
            x[: windows * WINDOW + more].unfold(0, SEGMENT + more, SEGMENT)
            for x, more in ((a, 0), (b, LAGS))
        )
        shaped = (each.unflatten(0, (windows, -1)) for each in segments)
        return plain_map(library.torch.fft, *shaped).flatten(1).argmax(1)

    run = partial(reduce, "cross_correlate", a, b, **JOBS[job]) if ours else plainly
    found, milliseconds = peers.timed(library, run)
    if ours:
        require_echo(job, found.lag[-1].item(), found.doppler[-1].item())
    else:
        require_plain_echo(found[-1].item())
    return {"msps": windows * WINDOW / milliseconds / 1e3}


def measure_core(library: Any, job: str, ours: bool) -> Figures:
    windows = 8
    a, b = echoed(job, windows)

    def plainly() -> Any:
        later = np.lib.stride_tricks.sliding_window_view(b, SEGMENT + LAGS)[::SEGMENT]
        pairs = (a[: windows * WINDOW].reshape(-1, SEGMENT), later[: windows * WINDOW // SEGMENT])
        each = zip(*(np.split(x, windows) for x in pairs), strict=True)
        return [plain_map(library, *segments).argmax() % LAGS for segments in each]

    def run() -> Any:
        return library("cross_correlate", a, b, threads=1, **JOBS[job]).lag if ours else plainly()

    return cores.rates_of(run, windows * WINDOW, ECHO_LAG)


def satellites() -> tuple[Any, dict[str, Any]]:
    """Noise with the last code in it, and the keywords of a search."""
    random = np.random.default_rng(0)
    codes = random.choice([-1, 1], (CODES, PERIOD)).astype(np.complex64)
    count = (GPS_RESULTS * DWELLS + 1) * PERIOD
    x = random.standard_normal(2 * count, np.float32).view(np.complex64)
    x += np.resize(np.roll(codes[-1], GPS_START), count) * np.float32(0.1)
    frequencies = (np.arange(OFFSETS) - OFFSETS // 2) * 250 / 4e6
    return x, {"templates": codes, "frequencies": frequencies, "window": PERIOD, "dwells": DWELLS}


def measure_dwells(reduce: Any, ours: bool) -> Figures:
    """PyTorch's search is circular, and is not normalised."""
    library, (samples, options) = peers.Torch(), satellites()
    torch = library.torch
    x = torch.from_numpy(samples).cuda()
    spectra = torch.fft.fft(torch.from_numpy(options["templates"]).cuda()).conj().resolve_conj()
    turns = np.outer(options["frequencies"], np.arange(PERIOD))
    mixers = torch.from_numpy(np.exp(-2j * np.pi * turns).astype(np.complex64)).cuda()

    def plainly() -> Any:
        for periods in x[:-PERIOD].reshape(-1, DWELLS, PERIOD):
            totals = torch.zeros(CODES, OFFSETS, PERIOD, device="cuda")
            for period in periods:
                c = torch.fft.ifft(torch.fft.fft(period * mixers) * spectra[:, None])
                totals += c.abs().square()
            places = totals.flatten(1).argmax(1) % PERIOD
        return places

    places, milliseconds = peers.timed(
        library, lambda: reduce("correlate", x, **options).index[-1] if ours else plainly()
    )
    require_close(places[-1], GPS_START, 0)
    return {"msps": (len(x) - PERIOD) / milliseconds / 1e3}


def all_cases() -> Iterator[Case]:
    for job in JOBS:
        for who in ("cuda", "torch")[: 1 + (job == "map")]:
            yield "lags_device", job, who, partial(measure_device, job=job, ours=who == "cuda")
        for who in ("cpu", "scipy.fft")[: 1 + (job == "map")]:
            yield "lags_a_core", job, who, partial(measure_core, job=job, ours=who == "cpu")
    for who in ("cuda", "torch"):
        yield "lags_device", "gps", who, partial(measure_dwells, ours=who == "cuda")


def load(who: str) -> Any:
    return reduce_cases.load(who) if who in ("cuda", "torch") else cores.load(who)


if __name__ == "__main__":
    peers.main(all_cases(), load)
