# SPDX-License-Identifier: GPL-3.0-or-later
"""Ends of streams, odd connections, restarts and the end of the process."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from gnuradio import blocks, gr

from .harness import (
    PATIENCE,
    Feed,
    Graph,
    Live,
    Output,
    Thread,
    gpu_only,
    guarded,
    results,
    run,
    wait_until,
)
from .reference import Kind, every_kind, spans
from .samples import noise


@pytest.mark.parametrize("lengths", [(250_003, 100_050), (100_050, 250_003), (0, 5000)])
@pytest.mark.parametrize("tail", ["drop", "emit"])
def test_the_shorter_input_ends_the_stream(make, lengths, tail):
    kind = Kind("dot_product", "f32")
    inputs = [noise("f32", length, seed) for seed, length in enumerate(lengths)]
    outputs = run(kind.make(make, 1000, tail=tail), *inputs)
    kind.check(outputs, inputs, spans(0, min(lengths), 1000, tail == "emit"))


def test_an_endless_input_beside_a_finite_one(make):
    block = make("evm", 100, tail="emit")
    assert results(block, blocks.null_source(4), np.ones(250, np.float32)).tolist() == [1] * 3


def test_inputs_with_items_of_different_sizes(make):
    a, b = noise("s16", 300_000), noise("sc16", 300_000, seed=1)
    (output,) = run(make("dot_product", 1000, "s16", dtype_b="sc16", out="sc64"), a, b)
    products = a.astype(np.int64).reshape(-1, 1000, 1) * b.reshape(-1, 1000, 2)
    assert np.array_equal(output.raw(), products.sum(1).ravel())


@pytest.mark.parametrize("slow_port", [0, 1])
def test_one_slow_output_loses_nothing(make, slow_port):
    raw = noise("f32", 200_001)  # far more results than an output buffer holds
    block = make("min_max", 2, tail="emit", batch_bytes=1 << 20)
    graph, outputs = Graph(), [Output(block, port) for port in range(2)]
    graph.attach(block, raw, ports=0)
    for port, output in enumerate(outputs):
        brake = [blocks.throttle(4, 4e5)] if port == slow_port else []
        graph.connect((block, port), *brake, output.sink)
    graph.run()
    pairs = np.append(raw, raw[-1]).reshape(-1, 2)
    assert np.array_equal(outputs[0].values(), pairs.min(1))
    assert np.array_equal(outputs[1].values(), pairs.max(1))


def test_a_finished_reader_ends_an_endless_chain(make):
    graph, sink = Graph(), blocks.vector_sink_f()
    graph.connect(blocks.null_source(4), make("sum", 100), blocks.head(4, 5), sink)
    graph.run()
    assert list(sink.data()) == [0] * 5


@every_kind
@pytest.mark.parametrize("tail", ["drop", "emit"])
def test_with_no_output_connected_last_has_the_final_result(make, kind, tail):
    window, length = 9000 // kind.step, 100_000 // kind.step
    inputs = kind.inputs(length)
    block = kind.make(make, window, tail=tail)
    run(block, *inputs, ports=0)
    windows = spans(0, length, window, tail == "emit")
    assert block.stats()["windows"] == len(windows)
    assert block.stats()["items"] == length * kind.frame
    expected = kind.expected(kind.cut(inputs, *windows[-1]), window)
    for port in range(len(block.ports())):
        np.testing.assert_allclose(block.last(port), np.squeeze(expected[port]), rtol=1e-3)


@pytest.mark.parametrize("how", ["restart", "relock"])
def test_a_restart_drops_and_counts_the_tail_and_clears_what_is_cumulative(make, how):
    block = make("sum", 100, cumulative=True, tail="emit")
    rig = Live(block)
    with rig.graph:
        rig.push(np.ones(230, np.float32))
        rig.outputs[0].wait_for(2)
        if how == "relock":
            rig.graph.relock()
        else:
            rig.graph.stop()
            rig.graph.start()
        before = block.stats()
        rig.push(np.full(100, 2, np.float32), tags=[(99, "mark", 1)])
        wait_until(lambda: block.stats()["windows"] == 3, "a window after the restart")
        rig.finish()
    assert rig.outputs[0].values().tolist() == [100, 200, 200]
    assert [value for _, value in rig.outputs[0].tags("mark")] == [1]
    assert before["items"] - before["dropped_items"] == 200


@pytest.mark.parametrize("how", ["restart", "relock"])
def test_a_restart_counts_the_input_that_the_block_had_not_read(make, how):
    block, feed, graph = make("sum", 3), Feed(4), Graph()
    # Nothing ever comes on the other input, so the results back up and the block stops reading.
    stuck, quiet = blocks.add_ff(), Feed(4)
    graph.connect(feed, block, stuck, blocks.null_sink(4))
    graph.connect(quiet, (stuck, 1))
    with graph:
        pushed = 0
        while pushed - block.stats()["items"] < 25_000:
            feed.push(np.ones(1000, np.float32))
            pushed += 1000
        if how == "relock":
            graph.relock()
        else:
            graph.stop()
            graph.start()
        stats = block.stats()
    assert stats["items"] == pushed
    assert stats["dropped_items"] == pushed - 3 * stats["windows"]


class Tally(gr.sync_block):
    """A source whose calls take long enough to outlast its reader's stop()."""

    def __init__(self):
        super().__init__("tally", None, [np.float32])
        self.written = 0

    def work(self, input_items, output_items):
        time.sleep(0.05)
        output_items[0][:] = 1
        self.written += len(output_items[0])
        return len(output_items[0])


