"""Serve a folder to this machine alone: for `make serve`, tests and benchmarks."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, Self


class Handler(SimpleHTTPRequestHandler):
    """Serves quietly, and has the browser ask again for what it has seen."""

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    """Serves in the background during a `with` block. Port 0 is any that is free."""

    handler = Handler

    def __init__(self, folder: Path, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), partial(self.handler, directory=folder))
        self.address = f"http://127.0.0.1:{self.server_port}/"

    def __enter__(self) -> Self:
        # The argument is the time that a shutdown may take.
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
