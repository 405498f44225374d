# SPDX-License-Identifier: GPL-3.0-or-later
"""The CPU backend's threads change no bit, keep to their limit, and survive a fork."""

import os
from math import inf

import numpy as np
import pytest
from gnuradio import cureduce
from gnuradio.cureduce import reduce

from .harness import bits, run
from .samples import noise
from .test_dependencies import run_python

several_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is one core")
TEMPLATES = noise("f32", 40 * 300).reshape(40, 300)

# Each is long enough to be shared, and between them they take every loop that can be.
CALLS = [
    ("sum", 1, {}),
    ("sum", 1, {"window": 2}),
    ("sum", 1, {"window": 3, "cumulative": True, "tail": "emit"}),
    ("sum", 1, {"window": 4099, "hop": 1, "out": "fc64"}),
    ("power", 1, {"window": 1000, "hop": 250, "partial": True}),
    ("mean_stddev", 1, {"window": 300, "hop": 1}),
    ("stddev", 1, {"window": 9001, "hop": 7}),
    ("mean_stddev", 1, {"window": 333, "vlen": 1000, "cumulative": True}),
    ("min_max", 1, {"window": 50, "hop": 3, "vlen": 5, "indices": True}),
    ("dot_product", 1, {"window": 70_001, "lag": 9}),
    ("distance", 2, {"window": 1000, "order": inf}),
    ("histogram", 1, {"window": 900, "hop": 300, "quantiles": [0.5]}),
    ("covariance", 5, {"window": 100_003}),
    ("covariance", 1, {"window": 701, "inputs": 200, "interleaved": True}),
    ("spectrum", 1, {"fft_size": 1000, "window": 1, "db": True}),
    ("spectrum", 1, {"fft_size": 512, "window": 999, "overlap": 0.5, "kurtosis": True}),
    ("spectrum", 1, {"fft_size": 16384, "window": 11, "taps_per_bin": 2}),
    ("cross_spectrum", 3, {"fft_size": 250, "window": 1001}),
    ("correlate", 1, {"templates": TEMPLATES[:1], "window": 10}),
    ("correlate", 1, {"templates": TEMPLATES, "window": 700_001, "frequencies": [0, 0.01]}),
]


def bytes_of(answer):
    return [port.tobytes() for port in (answer if isinstance(answer, tuple) else [answer])]


@several_cores
@pytest.mark.parametrize(("name", "inputs", "options"), CALLS)
def test_the_bits_do_not_depend_on_threads(name, inputs, options):
    raws = [noise("fc32", 2_000_000, seed) for seed in range(inputs)]
    options = options | {"dtype": "fc32"}
    alone = bytes_of(reduce(name, *raws, threads=1, **options))
    for threads in (0, 2, 1000):
        assert bytes_of(reduce(name, *raws, threads=threads, **options)) == alone
    if "window" in options:
        counted = {"inputs": inputs} if inputs > 2 else {}
        block = getattr(cureduce, name)(backend="cpu", **options, **counted)
        assert bits(run(block, *raws)) == alone


@several_cores
def test_elementwise_results_are_shared_too():
    raws = [noise("f32", 3_000_001, seed) for seed in range(3)]
    assert np.array_equal(reduce("max_every", *raws), np.max(raws, axis=0))


@pytest.mark.parametrize("threads", [-1, 1.5, "all"])
def test_a_bad_number_of_threads_is_refused(threads):
    with pytest.raises((ValueError, TypeError), match="threads"):
        reduce("sum", np.ones(4, np.float32), threads=threads)


PRELUDE = """
        import os, threading
        import numpy as np
        from gnuradio.cureduce import reduce
        x = np.random.default_rng(0).random(1 << 23, np.float32)
        def helpers_started(**options):
            before = set(os.listdir("/proc/self/task"))
            total = reduce("sum", x, out="f64", **options)
            return total, len(set(os.listdir("/proc/self/task")) - before)
"""


@several_cores
def test_one_thread_and_small_jobs_start_no_helper_and_all_calls_share_one_pool():
    run_python(
        PRELUDE
        + """
        tasks = len(os.listdir("/proc/self/task"))
        reduce("sum", x[:10_000])
        assert len(os.listdir("/proc/self/task")) == tasks
        assert helpers_started(threads=1)[1] == 0
        assert helpers_started()[1] > 0
        callers = [threading.Thread(target=reduce, args=("histogram", x)) for _ in range(8)]
        finished = threading.Barrier(9)
        for caller in callers:
            caller.run = lambda run=caller.run: (run(), finished.wait(), finished.wait())
            caller.start()
        finished.wait()
        helpers = len(os.listdir("/proc/self/task")) - tasks - len(callers)
        finished.wait()
        assert helpers < len(os.sched_getaffinity(0)), helpers
        """
    )


def test_a_process_that_may_run_on_one_core_starts_no_helper():
    run_python(
        PRELUDE
        + """
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        assert helpers_started()[1] == 0
        """
    )


@several_cores
def test_a_forked_child_and_its_parent_both_have_helpers():
    run_python(
        PRELUDE
        + """
        right, _ = helpers_started()
        for generation in range(3):
            child = os.fork()
            total, helpers = helpers_started()
            is_right = total == right and helpers > 0
            if child or generation == 2:
                # GNU Radio's own threads would keep a child from ending in the usual way.
                os._exit(not is_right or (child and os.waitpid(child, 0)[1] != 0))
        """
    )


@several_cores
def test_a_child_forked_while_another_thread_reduces_is_right():
    run_python(
        PRELUDE
        + """
        right, _ = helpers_started()
        done = threading.Event()
        def keep_busy():
            while not done.is_set():
                assert reduce("sum", x, out="f64") == right
        busy = threading.Thread(target=keep_busy, daemon=True)
        busy.start()
        for _ in range(20):
            if (child := os.fork()) == 0:
                os._exit(int(helpers_started()[0] != right))
            assert os.waitpid(child, 0)[1] == 0
        assert busy.is_alive()
        done.set()
        busy.join()
        """
    )