def test_every_item_of_a_running_source_is_in_a_result_or_counted_at_a_relock(make):
    block, graph = make("sum", 480), Graph()
    source, sink = Tally(), blocks.null_sink(4)
    graph.connect(source, block, sink)
    with graph:
        wait_until(lambda: block.stats()["windows"] > 100, "results")
        guarded(graph.top.lock)
        graph.top.disconnect(source, block)
        graph.connect(Feed(4), block)
        guarded(graph.top.unlock)
        stats = block.stats()
    assert source.written == stats["items"] == 480 * stats["windows"] + stats["dropped_items"]


@pytest.mark.parametrize("how", ["restart", "relock"])
def test_a_stop_does_not_wait_for_the_frame_of_a_wide_search(make, how):
    search = {"templates": np.ones((8, 20_000)), "frequencies": np.linspace(0, 0.1, 8192)}
    block = make("correlate", window=1000, batch_bytes=1 << 20, **search)
    rig = Live(block)
    with rig.graph:
        for _ in range(2):
            thread = Thread(block)
            rig.push(np.ones(70_000, np.complex64))
            wait_until(lambda thread=thread: thread.processor_seconds() > 0, "the search to begin")
            if how == "relock":
                rig.graph.relock()
            else:
                rig.graph.stop()
                rig.graph.start()
    stats = block.stats()
    assert block.error() == ""
    # A GPU may have finished a frame by then; the CPU would take minutes.
    assert stats["windows"] == 0 or block.backend() == "cuda"
    assert stats["items"] == 140_000


def launch(scenario, backend, **environment):
    """Starts a function of scenarios.py in a new interpreter, with its log on standard error."""
    path = os.pathsep.join([str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")])
    logging = {"GR_CONF_LOG_LOG_LEVEL": "info", "GR_CONF_LOG_LOG_FILE": "stderr"}
    return subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.scenarios", scenario, backend],
        env=os.environ | logging | environment | {"PYTHONPATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def outcome(process):
    """Asserts a clean exit, and gives standard output and the log."""
    try:
        output, log = process.communicate(timeout=2 * PATIENCE)
    finally:
        process.kill()
    assert process.returncode == 0, log
    return output, log


def test_ctrl_c_ends_run_cleanly(backend):
    process = launch("run_until_interrupted", backend)
    assert process.stdout.readline() == "running\n", outcome(process)
    process.send_signal(signal.SIGINT)
    assert outcome(process)[0] == "interrupted\n"


def test_the_interpreter_exits_with_blocks_alive(backend):
    processes = [launch(f"exit_{state}", backend) for state in ("unstarted", "stopped", "running")]
    assert [outcome(process)[0] for process in processes] == ["exiting\n"] * 3


def test_a_malformed_message_is_logged():
    log = outcome(launch("malformed_message", "cpu"))[1]
    assert any("reset" in line and "ignor" in line.lower() for line in log.splitlines()), log


def test_with_no_gpu_auto_takes_the_processor_and_says_so_once():
    output, log = outcome(launch("without_gpu", "auto", CUDA_VISIBLE_DEVICES=""))
    reason, refusal = output.splitlines()
    assert reason in refusal
    assert log.count(reason) == 1, log


def test_the_cpu_backend_runs_again_in_a_forked_child():
    assert outcome(launch("run_again_after_fork", "cpu"))[0] == "cpu 8 \n" * 3


@gpu_only
def test_in_a_forked_child_auto_takes_the_processor_and_names_the_fork(backend):
    output, log = outcome(launch("run_again_after_fork", "auto"))
    assert output == "cuda 8 \n" + "cpu 8 \n" * 2
    assert log.count("after a fork") == 2, log


@gpu_only
def test_in_a_forked_child_cuda_names_the_fork(backend):
    parent, old, new = outcome(launch("run_again_after_fork", backend))[0].splitlines()
    assert parent == "cuda 8 "
    assert "after a fork" in old and "after a fork" in new
