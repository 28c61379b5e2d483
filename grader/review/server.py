"""Serves the screen to this computer alone."""

import socket
from typing import Any

from flask import Flask
from werkzeug.serving import WSGIRequestHandler, make_server

from grader.app.reviewing import Review
from grader.base import MIB, UsageError
from grader.review.guard import LOOPBACK, Guard
from grader.review.routes import Routes

_LARGEST_REQUEST = 40 * MIB


class ReviewServer:
    """Takes its port at once, so that a busy one is known before a long grading."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise UsageError(f"Port {port} is not free. Choose another, or leave out --port.") from error
        self._port: int = self._socket.getsockname()[1]
        self._guard = Guard(self._port)
        self.address = f"http://{LOOPBACK}:{self._port}/{self._guard.token}/"
        self.address_for_one_use = f"http://{LOOPBACK}:{self._port}/{self._guard.ticket}/"

    def serve(self, review: Review, hides_names: bool) -> None:
        """Until Ctrl+C. It then waits for a change that is being saved, and takes no more."""
        app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
        self._guard.protect(app)
        routes = Routes(review, hides_names)
        routes.add_to(app, f"/{self._guard.token}/")
        with self._socket as listener:
            server = make_server(
                LOOPBACK, self._port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
            )
            server.serve_forever()
        routes.turn.acquire()


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, *_: Any) -> None:
        """Every path holds the token."""
