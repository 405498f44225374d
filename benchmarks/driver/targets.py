# SPDX-License-Identifier: GPL-3.0-or-later
"""The targets, and the verdict on each."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .measures import (
    Values,
    against,
    figure,
    input_held,
    live,
    long_over_short,
    memory_spread,
    memory_used,
    over_best_peer,
    over_other_way,
    over_plain_file,
    over_plain_spectrum,
    over_volk,
    ratio,
    scores,
    share_of_busy_time,
    share_of_link,
    share_of_read,
    share_of_writer,
    sliding,
    spectra_over_torch,
    windowed_over_stock,
)
from .results import Results

LATENCY_MS = 10 + 2  # the default max_latency, and scheduling noise


@dataclass(frozen=True)
class Target:
    title: str
    goal: float
    unit: str
    values: Callable[[Results], Values]
    at_most: bool = False

    def is_met_by(self, value: float) -> bool:
        return value <= self.goal if self.at_most else value >= self.goal


@dataclass(frozen=True)
class Verdict:
    target: Target
    status: str  # "met", "MISSED", "FAILED" or "not run"
    cases: int = 0
    cases_met: int = 0
    worst_case: str = ""
    worst: float | None = None


def judge(target: Target, results: Results) -> Verdict:
    values = target.values(results)
    if not values:
        return Verdict(target, "not run")
    met = sum(target.is_met_by(value) for value in values.values())
    failed = [case for case, value in values.items() if math.isnan(value)]
    if failed:
        return Verdict(target, "FAILED", len(values), met, failed[0])
    case = (max if target.at_most else min)(values, key=lambda each: values[each])
    status = "met" if met == len(values) else "MISSED"
    return Verdict(target, status, len(values), met, case, values[case])


def over_npp(function: str) -> Callable[[Results], Values]:
    return lambda results: {
        name: value for name, value in EVERY_NPP.values(results).items() if name == function
    }


LONG_WINDOWS = Target(
    "Kernels, windows 256 to 2^26, of read ceiling", 90, "%", share_of_read("kernels")
)
PER_BIN = Target("Kernels per bin, of read ceiling", 90, "%", share_of_read("bins"))
SHORT_WINDOWS = Target(
    "Kernels, windows 2 to 255, of read ceiling", 70, "%", share_of_read("short")
)
EVERY_NPP = Target("Each NPP function, over NPP", 0.97, "x", ratio("npp", "cuda", "npp"))
SHORT_NPP = Target("Each at 2^16 samples, over NPP", 0.97, "x", ratio("npp_short", "cuda", "npp"))
LINK = Target("Windowed blocks, of pinned link", 85, "%", share_of_link("link"))
HOST_SHORT = Target(
    "CPU windows 1 to 16, over stock with 8 MiB buffers",
    1,
    "x",
    ratio("host_short", "cpu", "stock_8MiB"),
)
OVERLAP = Target("Hop of a half and a quarter, of pinned link", 85, "%", share_of_link("overlap"))
SPECTROMETER = Target(
    "Overlap, taps and kurtosis, of pinned link", 85, "%", share_of_link("spectrometer")
)
PAIRS = Target("covariance, of pinned link", 85, "%", share_of_link("pairs"))
BANK = "correlate 64x1024"
VOLK = Target("CPU backend, over VOLK", 0.9, "x", over_volk)
OVER_TORCH = {
    "sum": 0.9, "min_max": 0.9, "histogram": 2, "spectrum": 5, "correlate": 8,
    "covariance of 8": 3, "covariance of 64": 1,
}  # fmt: skip
FOR_EACH_CORE = {
    "spectrogram": ("scipy.fft", 1.5),
    "min_max": ("numpy", 1),
    "moving deviation": ("bottleneck", 0.5),
}

TARGETS = [
    LONG_WINDOWS,
    PER_BIN,
    SHORT_WINDOWS,
    EVERY_NPP,
    SHORT_NPP,
    Target("mean_stddev f32, over NPP", 3, "x", over_npp("MeanStdDev_32f")),
    Target("relative_error f32, over NPP", 1.5, "x", over_npp("AverageRelativeError_32f")),
    Target("sum s16, over NPP", 2, "x", ratio("npp", "cuda", "npp", ("Sum_16s_", "Sum_16s32s"))),
    Target("sum f32, over best of CUB, CuPy, PyTorch", 0.95, "x", over_best_peer),
    Target(
        "histogram on device data, over PyTorch", 1, "x", ratio("histogram_device", "cuda", "torch")
    ),
    Target(
        "reduce of 1 GiB in CuPy, over reducer",
        0.95,
        "x",
        ratio("reduce_device", "cuda", "reducer"),
    ),
    Target(
        "cumulative, over plain reduce", 0.8, "x", ratio("reduce_running", "cumulative", "plain")
    ),
    Target('tail="emit", over plain reduce', 0.8, "x", ratio("reduce_running", "emit", "plain")),
    Target(
        "Sliding totals' time, window 65,536 over 256",
        3,
        "x",
        long_over_short("sliding_totals", "cuda"),
        at_most=True,
    ),
    Target(
        "A small reduce's time, over cupy.sum's",
        2,
        "x",
        ratio("reduce_small", "cuda", "cupy", key="microseconds"),
        at_most=True,
    ),
    Target(
        "reduce of a NumPy array, over NumPy",
        2,
        "x",
        ratio("reduce_host", "cpu", "numpy", key="msps"),
    ),
    LINK,
    Target("Windowed blocks, over stock chain", 8, "x", windowed_over_stock),
    Target("Behind a source that writes, of it alone", 85, "%", share_of_writer),
    Target(
        "spectrum fc32, over stock with 8 MiB buffers",
        10,
        "x",
        ratio("spectrum", "cuda", "stock_8MiB"),
    ),
    Target("spectrum sc8", 10000, " MS/s", figure("spectrum", "msps", "spectrum sc8")),
    Target("Hop of 1, over moving_average", 5, "x", ratio("sliding", "cuda", "stock_8MiB")),
    OVERLAP,
    Target(
        "Hop of 1 on device data, over CuPy's cumsum",
        3,
        "x",
        against(
            *(
                (sliding(reduction, window), sliding("sum", window, "cupy"))
                for reduction in ("sum", "min_max")
                for window in (64, 4096)
            )
        ),
    ),
    Target(
        "The same at a window of 2^20, of our rate at 64",
        0.5,
        "x",
        against(*((sliding(each, 1 << 20), sliding(each, 64)) for each in ("sum", "min_max"))),
    ),
    Target(
        "64 templates, over the stock bank", 100, "x", ratio("search", "cuda", "stock_8MiB", BANK)
    ),
    Target(
        "The same, over PyTorch on device data",
        2,
        "x",
        against((("search", BANK, "cuda"), ("search_device", BANK, "torch"))),
    ),
    Target("GPS cold search", 16, " MS/s", figure("search", "msps", "correlate gps")),
    Target(
        "Its memory", 1024, " MiB", figure("search", "memory_mib", "correlate gps"), at_most=True
    ),
    SPECTROMETER,
    Target(
        "Half overlap on device data, over CuPy's welch",
        3,
        "x",
        ratio("welch_device", "cuda", "cupy"),
    ),
    Target("spectrum on device data, over PyTorch's fc32", 3.5, "x", spectra_over_torch),
    PAIRS,
    Target(
        "covariance on device data, over PyTorch", 1, "x", ratio("pairs_device", "cuda", "torch")
    ),
    Target("cross_spectrum, of pinned link", 80, "%", share_of_link("fx")),
    Target(
        "Share of a core at a paced 200 MS/s",
        3,
        "%",
        figure("paced", "cpu_percent", "200000000"),
        at_most=True,
    ),
    Target(
        "The same with four measurements",
        8,
        "%",
        figure("paced_four", "cpu_percent", ""),
        at_most=True,
    ),
    Target("Measurements of one stream, of pinned link", 80, "%", share_of_link("shared")),
    Target("Their copies of the input on the device", 1.01, "x", input_held, at_most=True),
    Target("Memory of a block", 256, " MiB", memory_used, at_most=True),
    Target("Memory's spread, windows 10^3 to 10^10", 10, "%", memory_spread, at_most=True),
    Target("Latency, 99th percentile", LATENCY_MS, " ms", live("p99_ms", "steady"), at_most=True),
    Target(
        "Latency when the source goes quiet",
        LATENCY_MS,
        " ms",
        live("p99_ms", "quiet"),
        at_most=True,
    ),
    Target(
        "Delay to the source's other readers",
        LATENCY_MS,
        " ms",
        live("p99_ms", "other_reader"),
        at_most=True,
    ),
    # "No measurable CPU" needs a number. This is 5 ms in the second that is watched.
    Target("Share of a core when idle", 0.5, "%", live("cpu_percent", "idle"), at_most=True),
    VOLK,
    HOST_SHORT,
    Target(
        "CPU sliding totals' time, window 65,536 over 256",
        3,
        "x",
        long_over_short("host_sliding_totals", "cpu"),
        at_most=True,
    ),
    Target(
        "CPU sliding sum, over moving_average, for each core",
        1,
        "x",
        ratio("host_sliding", "cpu", "stock_8MiB", "sum", "msps_a_core"),
    ),
    Target(
        "CPU correlate, over the stock bank, for each core",
        1.5,
        "x",
        ratio("host_sliding", "cpu", "stock_8MiB", "correlate", "msps_a_core"),
    ),
    Target(
        "CPU covariance, over 36 dot products, for each core",
        2,
        "x",
        ratio("host_pairs", "cpu", "cpu_dot_products", key="msps_a_core"),
    ),
    Target(
        "CPU sum and dot_product, over stock chain",
        4,
        "x",
        ratio("host", "cpu", "stock", ("sum", "dot_product")),
    ),
    Target(
        "CPU spectrum, over stock with 8 MiB buffers",
        1,
        "x",
        ratio("host", "cpu", "stock_8MiB", "spectrum"),
    ),
    *(
        Target(f"CPU {job}, over stock", goal, "x", ratio("host_heavy", "cpu", "stock_8MiB", job))
        for job, goal in (("correlate", 2), ("cross_spectrum", 2), ("covariance", 4))
    ),
    *(
        Target(
            f"CPU {job}, over PyTorch",
            goal,
            "x",
            ratio("reduce_cores", "cpu", "torch", job, "msps"),
        )
        for job, goal in OVER_TORCH.items()
    ),
    *(
        Target(
            f"CPU {job}, over {peer}, for each core",
            goal,
            "x",
            ratio("reduce_a_core", "cpu", peer, job, "msps_a_core"),
        )
        for job, (peer, goal) in FOR_EACH_CORE.items()
    ),
    *(
        Target(
            f"A repeated spectrum's time, over {peer}'s",
            3,
            "x",
            ratio("reduce_repeated", who, peer.lower(), key="microseconds"),
            at_most=True,
        )
        for who, peer in (("cpu", "NumPy"), ("cuda", "CuPy"))
    ),
    # "Without waiting" needs a number. A call that waits takes nearly all of the time.
    Target("A repeated correlate, of a busy GPU's time", 5, "%", share_of_busy_time, at_most=True),
    Target("An axis, over one stream", 0.9, "x", over_other_way("reduce_axis", "axis", "flat")),
    Target("stream, over reduce", 0.8, "x", over_other_way("reduce_pieces", "pieces", "whole")),
    Target("The tool's bytes a second, of a plain file's", 0.5, "x", over_plain_file),
    Target("The time of --npy, over a plain spectrum's", 2, "x", over_plain_spectrum, at_most=True),
    Target("detect: bursts that are right", 95, "%", scores("right_percent")),
    Target("detect: the same in a crowded band", 90, "%", scores("right_percent", crowded=True)),
    Target("detect: false boxes in a scene", 1, "", scores("false"), at_most=True),
    Target("detect: median error of the SNR", 1, " dB", scores("snr_error_db"), at_most=True),
    Target(
        "detect: boxes in 10^10 samples of noise",
        10,
        "",
        figure("reduce_noise", "boxes", ""),
        at_most=True,
    ),
    Target("detect on noise, of pinned link", 80, "%", share_of_link("detect", "noise")),
    Target("detect on the scene", 2000, " MS/s", figure("detect", "msps", "plain")),
    Target(
        "CPU detect, over spectrum, for each core",
        0.5,
        "x",
        over_other_way("detect_a_core", "detect", "spectrum", "msps_a_core"),
    ),
    Target(
        "A range-Doppler map, over PyTorch",
        2,
        "x",
        ratio("lags_device", "cuda", "torch", "map", "msps"),
    ),
    Target("cross_correlate, of pinned link", 80, "%", share_of_link("lags", ("map", "delays"))),
    Target("The same with clutter", 500, " MS/s", figure("lags", "msps", "clutter")),
    Target(
        "CPU range-Doppler map, over SciPy, for each core",
        1.5,
        "x",
        ratio("lags_a_core", "cpu", "scipy.fft", key="msps_a_core"),
    ),
    Target(
        "Its time with clutter, over that without",
        3,
        "x",
        against(
            (("lags_a_core", "map", "cpu"), ("lags_a_core", "clutter", "cpu")), key="msps_a_core"
        ),
        at_most=True,
    ),
    Target(
        "GPS with 20 dwells, over PyTorch",
        3,
        "x",
        ratio("lags_device", "cuda", "torch", "gps", "msps"),
    ),
    Target(
        "The memory of those dwells", 1024, " MiB", figure("dwells", "memory_mib", ""), at_most=True
    ),
]


def crossover(results: Results) -> str:
    """Says below which paced rate the CPU backend costs the host less than the GPU does."""
    excess = sorted(
        (float(gpu.name) / 1e6, gpu.figure("cpu_percent") - cpu.figure("cpu_percent"))
        for gpu in results.of("paced", "cuda")
        if (cpu := results.find("paced", gpu.name, "cpu"))
        and not gpu.error
        and "cpu_percent" in cpu.figures
    )
    if not excess:
        return ""
    dearer = [index for index, (_, extra) in enumerate(excess) if extra >= 0]
    if not dearer:
        return f"The GPU takes less of a core at every rate tried, from {excess[0][0]:g} MS/s."
    if dearer[-1] == len(excess) - 1:
        return f"The CPU backend takes less of a core even at {excess[-1][0]:g} MS/s."
    (slow, above), (fast, below) = excess[dearer[-1]], excess[dearer[-1] + 1]
    rate = slow + (fast - slow) * above / (above - below)  # both costs grow linearly with the rate
    return f"The CPU backend takes less of a core below about {rate:.0f} MS/s."
