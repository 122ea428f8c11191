"""The files of a request, unpacked within a limit. Their names are never looked at."""

import codecs
import gzip
import zlib
from collections.abc import Mapping
from typing import IO

from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from alignprompt.storage.workbooks import ZIP_START

MEGABYTE = 1 << 20

_GZIP_START = b"\x1f\x8b"


def read_uploads(streams: Mapping[str, IO[bytes]], max_megabytes: int) -> dict[str, bytes]:
    """Return each field's content. The limit holds for all of them together."""
    contents, room = {}, max_megabytes * MEGABYTE
    for field, stream in streams.items():
        content = _unpacked(field, stream, room + 1)
        room -= len(content)
        if room < 0:
            raise RequestEntityTooLarge(
                f"the files are larger than the limit of {max_megabytes:,} MB, unpacked; --max-upload raises it"
            )
        # The readers would unpack these further, beyond the limit.
        if content.removeprefix(codecs.BOM_UTF8).startswith((ZIP_START, _GZIP_START)):
            raise UnsupportedMediaType(f"{field}: is an archive or a workbook; send one plain or gzipped file")
        contents[field] = content
    return contents


def _unpacked(field: str, stream: IO[bytes], most_bytes: int) -> bytes:
    is_packed = stream.read(len(_GZIP_START)) == _GZIP_START
    stream.seek(0)
    reader = gzip.GzipFile(fileobj=stream, mode="rb") if is_packed else stream
    content = bytearray()
    try:
        # In pieces, since one read would set aside the whole limit, however small the file.
        while len(content) < most_bytes and (piece := reader.read(MEGABYTE)):
            content += piece
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadRequest(f"{field}: the compressed data is damaged or cut off") from error
    return bytes(content)
