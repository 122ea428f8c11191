"""Where a server listens, and what it takes."""

from dataclasses import dataclass

from alignprompt.errors import InputError
from alignprompt.settings.base import Settings
from alignprompt.settings.matching import MatchSettings
from alignprompt.settings.option import Range, option

_MELT_PORT = 8080
_LAST_PORT = 65535
# Room for whole biomedical ontologies, while a request still fits a workstation's memory once it is parsed.
_DEFAULT_UPLOAD_MEGABYTES = 1024


@dataclass(frozen=True, kw_only=True)
class ServerOptions(Settings):
    """A server's address, and the size of a request."""

    host: str = option("127.0.0.1", "The address to listen on. Beyond loopback, whoever reaches it can use it.")
    port: int = option(_MELT_PORT, "The port; 0 takes a free one.", Range(least=0, most=_LAST_PORT))
    max_upload: int = option(
        _DEFAULT_UPLOAD_MEGABYTES, "The most megabytes in a request's files together, unpacked.", Range(least=1)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        # To a socket an empty host means every address, which an unset shell variable must not bring about.
        if not self.host.strip():
            raise InputError("host is empty; give an address, such as 127.0.0.1")


@dataclass(frozen=True, kw_only=True)
class ServeSettings(Settings):
    """All the options of `serve`."""

    server: ServerOptions
    match: MatchSettings
