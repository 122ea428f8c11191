"""The parts of the matcher that a user may give as objects, and what a run records of them."""

from collections.abc import Iterable
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class TextEncoder(Protocol):
    """Anything that embeds texts, such as a SentenceTransformer. It may also have a cheaper `sketch(texts)`."""

    def encode(self, texts: list[str], /) -> Any:
        """Return a row of numbers a text. The rows need not have length 1."""


@runtime_checkable
class Retriever(Protocol):
    """A further source of candidates."""

    def retrieve(self, source: Any, target: Any, /) -> Iterable[tuple[str, str]]:
        """Return pairs of a source IRI and a target IRI, for two `Ontology` objects."""


def part_name(part: object) -> str:
    """Return an object's `name`, or else its class's. Its `repr` is not used, since that may show a key.

    >>> part_name(object())
    'object'
    """
    name = getattr(part, "name", None)
    return name if isinstance(name, str) and name else type(part).__name__
