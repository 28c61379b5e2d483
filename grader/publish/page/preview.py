"""Serves the page to this computer alone, from memory, so that no other file can be asked for."""

import contextlib
import sys
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from socketserver import TCPServer
from urllib.parse import unquote

from grader.base import UsageError

LOOPBACK = "127.0.0.1"
# Not `mimetypes`: on Windows that reads the registry, which often calls scripts plain text.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class Preview(ThreadingHTTPServer):
    # On Windows this option would let two previews take one port.
    allow_reuse_address = sys.platform != "win32"
    # A browser asks for many small modules at once.
    request_queue_size = 64

    def __init__(self, files: Mapping[str, bytes], port: int) -> None:
        self.files = files
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise UsageError(
                f"Cannot serve on port {port}: {error.strerror}. Choose another with --port."
            ) from error

    def server_bind(self) -> None:
        """Without the base class's look-up of the host's name, which can take many seconds."""
        TCPServer.server_bind(self)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        # Another name for this address would be a web site reading an exam that is not out yet.
        if self.headers.get("Host", LOOPBACK).partition(":")[0].lower() not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        name = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        if name not in self.server.files:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        data = self.server.files[name]
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""
