# SPDX-License-Identifier: GPL-3.0-or-later
"""cureduce.reduce on CuPy and PyTorch arrays. These need no GNU Radio."""

from math import inf

import numpy as np
import pytest
from array_support import JOBS, TWO_TONES, Foreign, ports_of, reduce, signals, stream, two_tones


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        if not self.module.cuda.is_available():
            pytest.skip("no GPU for CuPy")
        self.array, self.host = self.module.asarray, self.module.asnumpy

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def wait(self):
        self.module.cuda.Device().synchronize()

    def bytes_in_use(self):
        return self.module.get_default_memory_pool().total_bytes()


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("no GPU for PyTorch")

    def array(self, x):
        return self.module.from_numpy(x).cuda()

    def host(self, x):
        return x.cpu().numpy()

    def side_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())

    def wait(self):
        self.module.cuda.synchronize()

    def bytes_in_use(self):
        return self.module.cuda.memory_reserved()


@pytest.fixture(params=[CuPy, Torch])
def library(request):
    return request.param()


def samples(seed=0):
    return np.random.default_rng(seed).integers(-3000, 3000, (200_077, 2), np.int16)


def assert_agree(library, name, got, expected):
    for ours, right in zip(ports_of(got), ports_of(expected), strict=True):
        assert (library.host(ours).dtype, ours.shape) == (right.dtype, right.shape)
        rough = name in ("spectrum", "correlate")
        np.testing.assert_allclose(library.host(ours), right, 1e-3 if rough else 1e-6, 1e-3 * rough)


@pytest.mark.parametrize(
    ("name", "inputs", "options"),
    [
        ("power", 1, {}),
        ("sum", 1, {"window": 100, "out": "sc64"}),
        ("sum", 1, {"window": 100, "cumulative": True, "tail": "emit"}),
        ("mean_stddev", 1, {"window": 9000, "hop": 3, "partial": True}),
        ("dot_product", 1, {"window": 100, "taps": [1, 2, 3, 4j] * 25}),
        ("distance", 2, {"order": inf}),
        ("min_max", 1, {"window": 7, "indices": True}),
        ("histogram", 1, {"quantiles": (0.5, 0.9)}),
        ("covariance", 3, {"window": 5000, "out": "sc64"}),
        ("spectrum", 1, {"fft_size": 256, "overlap": 0.5, "kurtosis": True}),
        ("correlate", 1, {"window": 999, "templates": samples()[500:600] @ [1, 1j]}),
    ],
)
def test_it_gives_what_numpy_arrays_give(library, name, inputs, options):
    arrays = [samples(seed) for seed in range(inputs)]
    expected = reduce(name, *arrays, dtype="sc16", **options)
    on_gpu = list(map(library.array, arrays))
    got = reduce(name, *on_gpu, dtype="sc16", **options)
    assert_agree(library, name, got, expected)
    assert all(type(port) is type(on_gpu[0]) for port in ports_of(got))
    assert all(port.device == on_gpu[0].device for port in ports_of(got))


# With a long history, one window's states cross the link in several pieces.
@pytest.mark.parametrize(("repeats", "history"), [(1, 250), (1, 16), (15, 20_000)])
def test_boxes_are_those_of_the_same_gpu_from_the_host(library, repeats, history):
    x, options = np.tile(two_tones(), repeats), TWO_TONES | {"history": history}
    on_gpu = library.array(x)
    with library.side_stream():
        got = reduce("detect", on_gpu, **options)
        assert all(type(column) is type(on_gpu) for column in got)
        got = list(map(library.host, got))
    assert len(got[0]) >= 2 * repeats
    for ours, right in zip(got, reduce("detect", x, backend="cuda", **options), strict=True):
        np.testing.assert_allclose(ours, right, 1e-5)


def test_many_inputs_element_by_element(library):
    arrays = [samples(seed).astype(np.float32) for seed in range(3)]
    got = reduce("max_every", *map(library.array, arrays))
    assert (library.host(got) == np.max(arrays, 0)).all()


@pytest.mark.parametrize(("name", "options"), [("min_max", {}), ("histogram", {"bins": 2})])
def test_an_array_that_another_stream_is_still_writing(library, name, options):
    x = library.array(np.full(1 << 26, -200, np.float32))
    reduce(name, x, **options)  # so that nothing is left to load or allocate
    library.host(x[:1])
    with library.side_stream():
        for _ in range(201):  # tens of milliseconds, all queued before the first has run
            x += 1
        got = reduce(name, x, **options)
        answer = library.host(got.min if name == "min_max" else got).tolist()
    assert answer == (1 if name == "min_max" else [0, len(x)])


def test_other_layouts_are_copied_and_never_misread(library):
    x = samples()[:1000]
    on_gpu, exact = library.array(x), {"dtype": "sc16", "out": "sc64"}
    for cut in (lambda a: a[::3], lambda a: a.reshape(-1)[1:-1], lambda a: a.T):
        assert (
            library.host(reduce("sum", cut(on_gpu), **exact)).tolist()
            == reduce("sum", cut(x), **exact).tolist()
        )
    z = (x @ [1, 1j]).astype(np.complex64)
    assert library.host(reduce("sum", library.array(z).conj())) == reduce("sum", z).conjugate()


def test_a_contiguous_array_is_not_copied(library):
    x = library.array(np.ones(3 << 26, np.float32))
    before = library.bytes_in_use()
    assert library.host(reduce("sum", x)) == len(x)
    assert library.bytes_in_use() - before < len(x)


def test_ctrl_c_ends_a_long_call(library, ctrl_c_after):
    x = library.array(np.ones(1 << 27, np.complex64))
    options = {"templates": np.ones((64, 20_000)), "frequencies": np.linspace(0, 0.1, 1000)}
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_after(1.5)
        reduce("correlate", x, **options)  # would take minutes
    assert library.host(reduce("sum", x[:5])) == 5


