"""How well confidences foretell the share of mappings that are right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The bands narrow toward the top, where most mappings are. The lowest is open, so that it reaches any threshold.
EDGES = (0.6, 0.8, 0.9)
BAND_NAMES = ("below .6", ".6 to .8", ".8 to .9", ".9 to 1")


@dataclass(frozen=True)
class Band:
    """The mappings in one range of confidence."""

    count: int = 0
    right: int = 0
    expected_right: float = 0.0
    """The sum of their confidences."""

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.count + other.count, self.right + other.right, self.expected_right + other.expected_right
        )


def band_numbers(confidences: ArrayLike) -> NDArray[np.intp]:
    """Return the band of each confidence. One that lies on an edge is in the band above."""
    return np.digitize(confidences, EDGES)


def pooled_bands(groups: Iterable[Sequence[Band]]) -> list[Band]:
    """Add up the like bands of several tasks or tracks."""
    return [sum(alike, Band()) for alike in zip(*groups, strict=True)]


def calibration_error(bands: Sequence[Band]) -> float | None:
    """Return the gap between a band's mean confidence and its share that is right, averaged over all mappings."""
    count = sum(band.count for band in bands)
    return sum(abs(band.right - band.expected_right) for band in bands) / count if count else None


def mean_calibration_error(tracks: Iterable[Sequence[Band]]) -> float | None:
    """Return the mean of the tracks' errors, so that no large track hides the others. An empty track has none."""
    errors = [error for bands in tracks if (error := calibration_error(bands)) is not None]
    return sum(errors) / len(errors) if errors else None
