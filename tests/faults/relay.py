"""A TCP relay on loopback that can refuse, hang, and cut a transfer in the middle."""

import socket
import struct
import threading
from contextlib import suppress

_WITH_A_BODY = 1500  # bytes: more than the head of any request or reply


class Relay:
    def __init__(self, to_port):
        self._to, self._listener = ("127.0.0.1", to_port), socket.create_server(("127.0.0.1", 0))
        self.port, self.hits = self._listener.getsockname()[1], 0
        self._mode, self._open = "pass", set()
        threading.Thread(target=self._accept, daemon=True).start()

    def set(self, mode):
        """`pass`, `refuse`, `hang` or `cut`. `hits` counts the transfers that it has harmed since."""
        was, self._mode, self.hits = self._mode, mode, 0
        if mode == "refuse" or was == "hang":
            _reset(*self._open.copy())

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        _reset(*self._open.copy())

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._join, args=[self._listener.accept()[0]], daemon=True).start()

    def _join(self, client):
        with client, socket.create_connection(self._to) as server:
            self._open |= {client, server}
            back = threading.Thread(target=self._pass_on, args=[server, client], daemon=True)
            back.start()
            self._pass_on(client, server)
            back.join()
            self._open -= {client, server}

    def _pass_on(self, source, target):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            is_hung = False
            while piece := source.recv(1 << 16):
                mode = "hang" if is_hung else self._mode
                if mode == "pass" or (mode == "cut" and len(piece) < _WITH_A_BODY):
                    target.sendall(piece)
                    continue
                self.hits += 1
                if mode == "cut":
                    target.sendall(piece[:-100])
                if not (is_hung := mode == "hang"):
                    break
        _reset(source, target)


def _reset(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            each.shutdown(socket.SHUT_RDWR)
