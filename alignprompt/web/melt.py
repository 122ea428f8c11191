"""The web interface of MELT, OAEI's harness: files are posted to `/match`, and Alignment RDF comes back."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import IO

from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from alignprompt.errors import unknown_name
from alignprompt.web.uploads import read_uploads

SOURCE, TARGET, INPUT_ALIGNMENT = "source", "target", "inputAlignment"
# MELT sends it with many tasks, so it is accepted. It is never read: a request sets nothing.
_PARAMETERS = "parameters"
_FIELDS = (SOURCE, TARGET, INPUT_ALIGNMENT, _PARAMETERS)
_HOW_TO_SEND = "upload the files themselves as multipart/form-data (in MELT, sendContent = true)"


@dataclass(frozen=True)
class MatchRequest:
    """The content of the uploaded files. `input_alignment` is empty if there is none."""

    source: bytes
    target: bytes
    input_alignment: bytes


def add_match_route(app: Flask, match: Callable[[MatchRequest], str], max_megabytes: int) -> None:
    """Answer `POST /match` with the Alignment RDF that `match` gives."""
    # A match takes all cores and much memory. Others wait, since MELT takes any refusal for a failed task.
    turn = Lock()

    @app.post("/match")
    def answer() -> Response:
        streams = _uploaded_streams()
        with turn:
            contents = read_uploads(streams, max_megabytes)
            alignment = match(MatchRequest(contents[SOURCE], contents[TARGET], contents.get(INPUT_ALIGNMENT, b"")))
        return Response(alignment.encode(errors="backslashreplace"), mimetype="application/xml")


def _uploaded_streams() -> dict[str, IO[bytes]]:
    if request.mimetype != "multipart/form-data":
        raise UnsupportedMediaType(f"this server fetches no URL; {_HOW_TO_SEND}")
    for field in (*request.form, *request.files):
        if field not in _FIELDS:
            raise BadRequest(unknown_name("field", field, _FIELDS))
        if field != _PARAMETERS and request.form.get(field):
            raise BadRequest(f"{field}: is text, not a file, and this server fetches no URL; {_HOW_TO_SEND}")
        if len(request.files.getlist(field)) > 1:
            raise BadRequest(f"{field}: is given more than once")
    if missing := [field for field in (SOURCE, TARGET) if field not in request.files]:
        raise BadRequest(f"the request has no {' and no '.join(missing)}, or its multipart body is malformed")
    return {field: file.stream for field, file in request.files.items() if field != _PARAMETERS}
