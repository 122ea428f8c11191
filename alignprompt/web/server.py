"""Run an application on a port, in the background."""

import os
import socket
from collections.abc import Callable
from threading import Event, Thread
from typing import Any, Self

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from alignprompt.errors import InputError
from alignprompt.web.guards import guarded_app, is_loopback

# The longest that a stop goes unnoticed.
_POLL_SECONDS = 0.2


class Server:
    """A running server. `close` stops it, as does the end of a `with` block.

    `add_routes` gets an application that has the guards which suit the address. A request that is longer than
    `max_request_bytes` is cut off before the application sees it.
    """

    def __init__(
        self, add_routes: Callable[[Flask], None], host: str, port: int, *, max_request_bytes: int, has_pages: bool
    ) -> None:
        listener = _listen(host, port)
        address, self.port = listener.getsockname()[:2]
        self.url = f"http://[{address}]:{self.port}" if ":" in address else f"http://{address}:{self.port}"
        self.on_loopback = is_loopback(address)
        app = guarded_app(on_loopback=self.on_loopback, has_pages=has_pages)
        add_routes(app)
        self._channels: dict[int, Any] = {}
        self._waitress = create_server(
            app, map=self._channels, sockets=[listener], max_request_body_size=max_request_bytes, ident="alignprompt"
        )
        self._stopping = Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Return once the server has stopped. Ctrl-C stops it."""
        try:
            while self._thread.is_alive():
                self._thread.join(_POLL_SECONDS)  # On Windows, an endless wait would not hear Ctrl-C.
        except KeyboardInterrupt:
            self.close()

    def close(self) -> None:
        """Stop, and free the port. A request in progress gets no answer."""
        self._stopping.set()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        """Waitress's own loop ends only on a signal, which only the main thread can get."""
        try:
            while not self._stopping.is_set():
                wasyncore.loop(_POLL_SECONDS, map=self._channels, count=1)
        finally:
            self._waitress.task_dispatcher.shutdown()
            wasyncore.close_all(self._channels)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such host"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}. Choose another --host or --port") from error
