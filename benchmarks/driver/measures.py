# SPDX-License-Identifier: GPL-3.0-or-later
"""How each value that a target judges is worked out from the measurements."""

import math
from collections.abc import Callable, Collection

from .results import Measurement, Results

# A value for each case that was run with what it is compared to. NaN is a failure.
Values = dict[str, float]
Case = tuple[str, str, str]  # section, name and who

MEMORY_WINDOWS = 3
PEERS = ("cub", "cub_reduce", "cupy", "torch")


def worst_max(values: Collection[float]) -> float:
    """max() that a NaN in any place spoils."""
    return math.nan if any(map(math.isnan, values)) else max(values)


def figure(section: str, key: str, starts: str | tuple[str, ...]) -> Callable[[Results], Values]:
    """One figure of the GPU's cases whose names start so."""
    return lambda results: {
        m.name: m.figure(key) for m in results.of(section, "cuda") if m.name.startswith(starts)
    }


def ratio(
    section: str, who: str, peer: str, starts: str | tuple[str, ...] = "", key: str = "gbps"
) -> Callable[[Results], Values]:
    return lambda results: {
        m.name: m.figure(key) / other.figure(key)
        for m in results.of(section, who)
        if m.name.startswith(starts) and (other := results.find(section, m.name, peer))
    }


def is_elementwise(measurement: Measurement) -> bool:
    return "_every" in measurement.name


def share_of_read(section: str) -> Callable[[Results], Values]:
    def values(results: Results) -> Values:
        ceiling = results.ceiling("read")
        return {
            m.name: 100
            * m.figure("total_gbps" if section == "short" or is_elementwise(m) else "gbps")
            / ceiling.figure("gbps")
            for m in results.of(section, "cuda")
            if ceiling
        }

    return values


def share_of_link(section: str, starts: str | tuple[str, ...] = "") -> Callable[[Results], Values]:
    def values(results: Results) -> Values:
        ceiling = results.ceiling("link")
        return {
            m.name: 100 * m.figure("gbps") / ceiling.figure("gbps")
            for m in results.of(section, "cuda")
            if ceiling and not is_elementwise(m) and m.name.startswith(starts)
        }

    return values


def input_held(results: Results) -> Values:
    """The device's copies of the stream, where two blocks hold one."""
    two = results.find("shared", "measurements 2", "cuda")
    return {
        m.name: m.figure("input_mib") / two.figure("input_mib")
        for m in results.of("shared", "cuda")
        if two and int(m.name.split()[-1]) > 2
    }


def over_best_peer(results: Results) -> Values:
    values = {}
    for ours in results.of("peers", "cuda"):
        rates = [m.figure("gbps") for who in PEERS if (m := results.find("peers", ours.name, who))]
        if rates and ours.name.startswith("sum "):
            values[ours.name] = ours.figure("gbps") / worst_max(rates)
    return values


def windowed_over_stock(results: Results) -> Values:
    ratios = ratio("link", "cuda", "stock")(results)
    return {name: value for name, value in ratios.items() if "_every" not in name}


def share_of_writer(results: Results) -> Values:
    return {
        m.name: 100 * m.figure("gbps") / m.figure("alone_gbps")
        for m in results.of("writer", "cuda")
    }


def over_volk(results: Results) -> Values:
    return {m.name: m.figure("gbps") / m.figure("volk_gbps") for m in results.of("volk")}


def against(*pairs: tuple[Case, Case], key: str = "gbps") -> Callable[[Results], Values]:
    """Each first case's figure over the second's."""
    return lambda results: {
        ours.name: ours.figure(key) / other.figure(key)
        for first, second in pairs
        if (ours := results.find(*first)) and (other := results.find(*second))
    }


def sliding(reduction: str, window: int, who: str = "cuda") -> Case:
    return "sliding_device", f"{reduction} f32 {window}", who


def long_over_short(section: str, who: str) -> Callable[[Results], Values]:
    """The time of a window of many hops, over that of a window of one."""
    jobs = "histogram f32", "covariance fc32"
    pairs = (((section, f"{job} 65536", who), (section, f"{job} 256", who)) for job in jobs)
    return against(*pairs, key="milliseconds")


def spectra_over_torch(results: Results) -> Values:
    return {
        m.name: m.figure("msps") / other.figure("msps")
        for m in results.of("reduce_spectrum", "cuda")
        if (other := results.find("reduce_spectrum", m.name.replace("sc8", "fc32"), "torch"))
    }


def over_other_way(
    section: str, way: str, other_way: str, key: str = "msps"
) -> Callable[[Results], Values]:
    """A case's last word is its way."""
    return lambda results: {
        m.name: m.figure(key) / other.figure(key)
        for m in results.of(section)
        if m.name.endswith(way)
        and (other := results.find(section, m.name.removesuffix(way) + other_way, m.who))
    }


def scores(key: str, crowded: bool = False) -> Callable[[Results], Values]:
    return lambda results: {
        f"{m.name} {m.who}": m.figure(key)
        for m in results.of("detect_scores")
        if (m.name == "crowded") == crowded
    }


def share_of_busy_time(results: Results) -> Values:
    return {
        m.name: 100 * m.figure("milliseconds") / m.figure("busy_ms")
        for m in results.of("reduce_waiting")
    }


def over_plain_file(results: Results) -> Values:
    return {m.name: m.figure("gbps") / m.figure("plain_gbps") for m in results.of("tool")}


def over_plain_spectrum(results: Results) -> Values:
    return {m.name: m.figure("seconds") / m.figure("plain_seconds") for m in results.of("tool_npy")}


def memory_used(results: Results) -> Values:
    """Device memory is the larger of the block's count and the driver's."""
    return {
        m.name: m.figure("pinned_mib") + max(m.figure("device_mib"), m.figure("driver_mib"))
        for m in results.of("memory", "cuda")
    }


def memory_spread(results: Results) -> Values:
    by_job: dict[str, list[float]] = {}
    for m in results.of("memory", "cuda"):
        used = m.figure("pinned_mib") + m.figure("device_mib")
        # A running block that counts no memory has counted wrongly.
        by_job.setdefault(m.name.rsplit(" ", 1)[0], []).append(used or math.nan)
    return {
        job: 100 * (worst_max(used) / min(used) - 1)
        for job, used in by_job.items()
        if len(used) == MEMORY_WINDOWS
    }


def live(key: str, starts: str) -> Callable[[Results], Values]:
    """These hold on the GPU or, where there is none, on the CPU backend."""
    return lambda results: {
        f"{m.name} {m.who}": m.figure(key)
        for m in results.of("latency", "cuda") or results.of("latency", "cpu")
        if m.name.startswith(starts)
    }
