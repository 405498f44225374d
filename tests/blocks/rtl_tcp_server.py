# SPDX-License-Identifier: GPL-3.0-or-later
"""A stand-in for rtl_tcp, which prints its port on loopback and serves one client.

It is a program, since gr-osmosdr holds the GIL while it connects.
"""

import contextlib
import select
import socket
import struct

import numpy as np

RATE, CARRIER, CHUNK = 1_024_000, 100_100_000, 16384
SET_FREQUENCY, R820T = 1, 5


def serve(listener):
    """Sends one carrier at half of full scale, as heard from wherever the client has tuned."""
    with contextlib.suppress(ConnectionError), listener.accept()[0] as client:
        client.sendall(b"RTL0" + struct.pack(">II", R820T, 29))
        offset = 0
        while True:
            while select.select([client], [], [], CHUNK / RATE)[0]:
                if len(message := client.recv(5, socket.MSG_WAITALL)) < 5:
                    return
                command, value = struct.unpack(">BI", message)
                offset = CARRIER - value if command == SET_FREQUENCY else offset
            tone = 64 * np.exp(2j * np.pi * offset / RATE * np.arange(CHUNK))
            client.sendall(np.rint(tone.view(float) + 127.5).astype(np.uint8).tobytes())


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as server:
        print(server.getsockname()[1], flush=True)
        serve(server)
