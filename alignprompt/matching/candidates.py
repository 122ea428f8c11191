"""The pairs under consideration, as an immutable table. Each stage gives a new one, with its columns added."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from alignprompt.matching.features import Feature
from alignprompt.matching.names.comparison import NameComparison
from alignprompt.matching.names.sameness import Sameness
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.odds import from_log_odds
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.hierarchy import Flags, Floats, Indices

PLAUSIBLE = 0.01
"""The least confidence with which a pair is looked at again. Later stages seldom save one that is below it."""

Values = Mapping[Feature[Any], Floats]
"""Columns, by their feature."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """A row for each pair."""

    pairs: Pairs
    names: NameComparison
    known: Flags
    rejected: Flags
    eligible: Flags
    """Which pairs the matcher is free to propose: those of matchable classes, unless rejected."""
    by_meaning: Flags
    """Which pairs an encoder found, and is to look at."""
    stated: Flags
    """Which pairs share a cross-reference, instances or a definition."""
    values: Values = field(default_factory=dict)
    steps: Mapping[str, Floats] = field(default_factory=dict)
    """The log odds that each stage has added, in order."""

    def __post_init__(self) -> None:
        flags = self.known, self.rejected, self.eligible, self.by_meaning, self.stated
        for column in (*flags, *self.values.values(), *self.steps.values()):
            column.flags.writeable = False

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, feature: Feature[Any]) -> Floats:
        """Return a feature's column. It is NaN for the pairs that its stage passed over."""
        return self.values[feature]

    @cached_property
    def log_odds(self) -> Floats:
        """All the evidence so far."""
        return sum(self.steps.values(), np.zeros(len(self)))

    @property
    def confidence(self) -> Floats:
        """The chance of a match, on the evidence so far."""
        return from_log_odds(self.log_odds)

    @property
    def plausible(self) -> Flags:
        """Which pairs are still worth a closer look."""
        return self.confidence >= PLAUSIBLE

    @property
    def twinness(self) -> Indices:
        """2 for identical labels, 1 for labels that differ only in capitals, and 0 for all others."""
        return np.maximum(self.names.label_sameness - Sameness.SAME_WORDS, 0)

    def with_given(self, scores: Floats) -> Floats:
        """Return the scores with 1 for the known pairs and 0 for the rejected ones."""
        return np.select([self.known, self.rejected], [1.0, 0.0], scores)

    def best_first(self, rows: Flags, confidence: Floats) -> CandidateNumbers:
        """Order some rows: the known pairs, then those with the very same label, then by confidence."""
        numbers = np.flatnonzero(rows)
        return numbers[np.lexsort((-confidence[numbers], -self.twinness[numbers], ~self.known[numbers]))]

    def with_evidence(self, stage: str, rows: Flags, values: Values, log_odds: Floats) -> Self:
        """Return the table with what a stage found about some of its rows."""
        columns = {feature: self._column(rows, values[feature], np.nan) for feature in values.keys() - self.values}
        return replace(
            self,
            values=MappingProxyType({**self.values, **columns}),
            steps=MappingProxyType({**self.steps, stage: self._column(rows, log_odds, 0.0)}),
        )

    def _column(self, rows: Flags, values: Floats, elsewhere: float) -> Floats:
        column = np.full(len(self), elsewhere, dtype=values.dtype)
        column[rows] = values
        return column
