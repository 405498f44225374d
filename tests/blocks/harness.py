# SPDX-License-Identifier: GPL-3.0-or-later
"""Builds and runs flowgraphs, so that a hang fails one test and no test relies on a fixed delay."""

import contextlib
import os
import queue
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr

from .samples import COMPLEX, PART, widen

PATIENCE = 60  # seconds; reached only by a fault, however loaded the machine
SMALL_BATCH = 1 << 16  # bytes; a block's default buffer is slow to allocate and pin

gpu_only = pytest.mark.parametrize("backend", ["cuda"], indirect=True)


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.001)


def guarded(action):
    """Calls `action` on a thread that can be abandoned if it hangs."""
    errors = []

    def call():
        try:
            action()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    thread.join(PATIENCE)
    assert not thread.is_alive(), f"{action.__name__}() hangs"
    if errors:
        raise errors[0]


def item_size(block, port=0):
    return block.input_signature().sizeof_stream_item(port)


def as_bytes(raw):
    return np.ascontiguousarray(raw).reshape(-1).view(np.uint8)


def array_source(raw, size, repeat=False):
    """A stock source of items of `size` bytes."""
    data = as_bytes(raw)
    if data.size < 4096 and not repeat:
        return blocks.vector_source_b(data.tolist(), False, size)
    # A vector source converts its list element by element, which is slow.
    with tempfile.NamedTemporaryFile() as file:
        data.tofile(file.name)
        return blocks.file_source(size, file.name, repeat)


def time_tag(seconds, fraction):
    return pmt.make_tuple(pmt.from_uint64(seconds), pmt.from_double(fraction))


class Feed(gr.sync_block):
    """A live source that gives what the test pushes, and is quiet in between."""

    def __init__(self, size):
        super().__init__("feed", None, [np.dtype((np.uint8, (size,)))])
        self.set_blkd_input_timer_value(1)  # ms; a source that gave nothing otherwise rests 250
        self.size = size
        self.largest_request = 0
        self._queue = queue.Queue()
        self._items, self._tags = [], []

    def load(self, raw, tags=()):
        """Queues items, with tags as (offset among these items, key, value)."""
        self._queue.put((as_bytes(raw).reshape(-1, self.size), sorted(tags, key=lambda t: t[0])))

    def push(self, raw, tags=()):
        """Likewise, and returns once the items are in the output buffer."""
        self.load(raw, tags)
        written = threading.Event()
        self._queue.put(written)
        assert written.wait(PATIENCE), "the block does not take its input"

    def finish(self):
        self._queue.put(None)

    def work(self, input_items, output_items):
        room = output_items[0]
        self.largest_request = max(self.largest_request, len(room))
        if len(self._items) == 0:
            try:
                request = self._queue.get(timeout=0.005)
            except queue.Empty:
                return 0
            if request is None:
                return -1
            if isinstance(request, threading.Event):
                request.set()
                return 0
            self._items, tags = request
            self._tags = [(self.nitems_written(0) + at, key, value) for at, key, value in tags]
        count = min(len(room), len(self._items))
        room[:count] = self._items[:count]
        self._items = self._items[count:]
        while self._tags and self._tags[0][0] < self.nitems_written(0) + count:
            offset, key, value = self._tags.pop(0)
            value = value if isinstance(value, pmt.pmt_base) else pmt.to_pmt(value)
            self.add_item_tag(0, offset, pmt.intern(key), value)
        return count


class Output:
    """What one port of a block has given so far."""

    def __init__(self, block, port):
        info = block.ports()[port]
        self.type, self.vlen = info["type"], info["vlen"]
        self.size = block.output_signature().sizeof_stream_item(port)
        self.sink = blocks.vector_sink_b(self.size, 1)

    def raw(self):
        return np.frombuffer(bytes(self.sink.data()), PART[self.type])

    def values(self):
        """One row for each result. Real types stay as they are, so that an s64 is exact."""
        values = widen(self.raw(), self.type) if self.type in COMPLEX else self.raw()
        return values if self.vlen == 1 else values.reshape(-1, self.vlen)

    def tags(self, key):
        """(offset, value) of each tag with this key."""
        found = (tag for tag in self.sink.tags() if pmt.symbol_to_string(tag.key) == key)
        return [(tag.offset, pmt.to_python(tag.value)) for tag in found]

    def wait_for(self, count):
        wait_until(lambda: len(self.values()) >= count, f"{count} results")


