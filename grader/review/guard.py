"""Lets in only the teacher's own tabs.

The token is part of every path. A cookie would be sent to whatever else listens on this computer.
"""

import secrets

from flask import Flask, Response, redirect, request
from werkzeug.exceptions import Forbidden
from werkzeug.wrappers import Response as AnyResponse

LOOPBACK = "127.0.0.1"
_HEADERS = {
    # The shared views state a line's indentation in a style attribute, which can load and run nothing.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        self.ticket = secrets.token_urlsafe(24)
        """Leads to the token, once: other users here can read the command that starts a browser."""
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> AnyResponse | None:
        host = request.headers.get("Host", "").lower()
        # A browser names the origin of every request that could change something.
        origin = request.headers.get("Origin", f"http://{host}" if request.method == "GET" else "")
        given = request.path.split("/")[1].encode(errors="replace")
        if host in self._hosts and origin == f"http://{host}":
            if secrets.compare_digest(given, self.token.encode()):
                return None
            if secrets.compare_digest(given, self.ticket.encode()):
                self.ticket = secrets.token_urlsafe(24)
                return redirect(f"/{self.token}/")
        raise Forbidden("Open the whole address that `grader review` printed. It is new each time.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
