"""Hold a task's mappings to its reference, by the rules of its track."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

import alignprompt
from alignprompt.evaluation.alignment import Scores
from alignprompt.mappings import pairs_of
from alignprompt.ontology import Ontology
from benchmarks.calibration import BAND_NAMES, Band, band_numbers
from benchmarks.common import Task, loaded
from benchmarks.tracks import TaskFiles


@dataclass(frozen=True)
class Grader:
    files: TaskFiles
    classes_only: bool

    def scores(self, mappings: pd.DataFrame) -> Scores:
        if self.classes_only:
            return Task(*self.files).scores(mappings)
        # By their IRIs alone, so that a reference pair is a miss even if we cannot read its kind of entity.
        return Scores.of(pairs_of(mappings), pairs_of(self._reference), ignored=pairs_of(self._reference, "?"))

    def bands(self, mappings: pd.DataFrame) -> list[Band]:
        """Score each band of confidence as the whole is scored, so that the bands add up to its precision."""
        counted = self._counted(mappings)
        numbers = band_numbers(counted["confidence"])
        return [self._band(counted[numbers == number]) for number in range(len(BAND_NAMES))]

    def _band(self, mappings: pd.DataFrame) -> Band:
        if mappings.empty:
            return Band()
        scores = self.scores(mappings)
        count = scores.tp + scores.fp
        return Band(count, scores.tp, count * float(mappings["confidence"].mean()))

    def _counted(self, mappings: pd.DataFrame) -> pd.DataFrame:
        """Leave out what the rules pass over, which must not move a band's mean confidence."""
        counts = (mappings["relation"] == "=") & ~mappings["negated"]
        if self.classes_only:
            counts &= mappings["source"].isin(_aligned_classes(loaded(self.files.source)))
            counts &= mappings["target"].isin(_aligned_classes(loaded(self.files.target)))
        undecided = pairs_of(self._reference, "?")
        return mappings[counts & ~pd.MultiIndex.from_frame(mappings[["source", "target"]]).isin(undecided)]

    @cached_property
    def _reference(self) -> pd.DataFrame:
        return alignprompt.read_mappings(self.files.reference)


def _aligned_classes(ontology: Ontology) -> list[str]:
    return [iri for iri, aligned in zip(ontology.iris, ontology.use_in_alignment, strict=True) if aligned]