def test_mismatches_are_named(library):
    x = samples()[:, 0].copy()
    on_gpu = library.array(x)
    with pytest.raises(ValueError, match=r"one device, not .* on GPU 0 and NumPy"):
        reduce("distance", on_gpu, x)
    with pytest.raises(ValueError, match="lengths differ"):
        reduce("distance", on_gpu, on_gpu[1:])
    with pytest.raises(ValueError, match="types differ: s16 and f32"):
        reduce("distance", on_gpu, library.array(x.astype(np.float32)))
    with pytest.raises(ValueError, match="too short"):
        reduce("sum", on_gpu, window=1e6)
    with pytest.raises(ValueError, match=r"backend='cpu' .* on GPU 0"):
        reduce("sum", on_gpu, backend="cpu")


def test_a_tensor_on_the_cpu_or_with_a_gradient():
    torch = Torch().module
    for device in ("cpu", "cuda"):
        total = reduce("sum", torch.ones(5, device=device, requires_grad=True))
        assert (total.item(), total.device.type) == (5, device)


RUNNING = [
    # Running totals go in groups of 256, up to 8 bins; then of 16, up to 4,095.
    *(("sum", vlen, {"window": 2, "out": "sc64"}) for vlen in (1, 8, 9, 4095, 4096)),
    *(("mean_stddev", 1, {"window": window}) for window in (2, 781, 782, 40_000, 32_768)),
    ("min_max", 1, {"window": 3, "indices": True}),
    ("min_max", 3, {"window": 30_000, "indices": True}),
    ("dot_product", 1, {"window": 100, "lag": 5}),
    ("dot_product", 1, {"window": 100, "taps": [1, 2, 3, 4j] * 25}),
    ("histogram", 1, {"window": 300, "bins": 8, "low": -3000, "high": 3000}),
    ("histogram", 1, {"window": 70_000, "quantiles": [0.5]}),
    ("covariance", 1, {"window": 300, "inputs": 1}),
    ("spectrum", 1, {"window": 7, "fft_size": 64}),
    ("correlate", 1, {"window": 500, "templates": samples()[500:600] @ [1, 1j]}),
]


@pytest.mark.parametrize("cumulative", [False, True])
@pytest.mark.parametrize(("name", "vlen", "options"), RUNNING)
def test_tails_and_running_totals(library, name, vlen, options, cumulative):
    x = samples()[: len(samples()) // vlen * vlen].reshape(-1, vlen, 2)
    x = x[:, 0] if vlen == 1 else x
    options = options | {"dtype": "sc16", "cumulative": cumulative, "tail": "emit"}
    expected, got = reduce(name, x, **options), reduce(name, library.array(x), **options)
    assert_agree(library, name, got, expected)


def test_running_totals_of_more_states_than_are_held_at_once(library):
    x = library.array(np.ones(40_000_001, np.int8))
    totals = library.host(reduce("sum", x, window=2, cumulative=True, tail="emit", out="s64"))
    assert (totals == np.minimum(2 * np.arange(1, 20_000_002), 40_000_001)).all()


@pytest.mark.parametrize("items", [2048, 2501])  # streams that can be joined as they lie, and not
@pytest.mark.parametrize("axis", [0, 2])
@pytest.mark.parametrize(("name", "inputs", "options"), JOBS)
def test_an_axis_gives_what_numpy_arrays_give(library, name, inputs, options, axis, items):
    arrays = [np.moveaxis(x, 2, axis).copy() for x in signals(inputs, (3, 2, items), name)]
    expected = ports_of(reduce(name, *arrays, axis=axis, **options))
    got = ports_of(reduce(name, *map(library.array, arrays), axis=axis, **options))
    for ours, right in zip(map(library.host, got), expected, strict=True):
        assert (ours.dtype, ours.shape) == (right.dtype, right.shape)
        np.testing.assert_allclose(ours, right, 1e-3, 1e-4 * abs(right).max())


@pytest.mark.parametrize("element", ["bool", "float16", "int64", "float64"])
def test_types_are_converted_on_the_gpu(library, element):
    x = (np.arange(64) % 3).astype(element)
    got = reduce("spectrum", library.array(x), fft_size=16)
    assert_agree(library, "spectrum", got, reduce("spectrum", x, fft_size=16))


def test_bfloat16_is_read_as_single_precision():
    torch = Torch().module
    for device in ("cpu", "cuda"):
        assert reduce("sum", torch.ones(1001, device=device, dtype=torch.bfloat16)).item() == 1001


def test_an_array_that_speaks_only_dlpack(library):
    (x,) = signals(1, (3, 500))
    got = reduce("power", Foreign(library.array(x)), axis=-1)
    assert type(got) is np.ndarray
    np.testing.assert_allclose(got, reduce("power", x, axis=-1), 1e-6)
    with pytest.raises(ValueError, match="make it contiguous"):
        reduce("power", Foreign(library.array(x)[:, ::2]), axis=-1)


def test_kept_plans_serve_calls_on_two_streams(library):
    arrays = signals(2, (1 << 20,))
    template, on_gpu = arrays[0][700:1700], list(map(library.array, arrays))
    library.host(on_gpu[1][:1])
    expected = [reduce("correlate", x, templates=template).index for x in arrays]
    got = []
    for x in on_gpu * 4:
        with library.side_stream():
            got.append(reduce("correlate", x, templates=template).index)
    library.wait()
    assert [library.host(each) for each in got] == expected * 4


def test_a_stream_refuses_arrays_on_a_gpu(library):
    with pytest.raises(ValueError, match="on a GPU"):
        stream("sum", window=2).push(library.array(np.ones(4)))
