# SPDX-License-Identifier: GPL-3.0-or-later
"""Flowgraphs of File Source, our block, File Sink, checked against the same call in Python."""

from dataclasses import dataclass, field

import numpy as np
from companion_support import Flowgraph
from gnuradio import blocks, cureduce, gr

# How a user reaches each type from a stock block: the port, its vector length, and NumPy's type.
STOCK_PORTS = {
    "u8": ("byte", 1, "u1"),
    "s8": ("byte", 1, "i1"),
    "u16": ("short", 1, "u2"),
    "s16": ("short", 1, "i2"),
    "u32": ("int", 1, "u4"),
    "s32": ("int", 1, "i4"),
    "s64": ("int", 2, "i8"),
    "f32": ("float", 1, "f4"),
    "f64": ("float", 2, "f8"),
    "cu8": ("byte", 2, "u1"),
    "sc8": ("byte", 2, "i1"),
    "sc16": ("short", 2, "i2"),
    "sc32": ("int", 2, "i4"),
    "sc64": ("int", 4, "i8"),
    "fc32": ("complex", 1, "f4"),
    "fc64": ("complex", 2, "f8"),
}
PORT_BYTES = {"byte": 1, "short": 2, "int": 4, "float": 4, "complex": 8}
SAMPLES = 240
SMALL_BATCH = 4096  # keeps the buffers of a flowgraph with many chains small


CATALOG = {row["name"]: row for row in cureduce._native.reductions()}


def options_of(block):
    return [option["name"] for option in CATALOG[block]["options"]]


def sizes(block):
    """Small values for those that it must be given."""
    small = {"fft_size": 16, "templates": [[1, 2j, -3], [4, 5, 6]], "window": 5, "lags": 2}
    return {name: size for name, size in small.items() if name in options_of(block)}


@dataclass
class Chain:
    block: str
    keywords: dict  # of the Python call
    dialog: dict = field(default_factory=dict)  # Companion's parameters, if not the same

    def input_types(self):
        first = self.keywords["dtype"]
        if "inputs" in options_of(self.block) and not self.keywords.get("interleaved"):
            return [first] * self.keywords.get("inputs", 2)
        if len(CATALOG[self.block]["inputs"]) == 2 and not {"taps", "lag"} & set(self.keywords):
            return [first, self.keywords.get("dtype_b") or first]
        return [first]

    def item_samples(self):
        inputs = self.keywords["inputs"] if self.keywords.get("interleaved") else 1
        return self.keywords.get("vlen", 1) * inputs


def item_bytes(sample_type, vlen):
    port, lanes, _ = STOCK_PORTS[sample_type]
    return PORT_BYTES[port] * lanes * vlen


def stock_port(sample_type, vlen):
    port, lanes, _ = STOCK_PORTS[sample_type]
    return {"type": port, "vlen": lanes * vlen}


class Chains:
    """Many chains in one flowgraph. Each input type and port has one source, which they share."""

    def __init__(self, folder, backend, chains, flowgraph=None):
        self.folder, self.chains = folder, chains
        self.tuning = {"backend": backend, "batch_bytes": SMALL_BATCH}
        self.flowgraph = flowgraph or Flowgraph("chains")
        self.sources = {}
        self.references = []
        for index, chain in enumerate(chains):
            self._add(f"chain_{index}", chain)

    def _add(self, name, chain):
        reference = getattr(cureduce, chain.block)(**chain.keywords, **self.tuning)
        self.flowgraph.add(
            f"cureduce_{chain.block}", name, **(chain.dialog or chain.keywords), **self.tuning
        )
        sources = [
            self._source(sample_type, chain.item_samples(), port)
            for port, sample_type in enumerate(chain.input_types())
        ]
        for port, source in enumerate(sources):
            self.flowgraph.connect(source, 0, name, port)
        for port, info in enumerate(reference.ports()):
            sink = f"{name}_{port}"
            shape = stock_port(info["type"], info["vlen"])
            self.flowgraph.add("blocks_file_sink", sink, file=f'"{self.folder / sink}"', **shape)
            self.flowgraph.connect(name, port, sink, 0)
        self.references.append((name, reference, sources))

    def _source(self, sample_type, vlen, port):
        name = f"source_{sample_type}_{vlen}_{port}"
        if name not in self.sources:
            self.sources[name] = item_bytes(sample_type, vlen)
            part = np.dtype(STOCK_PORTS[sample_type][2])
            count = SAMPLES * item_bytes(sample_type, 1) // part.itemsize
            low = 0 if part.kind == "u" else -128
            values = np.random.default_rng(port).integers(low, 128, count)
            values.astype(part).tofile(self.folder / name)
            self.flowgraph.add(
                "blocks_file_source",
                name,
                file=f'"{self.folder / name}"',
                repeat=False,
                **stock_port(sample_type, vlen),
            )
        return name

    def check_outputs(self):
        """Once the generated program has run, its files must hold what Python's blocks give."""
        top = gr.top_block()
        readers = {
            name: blocks.file_source(size, str(self.folder / name))
            for name, size in self.sources.items()
        }
        sinks = []
        for chain, (name, reference, sources) in zip(self.chains, self.references, strict=True):
            for port, source in enumerate(sources):
                top.connect(readers[source], (reference, port))
            for port, info in enumerate(reference.ports()):
                sink = blocks.vector_sink_b(item_bytes(info["type"], info["vlen"]), 1)
                top.connect((reference, port), sink)
                sinks.append((chain, f"{name}_{port}", sink, STOCK_PORTS[info["type"]][2]))
        top.run()

        for chain, file, sink, part in sinks:
            given, expected = (self.folder / file).read_bytes(), bytes(sink.data())
            assert expected, chain
            if chain.block.endswith(("spectrum", "correlate")):  # FFTW may plan differently there
                given, expected = np.frombuffer(given, part), np.frombuffer(expected, part)
                np.testing.assert_allclose(given, expected, 1e-3, 1e-3, err_msg=str(chain))
            else:
                assert given == expected, chain


