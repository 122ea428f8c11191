"""A user's own encoder, held to what the matcher needs."""

from collections.abc import Sequence

import numpy as np

from alignprompt.errors import ModelError
from alignprompt.models.vectors import Vectors, unit_rows
from alignprompt.settings.parts import TextEncoder, part_name


class GivenEncoder:
    """Checks an object's vectors, and scales them to length 1. They are not cached, for it states no identity."""

    def __init__(self, given: TextEncoder) -> None:
        self._given = given
        self._widths: dict[str, int] = {}
        self.has_sketches = hasattr(given, "sketch")

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a row a text."""
        return self._vectors("encode", texts)

    def sketch(self, texts: Sequence[str]) -> Vectors:
        """Return a rough row a text or, if the object makes none, the full one."""
        return self._vectors("sketch" if self.has_sketches else "encode", texts)

    def _vectors(self, method: str, texts: Sequence[str]) -> Vectors:
        if len(texts) == 0:
            return self._vectors(method, [""])[:0]  # Only a vector shows how wide the rows are.
        caller = f"encoder {part_name(self._given)}: {method}"
        returned = getattr(self._given, method)(list(texts))
        try:
            rows = np.asarray(returned, dtype=np.float32)
        except (TypeError, ValueError, RuntimeError) as error:
            raise ModelError(f"{caller} must return a dense array of numbers ({error})") from error
        if rows.ndim != 2 or len(rows) != len(texts) or rows.size == 0:
            raise ModelError(f"{caller} must return a row a text, but gave shape {rows.shape} for {len(texts)} texts")
        if not np.isfinite(rows).all():
            raise ModelError(f"{caller} returned a number that is not finite")
        width = self._widths.setdefault(method, rows.shape[1])
        if rows.shape[1] != width:
            raise ModelError(f"{caller} returned rows of {width} numbers, and then of {rows.shape[1]}")
        return unit_rows(rows)
