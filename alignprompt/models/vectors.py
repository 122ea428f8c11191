"""What all sentence encoders share."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

# Names are short, so this cuts off little, and it bounds the time that one long text can take.
MAX_TEXT_TOKENS = 64


class Encoder(Protocol):
    """Gives each text a vector of length 1, with the model's own prefix and pooling."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a row a text."""

    def sketch(self, texts: Sequence[str]) -> Vectors:
        """Return a rough row a text, cheaply if the model allows. Sketches compare with sketches alone.

        A text in which no word is known may get zeros.
        """


def unit_rows(vectors: NDArray[np.floating]) -> Vectors:
    """Scale each row to length 1."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
