"""Precision and recall of an alignment, under Bio-ML's rules."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Self

from alignprompt.mappings.table import Pair


@dataclass(frozen=True)
class Scores:
    """How a set of predicted pairs compares with a reference. `ignored` predictions count for nothing."""

    precision: float
    recall: float
    f1: float
    tp: int
    fp: int
    fn: int
    ignored: int = 0
    by_kind: Mapping[str, "Scores"] = field(default_factory=dict, compare=False, repr=False, kw_only=True)
    """Where the ontologies are given: the scores of the classes, the properties and the individuals that occur."""

    @classmethod
    def of(cls, predicted: Set[Pair], reference: Set[Pair], *, ignored: Set[Pair] = frozenset()) -> Self:
        """Compare two sets, leaving the ignored pairs out of both."""
        counted, wanted = predicted - ignored, reference - ignored
        tp = len(counted & wanted)
        return cls(
            precision=tp / max(len(counted), 1),
            recall=tp / max(len(wanted), 1),
            f1=2 * tp / max(len(counted) + len(wanted), 1),
            tp=tp,
            fp=len(counted) - tp,
            fn=len(wanted) - tp,
            ignored=len(predicted) - len(counted),
        )
