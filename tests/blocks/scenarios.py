# SPDX-License-Identifier: GPL-3.0-or-later
"""Programs for tests that need a process of their own: python3 -m blocks.scenarios NAME BACKEND"""

import os
import signal
import sys
import threading
import time

import pmt
from gnuradio import blocks, cureduce, gr

alive = []  # never released, as in a script that keeps its flowgraph in a global


def endless_flowgraph(backend):
    top, source = gr.top_block(), blocks.null_source(8)
    options = {"backend": backend, "batch_bytes": 1 << 20}
    meters = [cureduce.power(1000, "fc32", **options), cureduce.mean(10**6, "fc32", **options)]
    top.connect(source, meters[0], blocks.null_sink(4))
    top.connect(source, meters[1])
    alive.append((top, meters))
    return top, meters


def wait_for_results(meters):
    while not all(meter.stats()["windows"] for meter in meters):
        time.sleep(0.005)


def run_until_interrupted(backend):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    top, meters = endless_flowgraph(backend)

    def announce():
        wait_for_results(meters)
        print("running", flush=True)

    top.start()
    try:
        threading.Thread(target=announce).start()
        top.wait()  # some versions of GNU Radio catch the interrupt, and stop the flowgraph
    except KeyboardInterrupt:
        top.stop()
        top.wait()
    print("interrupted")


def exit_unstarted(backend):
    endless_flowgraph(backend)
    print("exiting")


def exit_running(backend):
    top, meters = endless_flowgraph(backend)
    top.start()
    wait_for_results(meters)
    print("exiting")
    return top


def exit_stopped(backend):
    top = exit_running(backend)
    top.stop()
    top.wait()


def malformed_message(backend):
    top, meters = endless_flowgraph(backend)
    block = meters[0].to_basic_block()
    top.start()
    block._post(pmt.intern("reset"), pmt.make_vector(2, pmt.PMT_T))
    while not block.empty_p(pmt.intern("reset")):
        time.sleep(0.005)
    top.stop()
    top.wait()


def without_gpu(backend):
    top, meters = endless_flowgraph(backend)
    top.start()
    wait_for_results(meters)
    top.stop()
    top.wait()
    assert cureduce.devices() == []
    assert [meter.backend() for meter in meters] == ["cpu", "cpu"]
    print(cureduce.auto_backend()["reason"])
    try:
        cureduce.sum(8, backend="cuda")
    except RuntimeError as error:
        print(error)


def run_again_after_fork(backend):
    """The child prints the backend, result count and error of an old block, and of a new one."""

    def spectrum_flowgraph():
        top, block = gr.top_block(), cureduce.spectrum(1024, 256, backend=backend)
        head = blocks.head(8, 1 << 21)
        for each in (source := blocks.null_source(8), head):
            each.set_min_output_buffer(0, 1 << 20)  # so that batches are worth a thread
        top.connect(source, head, block)
        return top, head, block

    def report(top, head, block):
        head.reset()
        before = block.stats()["windows"]
        top.run()
        print(block.backend(), block.stats()["windows"] - before, block.error(), flush=True)

    old = spectrum_flowgraph()
    report(*old)
    if os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
    signal.alarm(60)
    report(*old)
    try:
        report(*spectrum_flowgraph())
    except RuntimeError as error:
        print(error, flush=True)
    del old
    os._exit(0)  # as multiprocessing does; GNU Radio's own exit handlers hang in a child


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
