"""An application that other sites' pages cannot use, and whose errors say nothing of this machine."""

import logging
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden, HTTPException, InternalServerError

_log = logging.getLogger(__name__)


def guarded_app(*, on_loopback: bool, has_pages: bool) -> Flask:
    """Return an application with no routes yet. Only one that `has_pages` takes requests from pages: from its own."""
    app = Flask(__name__, static_folder=None)
    if on_loopback:
        app.before_request(_require_loopback_name)
    app.before_request(partial(_refuse_foreign_pages, has_pages))
    app.register_error_handler(HTTPException, _as_plain_text)
    app.register_error_handler(Exception, _log_and_hide)
    return app


def is_loopback(host: str) -> bool:
    """Say whether a name or an address stands for this machine alone, without asking DNS.

    >>> [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "127.0.0.1.example.org")]
    [True, True, False, False]
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _require_loopback_name() -> None:
    """A site can point its own name at 127.0.0.1. Its requests then have our origin, but still carry its name."""
    try:
        name = urlsplit("//" + request.headers.get("Host", "")).hostname or ""
    except ValueError:
        name = ""
    if not is_loopback(name):
        raise Forbidden("this server answers only to localhost and loopback addresses")


def _refuse_foreign_pages(has_pages: bool) -> None:
    """Any page may post a form to any address. The browser then names the page's origin, which programs do not."""
    origin = request.headers.get("Origin")
    if origin is not None and not (has_pages and origin == f"http://{request.headers.get('Host')}"):
        raise Forbidden("this server takes no requests from other sites' pages")


def _as_plain_text(error: HTTPException) -> Response:
    """The cause may quote an upload, so no browser may take it for HTML."""
    text = f"{error.description}\n".encode(errors="backslashreplace")
    response = Response(text, error.code, error.get_headers(), mimetype="text/plain")
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _log_and_hide(error: Exception) -> Response:
    _log.error("A request failed: %s: %s", type(error).__name__, error, exc_info=error)
    return _as_plain_text(InternalServerError("the server failed; its log has the cause"))
