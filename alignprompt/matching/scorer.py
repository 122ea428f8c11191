"""The one list of stages, and the trees that were fitted for each."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.stages import meaning, names, overlap, rivals, schema, statements, structure, wording
from alignprompt.matching.stages.stage import Stage
from alignprompt.matching.trees import Trees

SCORER_FILE = Path(__file__).with_name("scorer.json")

STAGES: tuple[Stage[Any], ...] = (
    names.STAGE,
    wording.STAGE,
    meaning.STAGE,
    statements.STAGE,
    rivals.STAGE,
    structure.STAGE,
    schema.STAGE,
    overlap.STAGE,
)
"""First what speaks of a pair alone, then what speaks of it among others.

Fitting, scoring and the evidence that users read all go by this list.
"""


@dataclass(frozen=True, eq=False)
class Scorer:
    """The trees of each stage, by its name, and the confidence from which a pair is accepted."""

    trees: Mapping[str, Trees]
    threshold: float

    def score(self, context: Context, candidates: Candidates) -> dict[str, Candidates]:
        """Run every stage, and return the candidates as they are after each."""
        after_each = {}
        for stage in STAGES:
            rows, values = stage.measure(context, candidates)
            candidates = candidates.with_evidence(stage.name, rows, values, self.trees[stage.name].log_odds(values))
            after_each[stage.name] = candidates
        return after_each


@cache
def shipped_scorer() -> Scorer:
    """Return the scorer that `python -m training.fit` wrote."""
    stored = json.loads(SCORER_FILE.read_text(encoding="utf-8"))
    return Scorer({stage.name: Trees.from_json(stored[f"{stage.name} trees"]) for stage in STAGES}, stored["threshold"])
