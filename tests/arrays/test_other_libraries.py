# SPDX-License-Identifier: GPL-3.0-or-later
"""Arrays and results as they pass to and from DLPack, JAX, pickle and Dask."""

import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from array_support import Foreign, assert_same_bits, package, reduce, signals, stream

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_an_array_that_speaks_only_dlpack_is_read_where_it_lies():
    x = np.ones(1 << 20)
    tracemalloc.start()
    try:
        assert reduce("sum", Foreign(x)) == len(x)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 8
    finally:
        tracemalloc.stop()


@pytest.fixture(params=["cpu", "gpu"])
def jax_on(request, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    if request.param == "gpu" and jax.default_backend() != "gpu":
        pytest.skip("no GPU for JAX")
    return jax, jax.devices(request.param)[0]


def test_jax_gets_its_own_arrays_on_their_device(jax_on):
    jax, device = jax_on
    (x,) = signals(1, (700, 3))
    options = {"axis": 0, "window": 200, "indices": True}
    got = reduce("min_max", jax.device_put(x.real, device), **options)
    assert all(isinstance(port, jax.Array) and port.devices() == {device} for port in got)
    assert_same_bits(tuple(map(np.asarray, got)), reduce("min_max", x.real, **options))


def test_jax_keeps_results_of_64_bits(jax_on):
    jax, device = jax_on
    x = jax.device_put(np.full(3, 2**31 - 1, np.int32), device)
    assert np.asarray(reduce("sum", x, out="s64")) == 3 * (2**31 - 1)


def test_jax_has_bfloat16(jax_on):
    jax, device = jax_on
    assert reduce("sum", jax.device_put(np.ones(1001), device).astype("bfloat16")) == 1001


def test_a_traced_array_is_refused(jax_on):
    with pytest.raises(ValueError, match="outside jit"):
        jax_on[0].jit(lambda x: reduce("sum", x))(np.ones(4, np.float32))


def test_results_open_in_another_process():
    x = np.arange(6.0)
    answers = [reduce("min_max", x, window=3), stream("mean_stddev", window=3).push(x)]
    assert [type(each) for each in pickle.loads(pickle.dumps(answers))] == list(map(type, answers))
    code = "import pickle, sys; a, b = pickle.load(sys.stdin.buffer); print(a.max, b.stddev)"
    said = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(answers))
    assert said == b"[2. 5.] [1. 1.]\n"


def test_a_stored_pickle_still_opens():
    module = f"{package.__name__}.arrays.results"
    stored = f"c{module}\nrestore\n(Vmin_max\n(Vmin\nVmax\nt(F1.0\nF2.0\nttR."
    assert pickle.loads(stored.encode())._asdict() == {"min": 1, "max": 2}


def test_dask_shares_a_folder_between_two_processes(tmp_path):
    distributed = pytest.importorskip("distributed")
    pytest.importorskip("cureduce")
    for n in range(1, 4):
        tone = 1000 * np.exp(2j * np.pi * np.arange(8192) * n / 8)
        tone.view(float).round().astype(np.int16).tofile(tmp_path / f"{n}.cs16")
    (tmp_path / "short.cs16").write_bytes(bytes(40))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        command = [
            EXAMPLES / "many_machines.py",
            tmp_path,
            "--scheduler",
            cluster.scheduler_address,
        ]
        done = subprocess.run(
            [sys.executable, *command], capture_output=True, text=True, timeout=120
        )
    assert done.stdout.splitlines() == [
        *(f"{n}.cs16: 60.0 dB at {n / 8:.3f} cycles a sample" for n in range(1, 4)),
        "short.cs16: failed: the array is too short: it has 10 items, and a result needs 1024",
    ]
    assert done.returncode == 1