def _option_chains():
    def chain(block, dtype, dialog=None, **keywords):
        keywords = {"dtype": dtype, **keywords}
        if not block.endswith("_every"):
            keywords.setdefault("window", 4)
        return Chain(block, keywords, {**keywords, **(dialog or {})})

    ramp = list(range(1, 17))
    return [
        chain("sum", "s16", out="s8", scale=3, window=7, tail="emit"),
        chain("sum", "f64", vlen=3, cumulative=True, sample_rate=0, max_latency=0.5),
        chain("mean", "sc16", vlen=3, per_bin=False, transfer="staged", reset_tag="rx_freq"),
        chain("mean", "cu8", {"window": "2**4", "vlen": "1 + 1"}, window=16, vlen=2),
        chain("mean", "f32", {"window": "1e1", "sample_rate": "2e6"}, window=10),
        chain("mean", "f32", {"window": "0.7 / 0.1", "vlen": "0.3 / 0.1"}, window=7, vlen=3),
        chain("stddev", "sc8", ddof=0, rate_tag=""),
        chain("mean_stddev", "sc16", out="sc64", vlen=2, ddof=2),
        chain("dot_product", "fc32", conjugate=True, normalize=True),
        chain("dot_product", "s16", dtype_b="sc16", normalize=True, out="fc64"),
        chain("dot_product", "s16", taps=[1, -2, 0.1, 4]),
        chain("dot_product", "f32", taps=[1, 2j, 3, 4], conjugate=True),
        chain("dot_product", "f64", taps=[1 + 0j, 2, 3, 4]),
        chain("dot_product", "s8", taps=[1, 2, 3, 4], dtype_b="fc64"),
        chain("dot_product", "cu8", taps=[1, 2, 3, 4], vlen=2),
        chain("dot_product", "sc16", lag=3, hop=1, conjugate=True, normalize=True),
        chain("mean", "f32", {"hop": "0.3 / 0.1"}, hop=3, partial=True),
        chain("correlate", "sc8", templates=[1, -2j, 3], frequencies=[0, 0.1], threshold=0.5),
        chain("correlate", "fc32", templates=[[1, 2], [3, -4]], normalize=False, tail="emit"),
        chain("correlate", "fc32", templates=[1, 2], dwells=3),
        chain(
            "correlate",
            "fc32",
            {"frequencies": [], "frequencies_hz": "[-10, 2 * 10]", "sample_rate": "50 + 50"},
            templates=[1, 2j],
            frequencies=[-0.1, 0.2],
        ),
        chain(
            "cross_correlate",
            "f32",
            {"dopplers": 0, "dopplers_hz": "1 + 2.5", "sample_rate": 96},
            lags=1,
            window=32,
            dopplers=2,
        ),
        chain("cross_correlate", "sc8", lags=(-1, 3), normalize=False, cumulative=True),
        chain(
            "cross_correlate",
            "fc32",
            lags=2,
            window=20,
            dopplers=1,
            segment=4,
            clutter=(0, 1),
            db=True,
        ),
        chain("power", "cu8", db=True, scale=-2),
        chain("min_max", "sc8", indices=True, vlen=2),
        chain("clip_count", "s16", low=-50, high=20.5),
        chain("clip_count", "fc32", high=100, out="f32"),
        chain("min_every", "s16", inputs=3, vlen=2),
        chain("max_every", "f64", inputs=4),
        chain("spectrum", "sc8", fft_size=20, taper="flattop", db=True, cumulative=True),
        chain(
            "spectrum", "fc32", {"taper": "custom", "taper_values": ramp}, fft_size=16, taper=ramp
        ),
        chain("spectrum", "s16", fft_size=18, overlap=0.5, taps_per_bin=2, kurtosis=True),
        chain("covariance", "sc8", inputs=3, interleaved=True, vlen=2, average=False, out="sc32"),
        chain("covariance", "f32", inputs=4, triangle=True, normalize=True, hop=2),
        chain("cross_spectrum", "s8", fft_size=16, inputs=3, interleaved=True, triangle=True),
        chain("cross_spectrum", "fc32", fft_size=16, scaling="density", sample_rate=2),
        chain("norm", "sc16", {"order": "1e999"}, order=float("inf"), out="s16"),
        chain("norm", "f32", squared=True, vlen=2),
        chain("distance", "u32", order=1, average=True, out="s64"),
        chain("zero_crossings", "s8", rule="half", hop=3),
        chain("histogram", "cu8", bins=5, low=-100, high=-0.5, quantiles=[0.5, 0.9], vlen=2),
        chain("histogram", "f64", bins=3, high=90, quantiles=[0.25], out="f32"),
        chain("min_max", "s32", absolute=True, out="u32"),
        chain("relative_error", "u8", worst=True),
        chain("clip_count", "s32", low=-9, high=70, inside=True),
        chain("clip_count", "f32", high=-5, side="high"),
        chain("power", "cu8", {"full_scale": "'auto'"}, full_scale="auto", db=True),
        chain("min_max", "sc16", full_scale=100, indices=True, outputs=["max", "max_index"]),
        chain("mean_stddev", "sc8", {"outputs": "'stddev'"}, outputs="stddev"),
    ]


# Every option away from its default at least once, under the ids that Python uses.
OPTION_CHAINS = _option_chains()
