"""Precision, recall and F1 of several alignments of a task, with paired intervals."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from alignprompt.evaluation.answers import matrix_measures
from alignprompt.evaluation.measures import LIMITS
from alignprompt.evaluation.resampling import resampled
from alignprompt.mappings.table import Pair
from alignprompt.ontology.hierarchy import Flags, Floats

MEASURES = ("precision", "recall", "f1")


@dataclass(frozen=True, eq=False)
class Resampled:
    """Each measure, with a column a cell. The first row is as observed, and each other is a bootstrap sample."""

    measures: Mapping[str, Floats]

    @classmethod
    def of(cls, alignments: Sequence[Set[Pair]], reference: Set[Pair], sources: int, rng: np.random.Generator) -> Self:
        """Resample a task's source entities, each with all its mappings. A sample is the same for all cells."""
        by_entity = _counts_by_entity(alignments, reference, sources)
        totals = np.vstack([by_entity.sum(axis=0), resampled(by_entity, np.matmul, rng)])
        right, wrong, missed = np.split(totals, 3, axis=1)
        measures = matrix_measures(right, wrong, missed, np.zeros_like(right))
        return cls({name: measures[name] for name in MEASURES})

    @classmethod
    def mean(cls, tasks: Sequence[Self]) -> Self:
        """Average over tasks, sample by sample. Each task counts the same, whatever its size."""
        return cls({name: np.mean([task.measures[name] for task in tasks], axis=0) for name in MEASURES})

    def estimates(self) -> pd.DataFrame:
        """Return a row a cell, with each measure and its interval."""
        return _with_intervals(self.measures, "")

    def against(self, cell: int) -> pd.DataFrame:
        """Return a row a cell, with each measure's difference from one cell's, and the interval of that."""
        differences = {name: values - values[:, [cell]] for name, values in self.measures.items()}
        return _with_intervals(differences, "_difference")

    def worse_than(self, best: int) -> Flags:
        """Say which cells' F1 is surely below the best cell's.

        Any of the others could have come out best by chance, so the level is divided among them, as by Bonferroni.
        """
        samples = self.measures["f1"][1:]
        others = max(samples.shape[1] - 1, 1)
        tail = LIMITS[0] / others
        return np.percentile(samples - samples[:, [best]], 100 - tail, axis=0) < 0


def _counts_by_entity(alignments: Sequence[Set[Pair]], reference: Set[Pair], sources: int) -> Floats:
    """Return a row a source entity: its right mappings in each cell, then its wrong ones, then its missed ones."""
    columns = [alignment & reference for alignment in alignments]
    columns += [alignment - reference for alignment in alignments]
    columns += [reference - alignment for alignment in alignments]
    mapped = {source for pairs in columns for source, _ in pairs}
    row_of = {source: row for row, source in enumerate(mapped)}
    # Entities that nothing maps are drawn too, and add nothing.
    counts = np.zeros((max(sources, len(mapped)), len(columns)))
    for column, pairs in enumerate(columns):
        for source, _ in pairs:
            counts[row_of[source], column] += 1
    return counts


def _with_intervals(measures: Mapping[str, Floats], ending: str) -> pd.DataFrame:
    columns = {}
    for name, values in measures.items():
        observed = values[0]
        low, high = np.percentile(values[1:], LIMITS, axis=0)
        columns[name + ending] = observed
        columns[f"{name}_low"] = np.minimum(low, observed)
        columns[f"{name}_high"] = np.maximum(high, observed)
    return pd.DataFrame(columns)