class Thread:
    """What a running block's own thread does from now on, by the kernel's counts."""

    def __init__(self, block):
        name = f"{block.name()}{block.unique_id()}"[:15]
        (self._task,) = (
            task
            for task in Path("/proc/self/task").iterdir()
            if task.exists() and (task / "comm").read_text().strip() == name
        )
        self._before = self._counts()

    def _counts(self):
        status = dict(line.split(":") for line in (self._task / "status").read_text().splitlines())
        user, system = (self._task / "stat").read_text().split()[13:15]
        return int(status["voluntary_ctxt_switches"]), int(user) + int(system)

    def wakes(self):
        return self._counts()[0] - self._before[0]

    def processor_seconds(self):
        return (self._counts()[1] - self._before[1]) / os.sysconf("SC_CLK_TCK")


class StuckSubscriber(gr.basic_block):
    """Counts its messages, once it is released."""

    def __init__(self):
        super().__init__("stuck", None, None)
        self.release = threading.Event()
        self.handled = 0
        self.message_port_register_in(pmt.intern("store"))
        self.set_msg_handler(pmt.intern("store"), self.handle)

    def handle(self, message):
        self.release.wait(PATIENCE)
        self.handled += 1


class Graph:
    """A top block. As a context, it runs for the length of the `with`."""

    def __init__(self):
        self.top = gr.top_block()
        self._alive = []  # a Python block dies with its last Python reference

    def connect(self, *path):
        self._alive.append(path)
        self.top.connect(*path)

    def subscribe(self, block, subscriber=None, port="result"):
        subscriber = subscriber or blocks.message_debug()
        self._alive.append(subscriber)
        self.top.msg_connect(block, port, subscriber, "store")
        return subscriber

    def attach(self, block, *inputs, ports=None):
        """Connects sources or raw arrays to a block, and gives an Output for each port."""
        for port, source in enumerate(inputs):
            if isinstance(source, np.ndarray):
                source = array_source(source, item_size(block, port))
            self.connect(source, (block, port))
        outputs = [Output(block, port) for port in range(len(block.ports()))][:ports]
        for port, output in enumerate(outputs):
            self.connect((block, port), output.sink)
        return outputs

    def looped(self, raw, size, count):
        """A source of `count` items that repeats an array."""
        source, head = array_source(raw, size, repeat=True), blocks.head(size, count)
        source.set_min_output_buffer(0, (1 << 20) // size)
        self.connect(source, head)
        return head

    def start(self):
        guarded(self.top.start)

    def wait(self):
        guarded(self.top.wait)

    def run(self):
        self.start()
        self.wait()

    def stop(self):
        guarded(self.top.stop)
        self.wait()

    def relock(self):
        guarded(self.top.lock)
        guarded(self.top.unlock)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


def run(block, *inputs, ports=None):
    """Runs one block to the end of its inputs, and gives its Outputs."""
    graph = Graph()
    outputs = graph.attach(block, *inputs, ports=ports)
    graph.run()
    assert block.error() == ""
    return outputs


def bits(outputs):
    return [output.raw().tobytes() for output in outputs]


def results(block, *inputs):
    """The values of a block's first port."""
    return run(block, *inputs)[0].values()


def tagged(raw, tags, size=4):
    """A finite source with tags as (offset, key, value)."""
    feed = Feed(size)
    feed.load(raw, tags)
    feed.finish()
    return feed


class Live:
    """One block behind a Feed for each input."""

    def __init__(self, block, ports=None):
        self.graph = Graph()
        inputs = block.input_signature().min_streams()
        self.feeds = [Feed(item_size(block, port)) for port in range(inputs)]
        self.outputs = self.graph.attach(block, *self.feeds, ports=ports)

    def push(self, *raws, tags=()):
        for feed, raw in zip(self.feeds, raws, strict=True):
            feed.push(raw, tags)

    def finish(self):
        for feed in self.feeds:
            feed.finish()
        self.graph.wait()


@contextlib.contextmanager
def live(block, ports=None):
    """Runs a block while the test pushes items, then to the end of the stream."""
    rig = Live(block, ports)
    with rig.graph:
        yield rig
        rig.finish()
    assert block.error() == ""
