"""What a sentence encoder says about names."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from alignprompt.matching.names.words import as_plain_words
from alignprompt.models.encoders import Encoder, Vectors
from alignprompt.ontology.hierarchy import Floats

# Everyday words, whose likeness shows how close an encoder puts things that have nothing in common.
_UNRELATED = (
    "bicycle",
    "honesty",
    "green river",
    "tax return",
    "violin concerto",
    "frozen pea",
    "small harbour town",
)
# An encoder puts the words that it does not know near each other, and so near these.
_NONSENSE = ("blorvat", "dizukame", "fenopril", "gatsumo", "klibern", "morzuna", "pevulik", "quandesi", "rutabiso")


class Meanings:
    """Embeds each name once. Likeness is 0 for unrelated words and 1 for equal ones, whatever the encoder."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, Vectors] = {}

    def likeness(self, left: Sequence[str], right: Sequence[str]) -> Floats:
        """Compare names pair by pair."""
        if not left:
            return np.zeros(0)
        lefts, rights = np.split(self.vectors([*left, *right]), 2)
        return (cosines(lefts, rights) - self._floor) / (1 - self._floor)

    def strangeness(self, names: Sequence[str]) -> Floats:
        """Say how near each name is to words that mean nothing."""
        return np.asarray(self.vectors(names) @ self.vectors(_NONSENSE).mean(axis=0), dtype=float)

    def vectors(self, names: Sequence[str]) -> Vectors:
        """Return the encoder's vectors."""
        texts = _plain(names)
        if new := sorted({text for text in texts if text not in self._vectors}):
            self._vectors.update(zip(new, self._encoder.encode(new), strict=True))
        return np.array([self._vectors[text] for text in texts])

    def sketches(self, names: Sequence[str]) -> Vectors:
        """Return rough vectors, which cost next to nothing."""
        distinct = {name: place for place, name in enumerate(dict.fromkeys(names))}
        return self._encoder.sketch(_plain(list(distinct)))[[distinct[name] for name in names]]

    @cached_property
    def _floor(self) -> float:
        unrelated = self.vectors(_UNRELATED)
        return float((unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean())


def cosines(left: Vectors, right: Vectors) -> Floats:
    """Compare unit vectors row by row."""
    return np.asarray(np.einsum("ij,ij->i", left, right), dtype=float)


def _plain(names: Sequence[str]) -> list[str]:
    return [as_plain_words(name).lower() for name in names]
