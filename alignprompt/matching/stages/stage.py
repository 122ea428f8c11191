"""What a stage of evidence is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

import numpy as np

from alignprompt.matching.candidates import Candidates, Values
from alignprompt.matching.context import Context
from alignprompt.matching.features import Feature, Findings
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.hierarchy import Flags

Explain = Callable[[Context, Candidates, CandidateNumbers], list[str]]

_NOTABLE_LOG_ODDS = 0.3
"""A smaller step moves a confidence by less than 0.08, and is not worth a reader's time."""


@dataclass(frozen=True, eq=False)
class Selected:
    """The candidates that a stage looks at. Its findings are a subclass, which works out what its features share."""

    context: Context
    candidates: Candidates
    rows: CandidateNumbers

    @cached_property
    def pairs(self) -> Pairs:
        """The pairs of those rows."""
        return self.candidates.pairs[self.rows]


@dataclass(frozen=True, eq=False, kw_only=True)
class Stage(Generic[Findings]):
    """A stage picks some candidates and measures its features. Its trees then add to their log odds."""

    name: str
    select: Callable[[Context, Candidates], Flags]
    examine: Callable[[Context, Candidates, CandidateNumbers], Findings]
    features: Sequence[Feature[Findings]]
    reads: Sequence[Feature[Any]] = ()
    """Features of earlier stages that its trees see too."""
    explain: Explain | None = None
    """Says for each of some candidates what the stage found, or "" for nothing of note."""
    tree_count: int
    tree_depth: int

    @property
    def inputs(self) -> list[Feature[Any]]:
        """All that its trees see."""
        return [*self.features, *self.reads]

    def measure(self, context: Context, candidates: Candidates) -> tuple[Flags, Values]:
        """Return the rows that the stage looks at, and its inputs for them."""
        rows = self.select(context, candidates)
        if not rows.any():
            return rows, {feature: np.zeros(0, dtype=np.float32) for feature in self.inputs}
        findings = self.examine(context, candidates, np.flatnonzero(rows))
        own = {feature: np.asarray(feature.measure(findings), dtype=np.float32) for feature in self.features}
        return rows, own | {feature: candidates[feature][rows] for feature in self.reads}


def plausible(context: Context, candidates: Candidates) -> Flags:
    """Select the candidates that the earlier stages left open."""
    return candidates.plausible


def notable_steps(stage: str, subject: str) -> Explain:
    """Explain a stage by the log odds that it added, as in "hierarchy for (+1.2)"."""

    def explain(context: Context, candidates: Candidates, rows: CandidateNumbers) -> list[str]:
        return [
            f"{subject} {'for' if step > 0 else 'against'} ({step:+.1f})" if abs(step) >= _NOTABLE_LOG_ODDS else ""
            for step in candidates.steps[stage][rows].tolist()
        ]

    return explain
