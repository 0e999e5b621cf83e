"""Frames on a socket. Each is two sizes, then that much JSON, then that many raw bytes for the JSON to point into."""

import json
import socket
import struct
from collections.abc import Callable
from typing import Any

NUMBER = struct.Struct("<q")  # all that is said on the other sockets

_SIZES = struct.Struct("<QQ")
_CHUNK = 100 << 10  # The C allocator is slower with more.

# Without escapes, a pair of lone surrogates stays two characters.
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_from_json = json.JSONDecoder().raw_decode


def frame(data: object, raw: bytes | bytearray) -> bytes:
    text = _as_json(data).encode("utf-8", "surrogatepass")
    return _SIZES.pack(len(text), len(raw)) + text + raw


def raw_frame(raw: bytes) -> bytes:
    """Its JSON reads as None."""
    return _SIZES.pack(0, len(raw)) + raw


class BadFrame(Exception):
    pass


class Channel:
    """If the socket has timeouts, `on_delay` is called whenever a frame is not done in one go. It may raise."""

    def __init__(self, link: socket.socket, largest: float, on_delay: Callable[[], None]) -> None:
        self._link, self._largest, self._on_delay = link, largest, on_delay
        self._unread = bytearray()

    def send(self, data: bytes | memoryview) -> None:
        while True:
            try:
                sent = self._link.send(data, socket.MSG_NOSIGNAL)
            except BlockingIOError:
                sent = 0
            if sent == len(data):
                return
            data = memoryview(data)[sent:]
            self._on_delay()

    def receive(self) -> tuple[Any, bytearray]:
        """Raises `ConnectionError` once the other end has gone."""
        unread = self._unread
        while True:
            if len(unread) >= _SIZES.size:
                text_size, raw_size = _SIZES.unpack_from(unread)
                if text_size + raw_size > self._largest:
                    raise BadFrame("it is too large")
                middle = _SIZES.size + text_size
                if (end := middle + raw_size) <= len(unread):
                    break
            if unread:
                self._on_delay()
            try:
                data = self._link.recv(_CHUNK)
            except BlockingIOError:
                self._on_delay()
                continue
            if not data:
                raise ConnectionResetError
            unread += data
        text, raw = unread[_SIZES.size : middle], unread[middle:end]
        del unread[:end]
        try:
            return _from_json(text.decode("utf-8", "surrogatepass"))[0] if text else None, raw
        except ValueError, RecursionError:
            raise BadFrame("it is not JSON") from None
